import { overlap } from "./boxes.ts";
import type { StableRegion } from "./candidates.ts";
import type { Grid } from "./grid.ts";

/** In x-heights: the least and most height of a fragment, the widest break, and the tallest letter. */
const LOWEST = 0.3;
const HIGHEST = 0.88;
const WIDEST_BREAK = 0.12;
const TALLEST = 1.9;

function areHalves(piece: StableRegion, other: StableRegion, xHeight: number): boolean {
  const narrower = Math.min(piece.right - piece.left, other.right - other.left);
  return (
    (other.isLetter || piece.isLetter) &&
    overlap(piece.left, piece.right, other.left, other.right) >= 0.6 * narrower &&
    overlap(piece.top, piece.bottom, other.top, other.bottom) >= -Math.max(1, WIDEST_BREAK * xHeight) &&
    Math.max(piece.bottom, other.bottom) - Math.min(piece.top, other.top) <= TALLEST * xHeight &&
    other.bottom - other.top >= LOWEST * xHeight
  );
}

function absorb(piece: StableRegion, whole: StableRegion): void {
  const area = piece.area + whole.area;
  whole.x = (piece.x * piece.area + whole.x * whole.area) / area;
  whole.y = (piece.y * piece.area + whole.y * whole.area) / area;
  whole.left = Math.min(whole.left, piece.left);
  whole.top = Math.min(whole.top, piece.top);
  whole.right = Math.max(whole.right, piece.right);
  whole.bottom = Math.max(whole.bottom, piece.bottom);
  whole.area = area;
  whole.isLetter = true;
  piece.area = 0;
}

/**
 * Where a lost hairline has broken a letter into an upper and a lower piece, gives this piece to the other, and leaves
 * it with no area. `grid` holds the centres of all the pieces.
 */
export function mendIfBroken(piece: StableRegion, pieces: StableRegion[], grid: Grid, xHeight: number): void {
  const height = piece.bottom - piece.top;
  if (height < LOWEST * xHeight || height > HIGHEST * xHeight) return;
  const reach = 1.2 * xHeight;
  const count = grid.search(piece.x - reach / 2, piece.y - reach, piece.x + reach / 2, piece.y + reach);
  for (let at = count - 1; at >= 0 && piece.area > 0; at--) {
    const other = pieces[grid.found[at]];
    if (other !== piece && other.area > 0 && areHalves(piece, other, xHeight)) absorb(piece, other);
  }
}
