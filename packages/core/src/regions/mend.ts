import { enclose, overlap, type Rect } from "./boxes.ts";
import { Grid } from "./grid.ts";

export interface Piece extends Rect {
  x: number;
  y: number;
  area: number;
  isLetter: boolean;
}

/** In x-heights: the least and most height of a fragment, the widest break, and the tallest letter. */
const LOWEST = 0.3;
const HIGHEST = 0.88;
const WIDEST_BREAK = 0.12;
const TALLEST = 1.9;

/** Puts together letters that a lost hairline has broken into an upper and a lower piece. */
export function mendBrokenLetters(pieces: Piece[], xHeight: number): Piece[] {
  const grid = new Grid(
    pieces.map((piece) => piece.x),
    pieces.map((piece) => piece.y),
    pieces.length,
    2 * xHeight,
  );
  const absorbed = new Uint8Array(pieces.length);
  const height = (box: Rect): number => (box.bottom - box.top) / xHeight;
  pieces.forEach((piece, index) => {
    if (height(piece) < LOWEST || height(piece) > HIGHEST) return;
    const reach = 1.2 * xHeight;
    for (
      let at = grid.search(piece.x - reach / 2, piece.y - reach, piece.x + reach / 2, piece.y + reach) - 1;
      at >= 0;
      at--
    ) {
      const other = pieces[grid.found[at]];
      if (other === piece || absorbed[grid.found[at]] || !(other.isLetter || piece.isLetter)) continue;
      const narrower = Math.min(piece.right - piece.left, other.right - other.left);
      if (overlap(piece.left, piece.right, other.left, other.right) < 0.6 * narrower) continue;
      const whole = enclose([piece, other]);
      if (-overlap(piece.top, piece.bottom, other.top, other.bottom) > Math.max(1, WIDEST_BREAK * xHeight)) continue;
      if (height(whole) > TALLEST || height(other) < LOWEST) continue;
      const area = piece.area + other.area;
      const centroid = (axis: "x" | "y"): number => (piece[axis] * piece.area + other[axis] * other.area) / area;
      Object.assign(other, whole, { x: centroid("x"), y: centroid("y"), area, isLetter: true });
      absorbed[index] = 1;
      return;
    }
  });
  return pieces.filter((_, index) => !absorbed[index]);
}
