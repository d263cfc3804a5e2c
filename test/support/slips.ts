/** Small pages that are quick to read, cut from a sample. They differ, so a result under the wrong name shows. */
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import sharp from "sharp";
import type { Env } from "./galley.ts";

const SAMPLE = fileURLToPath(new URL("../../samples/book.png", import.meta.url));
const STRIP_OFFSETS = 273;
export const KINDS = 6;
const [WIDTH, HEIGHT] = [700, 130];

function pixels(kind: number): Promise<Buffer> {
  const area = { left: 0, top: 220 + 130 * (kind % KINDS), width: WIDTH, height: HEIGHT };
  return sharp(readFileSync(SAMPLE)).extract(area).greyscale().raw().toBuffer();
}

function image(data: Buffer, pages: number): ReturnType<typeof sharp> {
  return sharp(data, { raw: { width: WIDTH, height: HEIGHT * pages, channels: 1, pageHeight: HEIGHT } }).toColourspace(
    "b-w",
  );
}

const made: Promise<Buffer>[] = [];

export function slip(kind: number, format: "png" | "jpeg" | "webp" | "tiff" = "png"): Promise<Buffer> {
  const make = async (): Promise<Buffer> =>
    image(await pixels(kind), 1)
      .toFormat(format)
      .toBuffer();
  if (format !== "png") return make();
  made[kind % KINDS] ??= make();
  return made[kind % KINDS];
}

/** `count` PNGs named `${folder}0000.png` and so on. */
export async function slips(folder: string, count: number): Promise<Record<string, Buffer>> {
  const names = Array.from({ length: count }, (_, i) => `${folder}${String(i).padStart(4, "0")}.png`);
  return Object.fromEntries(await Promise.all(names.map(async (name, i) => [name, await slip(i)])));
}

/** A TIFF whose page n is slip n - 1. */
export async function booklet(pages: number): Promise<Buffer> {
  const all = await Promise.all(Array.from({ length: pages }, (_, i) => pixels(i)));
  return image(Buffer.concat(all), pages).tiff({ compression: "deflate" }).toBuffer();
}

/** Spoils the start of one page's first strip. */
export function withDamagedPage(tiff: Buffer, number: number): Buffer {
  let directory = tiff.readUInt32LE(4);
  for (let page = 1; page < number; page++)
    directory = tiff.readUInt32LE(directory + 2 + 12 * tiff.readUInt16LE(directory));
  let entry = directory + 2;
  while (tiff.readUInt16LE(entry) !== STRIP_OFFSETS) entry += 12;
  const value = tiff.readUInt32LE(entry + 8);
  const strip = tiff.readUInt32LE(entry + 4) === 1 ? value : tiff.readUInt32LE(value);
  return Buffer.from(tiff).fill(0xff, strip + 2, strip + 40);
}

export type Poison = "crash" | "spin" | "hoard" | "kill-worker";

/** A sound image, on which an engine that runs under POISONED misbehaves. */
export async function poison(kind: Poison): Promise<Buffer> {
  return Buffer.concat([await slip(0), Buffer.from(`poison:${kind}`)]);
}

export const POISONED: Env = { NODE_OPTIONS: `--require "${fileURLToPath(new URL("poison.cjs", import.meta.url))}"` };
