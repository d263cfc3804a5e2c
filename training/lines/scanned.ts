import { join } from "node:path";
import sharp from "sharp";
import { rescale } from "#core/image/band";
import { type GreyImage, greyImage } from "#core/image/grey";
import { impress, scan } from "#core/learn/render/degrade";
import { blankSheet } from "#core/learn/render/sheet";
import type { Random } from "#core/numeric/random";
import { cutStrip } from "#core/recognise/network/strip";
import { PREPARED, readText } from "../prepare/folder.ts";
import { cutRoughly, type Example, type LevelLine, showThrough } from "./example.ts";
import { randomScan } from "./rendered.ts";

export interface ScannedLine extends LevelLine {
  name: string;
  /** Ink on white, at full contrast. */
  image: GreyImage;
  text: string;
}

/** The lines that are stacked in one stored sheet. */
export type SheetIndex = (Omit<ScannedLine, "image"> & { width: number; height: number })[];

/** One line in 64, by the number in its name, is never trained on. */
export function isHeldOut({ name }: { name: string }): boolean {
  return Number.parseInt(name.slice(-4), 16) % 64 === 0;
}

export const setOf = (line: { name: string }): string => line.name.replace(/-\w+$/, "");

const readIndex = (): SheetIndex[] => JSON.parse(readText("scans/index.json"));

export const scannedTexts = (): SheetIndex => readIndex().flat();

/** The scanned lines that `prepare.ts` packed. */
export async function loadScannedLines(): Promise<ScannedLine[]> {
  const lines: ScannedLine[] = [];
  for (const [number, index] of readIndex().entries()) {
    const sheet = sharp(join(PREPARED, `scans/${number}.webp`)).extractChannel(1);
    const { data, info } = await sheet.raw().toBuffer({ resolveWithObject: true });
    let row = 0;
    for (const { width, height, ...line } of index) {
      const image = greyImage(width, height);
      for (let y = 0; y < height; y++, row++)
        data.copy(image.data, y * width, row * info.width, row * info.width + width);
      lines.push({ ...line, image });
    }
  }
  return lines;
}

/** Repeats lines to be drawn more often: those with characters that are rare in their set, and the types of which there are few faces to render in. */
export function balance(lines: ScannedLine[]): ScannedLine[] {
  const counts = new Map<string, number>();
  for (const line of lines) {
    for (const character of line.text)
      counts.set(setOf(line) + character, (counts.get(setOf(line) + character) ?? 0) + 1);
  }
  return lines.flatMap((line) => {
    const rarest = Math.min(...[...line.text].map((character) => counts.get(setOf(line) + character) ?? 0));
    const copies =
      (rarest < 150 ? 3 : rarest < 500 ? 2 : 1) * (/fraktur|early-de|cyrillic|greek/.test(line.name) ? 2 : 1);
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
  const scale = random.chance(0.2) ? Math.min(1, random.between(5.5, 11) / xHeight) : 1;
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
