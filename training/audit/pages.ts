/** Whole pages whose ink is known: generated ones, and transcribed scans that are in no measuring set. */

import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { openDocument } from "@galley/formats/decode";
import { fitToImage, parseLayout, type TrueLine } from "@galley/formats/truth";
import { rescale } from "#core/image/band";
import type { GreyImage } from "#core/image/grey";
import { shrink } from "#core/image/shrink";
import { smooth } from "#core/image/smooth";
import type { Drawn } from "#core/learn/generate/canvas";
import { generatePage } from "#core/learn/generate/generate-page";
import type { Material } from "#core/learn/generate/style";
import { heightAt } from "#core/lines/baseline";
import { shuffled } from "#core/numeric/choose";
import { Random } from "#core/numeric/random";
import { median } from "#core/numeric/statistics";
import { scaled } from "#core/regions/boxes";
import { LEFT_OUT } from "../prepare/scans.ts";
import { loadMaterial } from "./material.ts";

/** A generated word, or a short stretch of a transcribed line, whose whole text is `line`. */
export interface Known extends Drawn {
  line?: { text: string };
}

export interface KnownPage {
  name: string;
  origin: "generated" | "print" | "hand";
  image: GreyImage;
  known: Known[];
}

/** How many pages to take of each repository, and what to leave out beside the print that is measured on. */
const SCANS: [repository: string, origin: "print" | "hand", pages: number, leaveOut?: RegExp][] = [
  ["OCR-D-GT-VD-SBB", "print", 110],
  ["HTR-incunable-15e-siecle", "print", 12],
  ["HTR-imprime-16e-siecle", "print", 14],
  ["HTR-imprime-gothique-16-siecle", "print", 8],
  ["historical-ocr-analysis", "print", 30, /^dist/],
  ["CREMMA-MSS-17", "hand", 6],
  ["CREMMA-MSS-18", "hand", 10, /genlis|jean-jacques-rousseau/],
  ["CREMMA-MSS-19", "hand", 10, /boudreau-tessier|soeur-marie|louise-michel/],
  ["CREMMA-MSS-20", "hand", 4],
  ["CREMMA-AN-TestamentsDePoilus", "hand", 10, /will_(AD78_0006|AN_0006|AN_0008|AN_0232)/],
  ["FONDUE-FR-MSS-18", "hand", 5],
  ["JosephHookerHTR", "hand", 10],
  ["lectaurep-repertoires", "hand", 3],
];

const CACHE = ".cache/training/pages";

/** Making a page costs as much as reading it, and the fit is run again for each new network. */
async function cached(name: string, make: () => Promise<KnownPage>): Promise<KnownPage> {
  const path = join(CACHE, name.replace(/\W/g, "_"));
  if (existsSync(path)) return deserialize(readFileSync(path));
  const page = await make();
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(path, serialize(page));
  return page;
}

function imageOf(xml: string): string | undefined {
  const stem = xml.replace(/\.xml$/, "");
  return [stem, stem.replace("/xml/", "/images/"), stem.replaceAll("OCR-D-GT-PAGE", "OCR-D-IMG")]
    .flatMap((path) => ["jpg", "jpeg", "png", "tif"].map((extension) => `${path}.${extension}`))
    .find(existsSync);
}

/** Cuts a line into stretches about as long as it is high, which follow its baseline. */
function stretchesOf({ text, box, baseline }: TrueLine): Known[] {
  if (!box) return [];
  const points = baseline.filter(([x], i) => i === 0 || x > baseline[i - 1][0]);
  const feet = points.map(([, y]) => y);
  const hasBaseline = points.length > 1;
  const height = Math.max(8, box.bottom - box.top - (hasBaseline ? Math.max(...feet) - Math.min(...feet) : 0));
  const count = Math.ceil((box.right - box.left) / height);
  const [line, step] = [{ text }, (box.right - box.left) / count];
  return Array.from({ length: count }, (_, i): Known => {
    const left = box.left + i * step;
    const foot = hasBaseline ? heightAt(points, left + step / 2) : box.bottom - 0.2 * height;
    const part = text.slice(Math.round((i * text.length) / count), Math.round(((i + 1) * text.length) / count));
    const place = { left, right: left + step, top: foot - 0.65 * height, bottom: foot + 0.15 * height };
    return { role: "word", kind: "scan", text: part, box: place, line };
  });
}

function resized(page: KnownPage, factor: number): KnownPage {
  const image = Number.isInteger(1 / factor) ? shrink(page.image, 1 / factor) : rescale(page.image, factor);
  return { ...page, image, known: page.known.map((item) => ({ ...item, box: scaled(item.box, factor) })) };
}

async function scanOf(xml: string, origin: KnownPage["origin"], random: Random): Promise<KnownPage> {
  const { image } = await (await openDocument(readFileSync(imageOf(xml) ?? ""))).page(1);
  const known = fitToImage(parseLayout(readFileSync(xml, "utf8"))[0], image).flatMap(stretchesOf);
  const height = median(known.map(({ box }) => box.bottom - box.top)) || 30;
  // Some become faxes or bitonal scans, which the collections lack.
  const isCoarse = origin === "print" && random.chance(0.15);
  const factor = isCoarse ? Math.min(1, random.between(13, 18) / height) : 1 / Math.max(1, Math.floor(height / 26));
  const page = resized({ name: xml, origin, image, known }, factor);
  const cut = random.between(0.6, 0.75) * median(page.image.data.filter((_, i) => i % 97 === 0));
  if (!isCoarse && random.chance(0.2)) page.image.data = page.image.data.map((grey) => (grey < cut ? 0 : 255));
  return page;
}

/** The blank back of a leaf, through which its writing shows. */
function versoOf(page: KnownPage, random: Random): KnownPage {
  const image = smooth(page.image, random.integer(1, 2));
  for (let row = 0; row < image.data.length; row += image.width) image.data.subarray(row, row + image.width).reverse();
  const [paper, depth] = [random.between(190, 245), random.between(0.08, 0.28)];
  return {
    ...page,
    image: { ...image, data: image.data.map((grey) => paper - depth * (255 - grey)) },
    origin: "generated",
    known: [],
  };
}

export async function* scannedPages(clones: string): AsyncGenerator<KnownPage> {
  for (const [repository, origin, pages, leaveOut] of SCANS) {
    const files = readdirSync(join(clones, repository), { recursive: true, encoding: "utf8" })
      .filter(
        (name) =>
          name.endsWith(".xml") &&
          !LEFT_OUT.test(name) &&
          !leaveOut?.test(name) &&
          imageOf(join(clones, repository, name)),
      )
      .sort();
    for (const [i, name] of shuffled(files, new Random(1)).slice(0, pages).entries()) {
      try {
        const page = await cached(repository + name, () =>
          scanOf(join(clones, repository, name), origin, new Random(i)),
        );
        if (page.known.length > 0) yield page;
        if (page.known.length > 0 && i % 12 === 0) yield versoOf(page, new Random(i));
      } catch (error) {
        console.error(`${name} is left out: ${(error as Error).message}`);
      }
    }
  }
}

export async function* generatedPages(corpus: string, count: number): AsyncGenerator<KnownPage> {
  let material: Material | undefined;
  for (let seed = 0; seed < count; seed++) {
    yield cached(`generated ${seed}`, async () => {
      material ??= await loadMaterial(corpus, 1);
      const { image, drawn } = generatePage(seed, material);
      return { name: `seed ${seed}`, origin: "generated", image, known: drawn };
    });
  }
}
