import type { StableRegion } from "./candidates.ts";
import type { Grid } from "./grid.ts";

/** A box that holds this many letters is a frame, a stain or the edge of the page. */
const MOST_ENCLOSED = 10;
const LEAST_FILL = 0.09;

function lettersWithin(
  grid: Grid,
  passed: Uint8Array,
  left: number,
  top: number,
  right: number,
  bottom: number,
): number {
  let count = 0;
  for (let at = grid.search(left, top, right, bottom) - 1; at >= 0; at--) count += passed[grid.found[at]];
  return count;
}

/**
 * Corrects the character filter where a region's neighbours say more than its shape.
 * @param grid The centres of the page's regions, of which `passed` has a 1 for each that the filter took.
 */
export function isLetterInContext(region: StableRegion, grid: Grid, passed: Uint8Array, xHeight: number): boolean {
  const { left, top, right, bottom, x, isLetter } = region;
  const height = bottom - top;
  const width = right - left;
  if (isLetter) {
    if (height <= 3 * xHeight) return true;
    return (
      region.area > LEAST_FILL * width * height &&
      lettersWithin(grid, passed, left, top, right, bottom) <= MOST_ENCLOSED
    );
  }
  if (height < 0.8 * xHeight || height > 2 * xHeight || width < 0.3 * height || width > 2 * height) return false;
  // A refused letter in a word is read with its line. One that stands alone, as a page number does, would be lost.
  return lettersWithin(grid, passed, x - 2.5 * xHeight, top, x + 2.5 * xHeight, bottom) === 0;
}
