import { type GreyImage, greyImage } from "./grey.ts";
import { DARKEST_PAPER, type Paper, paperAt } from "./paper.ts";

/** Thresholds between paper and full ink. More of them cost time and find the same letters. */
export const LEVELS = 8;
/** The share of the page's ink contrast at which level 1 begins. */
const FAINTEST = 0.26;
/** Pixels over which the paper is taken as even. */
const PATCH = 8;

/**
 * Flattens the background: each pixel becomes 0 on paper, or a level up to LEVELS by how much darker it
 * is than the paper around it. The outermost pixels are 0, so that later stages need no bounds checks.
 */
export function darkness({ data, width, height }: GreyImage, paper: Paper): GreyImage {
  const result = greyImage(width, height);
  const levels = result.data;
  for (let top = 1; top < height - 1; top += PATCH) {
    const bottom = Math.min(top + PATCH, height - 1);
    for (let left = 1; left < width - 1; left += PATCH) {
      const across = Math.min(PATCH, width - 1 - left);
      const white = paperAt(paper, left + PATCH / 2, top + PATCH / 2);
      const depth = paper.contrast * Math.max(white, 2 * DARKEST_PAPER);
      const limit = (white - FAINTEST * depth) | 0;
      const gain = ((LEVELS * 1024) / ((1 - FAINTEST) * depth)) | 0;
      for (let row = top * width + left; row < bottom * width; row += width) {
        for (let at = row, end = row + across; at < end; at++) {
          const below = limit - data[at];
          if (below > 0) levels[at] = Math.min(LEVELS, 1 + ((below * gain) >> 10));
        }
      }
    }
  }
  return result;
}
