/** Which way a page's text runs, from its letters alone: letters sit closer than lines do. */
import { greater } from "../numeric/branchless.ts";
import { repeat } from "../numeric/repeat.ts";
import type { Regions } from "../regions/boxes.ts";
import { Grid } from "../regions/grid.ts";

export const SAMPLES = 400;
/** In a letter's sizes, from its centre: how far a passage runs, where its letters' centres lie, and where none do. */
const ALONG = 12;
const IN_LINE = 0.5;
const BETWEEN_LINES = 1.3;
const FEWEST_IN_PASSAGE = 10;

/** Calls `visit` with at most about `wanted` letters, evenly spread. */
export function sample({ count }: Regions, wanted: number, visit: (letter: number) => void): void {
  const step = Math.max(1, count / wanted);
  repeat(Math.min(count, wanted), (i) => visit((i * step) | 0));
}

/** 1 when a letter's nearest neighbour is beside it, -1 when it is above or below, and 0 when none is near or it is both. */
function sideOfNearest({ left, top, right, bottom, x, y }: Regions, grid: Grid, a: number): number {
  const reach = 2 * Math.max(right[a] - left[a], bottom[a] - top[a]);
  let least = reach;
  let side = 0;
  for (let i = grid.search(x[a] - reach, y[a] - reach, x[a] + reach, y[a] + reach) - 1; i >= 0; i--) {
    const b = grid.found[i];
    const across = greater(left[b] - right[a], left[a] - right[b]);
    const down = greater(top[b] - bottom[a], top[a] - bottom[b]);
    if (b === a || greater(across, down) >= least) continue;
    least = greater(across, down);
    side = Math.sign(across - down);
  }
  return side;
}

/** The share of letters whose nearest neighbour is beside them rather than above or below. Letters sit closer than lines. */
export function shareSideBySide(letters: Regions, xHeight: number): number {
  const grid = new Grid(letters.x, letters.y, letters.count, 3 * xHeight);
  let beside = 1;
  let votes = 2;
  sample(letters, SAMPLES, (letter) => {
    const side = sideOfNearest(letters, grid, letter);
    if (side !== 0) votes++;
    if (side > 0) beside++;
  });
  return beside / votes;
}

/** Whether a line or so of letters, somewhere, runs across the page (side 1) or down it (side -1). */
export function hasPassage(letters: Regions, xHeight: number, side: number): boolean {
  const { count, left, top, right, bottom, x, y } = letters;
  const grid = new Grid(x, y, count, 3 * xHeight);
  const sides = new Int32Array(count).map((_, letter) => sideOfNearest(letters, grid, letter));
  return sides.some((own, i) => {
    if (own !== side) return false;
    const size = side > 0 ? bottom[i] - top[i] : right[i] - left[i];
    const across = size * (side > 0 ? ALONG : BETWEEN_LINES);
    const down = size * (side > 0 ? BETWEEN_LINES : ALONG);
    const found = grid.search(x[i] - across, y[i] - down, x[i] + across, y[i] + down);
    const aside = side > 0 ? y : x;
    let inLine = 0;
    for (let at = 0; at < found; at++) {
      const other = grid.found[at];
      if (sides[other] === side && Math.abs(aside[other] - aside[i]) < IN_LINE * size) inLine++;
    }
    return inLine >= Math.max(FEWEST_IN_PASSAGE, 0.75 * found);
  });
}
