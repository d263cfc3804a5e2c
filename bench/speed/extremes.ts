/** Rendered pages at the edges of what archives hold, in a warm engine: does cost grow only with the job? */
import { join } from "node:path";
import { sharp } from "@galley/formats/decode";
import { rescale } from "#core/image/band";
import { type GreyImage, greyImage } from "#core/image/grey";
import { shrink } from "#core/image/shrink";
import { PageComposer } from "#core/learn/render/page";
import { Random } from "#core/numeric/random";
import type * as Method from "../../apps/cli/src/library/method.ts";
import { ENGLISH, roman } from "../../test/pages/type-case.ts";
import { freshFolder, printHeader, printRow, tesseract } from "./usage.ts";

const [WIDTH, HEIGHT] = [1750, 2480];
const COLUMN = 580;
const ROUNDS = 5;

/** Small type in columns, from edge to edge. */
function densePage(width: number, height: number): GreyImage {
  const page = new PageComposer(width, height);
  for (let left = 15, i = 0; left + COLUMN - 30 < width; left += COLUMN) {
    for (let top = 10; top < height - 60; i++) {
      top = page.paragraph(
        ENGLISH[i % 4],
        { left, right: left + COLUMN - 30, top, bottom: height },
        { face: roman, xHeight: 13, leading: 2.3 },
        2,
      );
    }
  }
  return page.finish();
}

function halftone(pitch: number): GreyImage {
  const page = new PageComposer(WIDTH, HEIGHT);
  page.halftone({ left: 40, top: 40, right: WIDTH - 40, bottom: HEIGHT - 40 }, pitch);
  return page.finish();
}

function speckled(grey: (random: Random) => number): GreyImage {
  const random = new Random(1);
  const image = greyImage(WIDTH, HEIGHT);
  return { ...image, data: image.data.map(() => grey(random)) };
}

const PAGES: Record<string, () => GreyImage> = {
  "dense page": () => densePage(WIDTH, HEIGHT),
  "ten times the characters": () => densePage(3 * WIDTH, Math.round((10 * HEIGHT) / 3)),
  "ten times the pixels": () => rescale(densePage(WIDTH, HEIGHT), Math.sqrt(10)),
  "tiny image": () => densePage(COLUMN, 80),
  "blank with grain": () => speckled((random) => 225 + random.normal(5)),
  noise: () => speckled((random) => 255 * random.next()),
  blots: () => {
    const smooth = rescale(
      shrink(
        speckled((random) => 255 * random.next()),
        7,
      ),
      7,
    );
    return { ...smooth, data: smooth.data.map((grey) => (grey < 120 ? 0 : 255)) };
  },
  "fine halftone": () => halftone(4),
  "coarse halftone": () => halftone(7),
};

/** @param withPeer Tesseract needs minutes for some of these. */
export async function compareExtremes(withPeer: boolean): Promise<void> {
  // The bundle is what users run, and it is faster than the source.
  const { loadModels, readPage, SHIPPED_MODELS }: typeof Method = await import(
    new URL("../../dist/method.js", import.meta.url).href
  );
  const models = await loadModels(SHIPPED_MODELS);
  const cpuOf = async (image: GreyImage): Promise<{ ms: number; characters: number }> => {
    const before = process.cpuUsage();
    const { lines } = await readPage(image, models);
    const { user, system } = process.cpuUsage(before);
    return { ms: (user + system) / 1000, characters: lines.reduce((total, line) => total + line.text.length, 0) };
  };
  printHeader(
    "Extremes (engine alone, best of five)",
    "Page",
    "Megapixels",
    "Characters",
    "CPU ms",
    "Against the dense page",
    "Tesseract CPU ms",
  );
  const warming = densePage(WIDTH, HEIGHT);
  for (let i = 0; i < 6; i++) await cpuOf(warming);
  const pages = Object.entries(PAGES).map(([name, make]) => ({ name, image: make(), ms: Infinity, characters: 0 }));
  // In turns, so that a slow spell of the machine does not fall on one page alone.
  for (let round = 0; round < ROUNDS; round++) {
    for (const page of pages) {
      const run = await cpuOf(page.image);
      if (run.ms < page.ms) Object.assign(page, run);
    }
  }
  for (const { name, image, ms, characters } of pages) {
    const path = join(freshFolder(), "page.png");
    if (withPeer)
      await sharp(image.data, { raw: { ...image, channels: 1 } })
        .toColourspace("b-w")
        .png({ compressionLevel: 1 })
        .toFile(path);
    const peer = withPeer ? (1000 * (await tesseract(path)).cpu).toFixed(0) : "not run";
    printRow(
      name,
      (image.data.length / 1e6).toFixed(1),
      characters,
      ms.toFixed(0),
      (ms / pages[0].ms).toFixed(2),
      peer,
    );
  }
}
