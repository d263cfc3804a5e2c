import { type GreyImage, greyImage } from "./grey.ts";
import { DARKEST_PAPER, type Paper, paperAt } from "./paper.ts";

/** Thresholds between paper and full ink. More of them cost time and find the same letters. */
export const LEVELS = 8;
/** The share of the page's ink contrast at which level 1 begins. */
const FAINTEST = 0.26;
/** Pixels over which the paper is taken as even. */
const PATCH = 12;

/**
 * Flattens the background: each pixel becomes 0 on paper, or a level up to LEVELS by how much darker it
 * is than the paper around it. The outermost pixels are 0, so that later stages need no bounds checks.
 */
export function darkness({ data, width, height }: GreyImage, paper: Paper): GreyImage {
  const result = greyImage(width, height);
  const levels = result.data;
  // The level of each grey on each paper, at 256 * paper + grey: a look-up has no branch to mispredict.
  const table = new Uint8Array(256 * 256);
  for (let white = 0; white < 256; white++) {
    const depth = paper.contrast * Math.max(white, 2 * DARKEST_PAPER);
    const limit = Math.floor(white - FAINTEST * depth);
    const gain = LEVELS / ((1 - FAINTEST) * depth);
    for (let grey = 0; grey < limit; grey++) table[256 * white + grey] = Math.min(LEVELS, 1 + (limit - grey) * gain);
  }
  for (let top = 1; top < height - 1; top += PATCH) {
    const bottom = Math.min(top + PATCH, height - 1) * width;
    for (let left = 1; left < width - 1; left += PATCH) {
      const across = Math.min(PATCH, width - 1 - left);
      const white = 256 * (paperAt(paper, left + PATCH / 2, top + PATCH / 2) | 0);
      for (let row = top * width + left; row < bottom; row += width) {
        for (let at = row, end = row + across; at < end; at++) levels[at] = table[white + data[at]];
      }
    }
  }
  return result;
}
