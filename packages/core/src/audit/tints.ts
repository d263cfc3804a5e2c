import type { Paper } from "../image/paper.ts";
import { quantile } from "../numeric/statistics.ts";

/**
 * Grey levels: the most that an even cell's lightest point lies above its mean, and the least that a tint lies under
 * the paper.
 */
const EVEN = 20;
const DARKER = 35;
/** Darker cells are a scanner's border, and can hold no colour. */
const BLACK = 35;
/** Cells of about 2.5 x-heights: room for a short word. */
const SHORTEST = 4;

/**
 * Whether the page has a band of even tone with paper on both sides. In grey, that is all that shows of print in a colour
 * as bright as its ground's, so only such a page is worth decoding again in colour.
 */
export function hasEvenTint({ columns, grey, mean, lightest }: Paper): boolean {
  const paper = quantile(grey, 0.8);
  const isTint = (cell: number): boolean =>
    mean[cell] > BLACK && mean[cell] < paper - DARKER && lightest[cell] - mean[cell] < EVEN;
  const hasPaper = (cell: number, step: number): boolean => {
    for (let at = cell; at >= 0 && at < mean.length; at += step) if (lightest[at] > paper - DARKER / 2) return true;
    return false;
  };
  for (let cell = 0, run = 0; cell < mean.length; cell++) {
    run =
      isTint(cell) && (run === 0 || (cell % columns > 0 && Math.abs(mean[cell] - mean[cell - 1]) < EVEN / 2))
        ? run + 1
        : 0;
    if (run === SHORTEST && hasPaper(cell, columns) && hasPaper(cell, -columns)) return true;
  }
  return false;
}
