import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import sharp from "sharp";
import type { GreyImage } from "#core/image/grey";
import { median } from "#core/numeric/statistics";
import type { TranscribedPage } from "./sources.ts";

const CACHE = ".cache/training/hand-pages";
/** Pixels from one letter to the next in a decoded page. */
const PITCH = 19;

/** A page in grey at the size that training needs, or undefined if the image is not the one described. It is decoded once. */
export async function decodePage(page: TranscribedPage): Promise<GreyImage | undefined> {
  const kept = join(CACHE, page.name);
  if (existsSync(kept)) return deserialize(readFileSync(kept));
  const pitches = page.lines.flatMap(({ text = "", baseline }) =>
    text.length > 5 ? [Math.abs(baseline[baseline.length - 1][0] - baseline[0][0]) / text.length] : [],
  );
  const source = sharp(readFileSync(page.image), { failOn: "none", autoOrient: true });
  const { width, height } = (await source.metadata()).autoOrient;
  if (pitches.length === 0 || Math.abs((width * page.height) / (height * page.width) - 1) > 0.02) return undefined;
  const { data, info } = await source
    .resize({ width: Math.min(width, Math.round((page.width * PITCH) / median(pitches))), kernel: "cubic" })
    .removeAlpha()
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const image = { width: info.width, height: info.height, data: new Uint8Array(data) };
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(kept, serialize(image));
  return image;
}
