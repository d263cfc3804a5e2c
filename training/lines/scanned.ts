import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import sharp from "sharp";
import { rescale } from "#core/image/band";
import type { GreyImage } from "#core/image/grey";
import { measureLevelLine } from "#core/learn/adapt/locate";
import { impress, scan } from "#core/learn/render/degrade";
import { blankSheet } from "#core/learn/render/sheet";
import type { Random } from "#core/numeric/random";
import { quantile } from "#core/numeric/statistics";
import { ALPHABET, foldText } from "#core/recognise/alphabet";
import { cutStrip } from "#core/recognise/network/strip";
import { cutRoughly, type Example, type LevelLine, showThrough } from "./example.ts";
import { randomScan } from "./rendered.ts";

export interface ScannedLine extends LevelLine {
  name: string;
  /** Ink on white, at full contrast. */
  image: GreyImage;
  text: string;
}

export const CACHE = ".cache/training";

/** Kept out of the shipped model, to try adaptation on. */
const RESERVED_SET = "fr-la-early";

/** One line in 64, by the hash in its name, is never trained on. */
export function isHeldOut({ name }: ScannedLine): boolean {
  return Number.parseInt(name.slice(-4), 16) % 64 === 0;
}

async function readLine(folder: string, file: string): Promise<ScannedLine> {
  const name = file.replace(/\.\w+$/, "");
  const text = foldText(readFileSync(join(folder, `${name}.gt.txt`), "utf8"));
  const { data, info } = await sharp(join(folder, file)).greyscale().raw().toBuffer({ resolveWithObject: true });
  const [ink, paper] = [quantile(data, 0.01), quantile(data, 0.6)];
  const white = Uint8ClampedArray.from(data, (grey) => (255 * (grey - ink)) / Math.max(30, paper - ink));
  const image = { width: info.width, height: info.height, data: new Uint8Array(white.buffer) };
  const { baseline, xHeight } = measureLevelLine(image, text);
  return { name, image, text, left: 2, right: image.width - 2, baseline, xHeight: Math.max(6, xHeight) };
}

function isUsable({ text, right, xHeight }: ScannedLine): boolean {
  // Far too few characters for the width means dot leaders or words that the transcription leaves out.
  const sparse = right / xHeight > 6 + text.length * (/\p{Ll}{3}/u.test(text) ? 1.75 : 3);
  return text !== "" && !sparse && [...text].every((character) => ALPHABET.includes(character));
}

/** The corpus's line images, measured once and then kept in `cache`. */
export async function loadScannedLines(corpus: string, cache: string): Promise<ScannedLine[]> {
  const measured = join(cache, "scanned-lines.bin");
  if (!existsSync(measured)) {
    const folder = join(cache, "lines");
    mkdirSync(folder, { recursive: true });
    for (const archive of readdirSync(join(corpus, "lines"))) {
      if (!archive.endsWith(".tar.gz") || archive.startsWith(RESERVED_SET)) continue;
      execFileSync("tar", ["-xzf", join(corpus, "lines", archive), "-C", folder]);
    }
    const lines: ScannedLine[] = [];
    for (const file of readdirSync(folder).sort()) if (!file.endsWith(".txt")) lines.push(await readLine(folder, file));
    writeFileSync(measured, serialize(lines.filter(isUsable)));
  }
  const lines: ScannedLine[] = deserialize(readFileSync(measured));
  // Fraktur has one letter for capital I and J, which some transcribers always key as J.
  return lines.map((line) => ({ ...line, text: line.text.replace(/\bJ(?=[cdfgklmnstz]|h[mnr]|r[a-z])/g, "I") }));
}

/** Repeats lines to be drawn more often: those with characters that are rare in their set, and Fraktur, which has few faces to render in. */
export function balance(lines: ScannedLine[]): ScannedLine[] {
  const setOf = (line: ScannedLine): string => line.name.replace(/-\w+$/, "");
  const counts = new Map<string, number>();
  for (const line of lines) {
    for (const character of line.text)
      counts.set(setOf(line) + character, (counts.get(setOf(line) + character) ?? 0) + 1);
  }
  return lines.flatMap((line) => {
    const rarest = Math.min(...[...line.text].map((character) => counts.get(setOf(line) + character) ?? 0));
    const copies = (rarest < 150 ? 3 : rarest < 500 ? 2 : 1) * (setOf(line).includes("fraktur") ? 2 : 1);
    return new Array<ScannedLine>(setOf(line).includes("catalogues") ? 1 : copies).fill(line);
  });
}

export function plainExample({ image, left, right, baseline, xHeight, text }: ScannedLine): Example {
  return {
    strip: cutStrip(image, { left: left - xHeight, right: right + xHeight, xHeight, baseline: () => baseline }),
    text,
  };
}

/** The line between copies of itself, printed and scanned again. */
export function variedExample(line: ScannedLine, random: Random, stretch = 1): Example {
  const { image, xHeight, text } = line;
  const margin = Math.ceil(xHeight);
  const sheet = blankSheet(image.width + 2 * margin, image.height + 2 * margin);
  const leading = Math.round(xHeight * random.between(2.1, 2.9));
  for (const side of [0, -1, 1]) {
    if (side !== 0 && random.chance(0.5)) continue;
    const shift = side && random.integer(0, image.width);
    for (let y = 0; y < image.height; y++) {
      const row = margin + y + side * leading;
      if (
        row < 0 ||
        row >= sheet.height ||
        (side !== 0 && Math.abs(row - margin - line.baseline + xHeight / 2) < xHeight)
      )
        continue;
      for (let x = 0, at = row * sheet.width + margin; x < image.width; x++, at++) {
        sheet.ink[at] = Math.max(sheet.ink[at], 1 - image.data[y * image.width + ((x + shift) % image.width)] / 255);
      }
    }
  }
  const worn = random.chance(0.6) ? 1 : 0;
  const hardness = 1 + worn * random.between(0, 1.2);
  const level = 0.5 + ((hardness - 1) / hardness) * random.between(-0.4, 0.15);
  const wear = { grain: worn * random.between(0, 0.15), patches: worn * random.between(0, 0.15) };
  const print = impress(sheet, { blur: worn && random.chance(0.3) ? 1 : 0, level, hardness, ...wear }, random);
  if (random.chance(0.08)) showThrough(print, random.between(0.08, 0.3), random);
  const scale = random.chance(0.15) ? Math.min(1, random.between(7, 11) / xHeight) : 1;
  const scanned = scale < 1 ? rescale(print, scale) : print;
  const settings = randomScan(random, scale * xHeight > 11 && random.chance(0.15));
  scan(scanned, settings, random);
  const place = (position: number): number => (position + margin) * scale;
  const extent = {
    left: place(line.left),
    right: place(line.right),
    baseline: place(line.baseline),
    xHeight: xHeight * scale,
  };
  return { strip: cutRoughly(scanned, extent, settings.threshold ? 255 : settings.paper, random, stretch), text };
}
