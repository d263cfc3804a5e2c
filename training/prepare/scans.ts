/** Cuts the scanned lines out of their sources, measures them, and packs them into sheets. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fitToImage, parseLayout } from "@galley/formats/truth";
import sharp from "sharp";
import { sampleBand } from "#core/image/band";
import type { GreyImage } from "#core/image/grey";
import { cutOutLine, locateLine, measureLevelLine } from "#core/learn/adapt/locate";
import { median, quantile } from "#core/numeric/statistics";
import { ALPHABET, foldText } from "#core/recognise/alphabet";
import { shareLookAlikes } from "#core/recognise/language/scripts";
import type { ScannedLine, SheetIndex } from "../lines/scanned.ts";
import { PREPARED, writeText } from "./folder.ts";

/** The first is kept out of the shipped model, to try adaptation on. The second holds lines of works that are measured on. */
const UNUSED_SETS = /^(fr-la-early|commentaries)/;
/** Works that have pages in a benchmark. */
export const LEFT_OUT = new RegExp(
  `AyrmThes BrenBreu abdipre aepidisp busmexpo emmeprac berirev briedefra buchdas goskeinf hackherz herbdulc bpt6k1514025q
  bpt6k70048d bpt6k70526g bpt6k724151 bpt6k79040t bpt6k8711898c bpt6k990549b bpt6k15202315 bpt6k1520377h 12770ad3f769
  305283f45e2c 41f0b7bc8fba 954405f4fa87 bdb12c0f6005 c2aa91800a83 Wecklein1894 cu31924087948174 chocomufin`.replace(
    /\s+/g,
    "|",
  ),
);

const beside = (path: string): string => path.replace(/xml$/, "jpg");
const PAGE_SOURCES: { set: string; folder: string; image: (path: string) => string }[] = [
  {
    set: "early-de",
    folder: "OCR-D-GT-VD-SBB/data",
    image: (path) => path.replace(/OCR-D-GT-PAGE/g, "OCR-D-IMG").replace(/xml$/, "tif"),
  },
  { set: "early-fr", folder: "HTR-incunable-15e-siecle/data", image: beside },
  { set: "early-fr", folder: "HTR-imprime-16e-siecle/data", image: beside },
  { set: "early-fr", folder: "HTR-imprime-gothique-16-siecle/data", image: beside },
  {
    set: "cyrillic",
    folder: "historical-ocr-analysis/public/data/xml",
    image: (path) => path.replace("/xml/", "/images/").replace(/xml$/, "jpeg"),
  },
];
/** Ligatures that the Staatsbibliothek keys as private-use characters. */
const LIGATURES = new Map(
  `f502:ch eec4:ck eec5:ct f4f9:ll eedc:tz eada:st eba2:si eba3:sl eba5:sp eba6:ss eba7:ssi f532:as f533:is f534:us f535:Qu
  e8bf:qꝫ f519:m\u0303 e42c:ä e644:ö e72b:ü`
    .split(/\s+/)
    .map((entry) => [String.fromCharCode(Number.parseInt(entry, 16)), entry.slice(5)]),
);

/** Pixels: the longer side that pages are read at, and the most that a line's small letters are stored at. */
const PAGE_SIDE = 2600;
const X_HEIGHT = 14;
const LINES_A_SHEET = 200;
const QUALITY = 62;

async function readGrey(path: string): Promise<GreyImage> {
  const { data, info } = await sharp(path)
    .resize(PAGE_SIDE, PAGE_SIDE, { fit: "inside", withoutEnlargement: true, kernel: "linear" })
    .removeAlpha()
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

function onWhite({ data, width, height }: GreyImage): GreyImage {
  const [ink, paper] = [quantile(data, 0.01), quantile(data, 0.6)];
  const white = Uint8ClampedArray.from({ length: 256 }, (_, grey) => (255 * (grey - ink)) / Math.max(30, paper - ink));
  return { width, height, data: Uint8Array.from(data).map((grey) => white[grey]) };
}

export function spell(given: string): string {
  const text = foldText(given.replace(/[\ue000-\uf8ff]/g, (sign) => LIGATURES.get(sign) ?? sign));
  // Fraktur has one letter for capital I and J, which some transcribers always key as J.
  return text.replace(/\bJ(?=[cdfgklmnstz]|h[mnr]|r[a-z])/g, "I");
}

/** Levels a line that was cut out loosely, and brings it down to the stored size. */
function levelled(cut: GreyImage, text: string, name: string, usualHeight?: (given: number) => number): ScannedLine {
  const { image, path } = locateLine(cut, text);
  const shrunk = cut.height / image.height;
  const xHeight = usualHeight ? usualHeight(path.xHeight * shrunk) / shrunk : path.xHeight;
  const step = Math.max(1, xHeight / X_HEIGHT);
  const middle = path.baseline(image.width / 2);
  const [above, below] = [Math.min(middle, 1.95 * xHeight), Math.min(image.height - middle, 0.95 * xHeight)];
  const size = { width: Math.ceil(image.width / step), height: Math.max(4, Math.round((above + below) / step)) };
  const band = { left: 0, stepX: step, stepY: step, top: (x: number) => path.baseline(x) - above, ...size };
  const level = onWhite(sampleBand(image, band, path.paper?.(0) ?? 255));
  return { name, text, image: level, left: 2, right: size.width - 2, baseline: above / step, xHeight: xHeight / step };
}

async function* corpusLines(corpus: string): AsyncGenerator<ScannedLine> {
  const folder = mkdtempSync(join(tmpdir(), "lines-"));
  for (const archive of readdirSync(join(corpus, "lines"))) {
    if (archive.endsWith(".tar.gz") && !UNUSED_SETS.test(archive))
      execFileSync("tar", ["-xzf", join(corpus, "lines", archive), "-C", folder]);
  }
  for (const file of readdirSync(folder).sort()) {
    if (file.endsWith(".txt")) continue;
    const name = file.replace(/\.\w+$/, "");
    const text = spell(readFileSync(join(folder, `${name}.gt.txt`), "utf8"));
    const image = onWhite(await readGrey(join(folder, file)));
    const { baseline, xHeight } = measureLevelLine(image, text);
    yield { name, image, text, left: 2, right: image.width - 2, baseline, xHeight: Math.max(6, xHeight) };
  }
  rmSync(folder, { recursive: true });
}

function sourceFiles(folder: string, ending: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return names.filter((name) => name.endsWith(ending) && !LEFT_OUT.test(name)).map((name) => join(folder, name));
}

async function* clonedLines(clones: string): AsyncGenerator<ScannedLine> {
  let count = 0;
  const nameIn = (set: string): string => `${set}-${(count++).toString(16).padStart(4, "0")}`;
  for (const path of sourceFiles(join(clones, "GT-commentaries-OCR/data"), ".gt.txt")) {
    const text = spell(readFileSync(path, "utf8"));
    const set = /\p{sc=Grek}/u.test(text) ? "greek" : "commentaries";
    yield levelled(await readGrey(path.replace(/gt\.txt$/, "png")), text, nameIn(set));
  }
  for (const { set, folder, image } of PAGE_SOURCES) {
    for (const path of sourceFiles(join(clones, folder), ".xml")) {
      if (!existsSync(image(path))) continue;
      const page = await readGrey(image(path));
      const [layout] = parseLayout(readFileSync(path, "utf8"));
      if (Math.abs((layout.width * page.height) / (layout.height * page.width) - 1) > 0.02) continue;
      const lines = fitToImage(layout, page).flatMap(({ box, baseline, text }) =>
        box && box.right - box.left > 8 && box.bottom - box.top > 8
          ? [{ cut: cutOutLine(page, box, baseline), text: spell(text) }]
          : [],
      );
      const sample = lines.filter(({ text }, i) => i % 3 === 0 && text.length > 15);
      const usual = median(
        sample.map(({ cut, text }) => {
          const { image, path } = locateLine(cut, text);
          return (path.xHeight * cut.height) / image.height;
        }),
      );
      // One line's measure is rough, so a size near the page's usual one is taken to be that.
      const settle = (given: number): number => (Math.abs(Math.log(given / usual)) < 0.15 ? usual : given);
      for (const { cut, text } of lines) yield levelled(cut, text, nameIn(set), settle);
    }
  }
}

function isUsable({ text, right, xHeight }: ScannedLine): boolean {
  // Far too few characters for the width means dot leaders or words that the transcription leaves out.
  const sparse = right / xHeight > 6 + text.length * (/\p{Ll}{3}/u.test(text) ? 1.75 : 3);
  const crowded = right / xHeight < 0.45 * text.length;
  const isKnown = [...shareLookAlikes(text)].every((character) => ALPHABET.includes(character));
  return text !== "" && xHeight >= 6 && !sparse && !crowded && isKnown;
}

async function writeSheet(lines: ScannedLine[], number: number): Promise<SheetIndex> {
  const width = Math.max(...lines.map(({ image }) => image.width));
  const height = lines.reduce((total, { image }) => total + image.height, 0);
  const sheet = new Uint8Array(width * height).fill(255);
  let row = 0;
  for (const { image } of lines) {
    for (let y = 0; y < image.height; y++)
      sheet.set(image.data.subarray(y * image.width, (y + 1) * image.width), width * row++);
  }
  await sharp(sheet, { raw: { width, height, channels: 1 } })
    .webp({ quality: QUALITY, effort: 1 })
    .toFile(join(PREPARED, `scans/${number}.webp`));
  return lines.map(({ image, ...line }) => ({ ...line, width: image.width, height: image.height }));
}

export async function prepareScans(corpus: string, clones: string): Promise<void> {
  mkdirSync(join(PREPARED, "scans"), { recursive: true });
  const lines: ScannedLine[] = [];
  for (const source of [clonedLines(clones), corpusLines(corpus)]) {
    for await (const line of source) if (isUsable(line)) lines.push(line);
  }
  lines.sort((a, b) => a.image.width - b.image.width);
  const index: SheetIndex[] = [];
  for (let at = 0; at < lines.length; at += LINES_A_SHEET)
    index.push(await writeSheet(lines.slice(at, at + LINES_A_SHEET), index.length));
  writeText("scans/index.json", JSON.stringify(index));
  console.log(`${lines.length} scanned lines`);
}
