import { Grid } from "./grid.ts";
import type { Piece } from "./mend.ts";

/** A box that holds this many letters is a frame, a stain or the edge of the page. */
const MOST_ENCLOSED = 10;
const LEAST_FILL = 0.09;

/** Corrects the character filter where a region's neighbours say more than its shape. */
export function judgeInContext(pieces: Piece[], xHeight: number): void {
  const letters = pieces.filter((piece) => piece.isLetter);
  const grid = new Grid(
    letters.map((letter) => letter.x),
    letters.map((letter) => letter.y),
    letters.length,
    3 * xHeight,
  );
  for (const piece of pieces) {
    const { left, top, right, bottom, x } = piece;
    const height = bottom - top;
    const width = right - left;
    if (piece.isLetter) {
      if (height > 3 * xHeight)
        piece.isLetter =
          piece.area > LEAST_FILL * width * height && grid.search(left, top, right, bottom) <= MOST_ENCLOSED;
    } else if (height >= 0.8 * xHeight && height <= 2 * xHeight && width >= 0.3 * height && width <= 2 * height) {
      // A refused letter in a word is read with its line. One that stands alone, as a page number does, would be lost.
      piece.isLetter = grid.search(x - 2.5 * xHeight, top, x + 2.5 * xHeight, bottom) === 0;
    }
  }
}
