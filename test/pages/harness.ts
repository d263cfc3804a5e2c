import { fileURLToPath } from "node:url";
import { distance } from "fastest-levenshtein";
import sharp, { type Sharp } from "sharp";
import type { GreyImage } from "#core/image/grey";
import { PageComposer } from "#core/learn/render/page";
import { loadModels } from "#core/models/load";
import { type ReadOptions, readPage } from "#core/read-page";
import type { PageReading } from "#core/result";
import { ENGLISH, roman } from "./type-case.ts";

export const models = await loadModels(fileURLToPath(new URL("../../models", import.meta.url)));
export const body = { face: roman, xHeight: 12 };

export const read = (image: GreyImage, options?: ReadOptions) => readPage(image, models, options);

/** Sets paragraphs one under another, and gives the y below them. */
export function flow(page: PageComposer, texts: string[], left: number, right: number, top: number, style = body) {
  return texts.reduce(
    (y, text) => page.paragraph(text, { left, right, top: y, bottom: page.sheet.height }, style, 2),
    top,
  );
}

export function bookPage() {
  const page = new PageComposer(900, 760);
  flow(page, ENGLISH.slice(0, 3), 90, 810, 70);
  return { image: page.finish(), text: page.text, lines: page.lines };
}

export async function viaSharp(
  { data, width, height }: GreyImage,
  change: (image: Sharp) => Sharp,
): Promise<GreyImage> {
  const changed = await change(
    sharp(data, { raw: { width, height, channels: 1 } }).png({ compressionLevel: 0 }),
  ).toBuffer();
  const { data: grey, info } = await sharp(changed).greyscale().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data: grey };
}

export function mapPixels(image: GreyImage, change: (grey: number, x: number, y: number) => number): GreyImage {
  const data = Uint8ClampedArray.from(image.data, (grey, i) =>
    change(grey, i % image.width, Math.floor(i / image.width)),
  );
  return { ...image, data: new Uint8Array(data.buffer) };
}

export const textOf = ({ lines }: PageReading) => lines.map((line) => line.text).join("\n");

/** The character error rate, with line breaks taken as spaces. */
export function errorRate(truth: string, result: PageReading) {
  const [wanted, given] = [truth, textOf(result)].map((text) => text.replace(/\s+/g, " "));
  return distance(wanted, given) / wanted.length;
}
