import type { Ink } from "../binarise.ts";
import type { Piece } from "../boundaries.ts";
import { inkBox } from "../components.ts";
import { BAND } from "../prepare.ts";

export const CELL = { width: 18, height: 24 } as const;
export const CELL_PIXELS = CELL.width * CELL.height;

/** The 72 symbols that the paper's decoders read. A model carries its own alphabet. */
export const PAPER_ALPHABET = " ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789(),.-!?\"'";

/** A glyph as the indices of its cell's inked pixels. */
export type Cell = Uint16Array;

const SHRINK = BAND.height / CELL.height;

/** Centres a piece in a cell, at the height and size that it has in its line. One too wide for the cell is squeezed. */
export function cellOf(ink: Ink, piece: Piece): Cell {
  const { left, right } = inkBox(ink, piece.left, piece.right);
  const step = Math.max(SHRINK, (right - left) / CELL.width);
  const origin = (left + right - step * CELL.width) / 2;
  const inked: number[] = [];
  for (let column = 0; column < CELL.width; column++) {
    const from = Math.max(left, Math.floor(origin + column * step));
    const to = Math.min(right, Math.floor(origin + (column + 1) * step));
    for (let row = 0; row < CELL.height && from < to; row++) {
      let count = 0;
      for (let y = row * SHRINK; y < (row + 1) * SHRINK; y++) {
        for (let x = from; x < to; x++) count += ink.data[y * ink.width + x];
      }
      if (count >= SHRINK) inked.push(row * CELL.width + column);
    }
  }
  return Uint16Array.from(inked);
}
