import type { GreyImage } from "@galley/core/image";
import { ENOUGH_X_HEIGHT, measureXHeight } from "@galley/core/image";
import { SourceError } from "../errors.ts";
import type { Codestream } from "./codestream.ts";

/** The decoder holds each sample in four bytes, and a page must be read in 1.5 GB. */
const MOST_SAMPLES = 130e6;
/** Half of an A4 page at 400 dpi. Text is rarely large enough in less, and a wasted try adds a third to the cost. */
const LEAST_PIXELS_TRIED = 3.5e6;
/** Halving twice blurs the body text of an ordinary page, which would leave only its headlines to be measured. */
const MOST_PIXELS_TRIED = 40e6;

/**
 * Decodes a JPEG 2000 image at reduced resolution, and at the next finer one for as long as its text is too small.
 * @param decode Gives the image at a size, reading only as much of the file as that size needs.
 */
export async function decodeEnough(
  { width, height, components, levels }: Codestream,
  decode: (width: number, height: number) => Promise<GreyImage>,
): Promise<GreyImage> {
  const levelFor = (pixels: number): number => Math.max(0, Math.ceil(Math.log2((width * height) / pixels) / 2));
  const finest = levelFor(MOST_SAMPLES / components);
  if (finest > levels) {
    throw new SourceError(
      "too-large",
      `${width} x ${height} pixels of JPEG 2000 need more resolution levels to be decoded`,
    );
  }
  const worthHalving = width * height >= 4 * LEAST_PIXELS_TRIED && Math.min(width, height) >= 64;
  const first = Math.min(levels, Math.max(finest, levelFor(MOST_PIXELS_TRIED), Number(worthHalving)));
  for (let level = first; ; level--) {
    const image = await decode(Math.max(1, width >> level), Math.max(1, height >> level));
    if (level === finest || (measureXHeight(image) ?? 0) >= ENOUGH_X_HEIGHT) return image;
  }
}
