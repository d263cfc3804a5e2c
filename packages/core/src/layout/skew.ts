import type { Regions } from "../regions/boxes.ts";
import { Grid } from "../regions/grid.ts";

const SAMPLES = 400;
/** Slopes: 20 degrees either way, in steps of about half a degree. */
const STEEPEST = 0.36;
const STEP = 0.01;

function* sample({ count }: Regions, wanted: number): Generator<number> {
  for (let i = 0, step = Math.max(1, count / wanted); i < count; i += step) yield Math.floor(i);
}

/** The share of letters whose nearest neighbour is beside them rather than above or below. Letters sit closer than lines. */
export function shareSideBySide(letters: Regions, xHeight: number): number {
  const { left, top, right, bottom, x, y } = letters;
  const grid = new Grid(x, y, letters.count, 3 * xHeight);
  let beside = 1;
  let votes = 2;
  for (const a of sample(letters, SAMPLES)) {
    const reach = 2 * Math.max(right[a] - left[a], bottom[a] - top[a]);
    let least = reach;
    let isBeside = false;
    for (let i = grid.search(x[a] - reach, y[a] - reach, x[a] + reach, y[a] + reach) - 1; i >= 0; i--) {
      const b = grid.found[i];
      const across = Math.max(left[b] - right[a], left[a] - right[b]);
      const down = Math.max(top[b] - bottom[a], top[a] - bottom[b]);
      const gap = Math.max(across, down);
      if (b === a || gap >= least) continue;
      least = gap;
      isBeside = across > down;
    }
    votes += Number(least < reach);
    beside += Number(isBeside);
  }
  return beside / votes;
}

/** The commonest slope between letters of one height that lie a few letters apart. */
function roughSkew(letters: Regions, xHeight: number): number {
  const { top, bottom, x } = letters;
  const grid = new Grid(x, bottom, letters.count, 3 * xHeight);
  const middle = Math.round(STEEPEST / STEP) + 2;
  const votes = new Float32Array(2 * middle + 1);
  for (const a of sample(letters, SAMPLES)) {
    const height = bottom[a] - top[a];
    const reach = 12 * height;
    for (
      let i =
        grid.search(x[a] + 2 * height, bottom[a] - STEEPEST * reach, x[a] + reach, bottom[a] + STEEPEST * reach) - 1;
      i >= 0;
      i--
    ) {
      const b = grid.found[i];
      const slope = (bottom[b] - bottom[a] + top[b] - top[a]) / 2 / (x[b] - x[a]);
      if (Math.abs(slope) > STEEPEST || Math.abs(bottom[b] - top[b] - height) > 0.15 * height) continue;
      const bin = middle + Math.round(slope / STEP);
      for (let near = -2; near <= 2; near++) votes[bin + near] += 3 - Math.abs(near);
    }
  }
  // A handful of chance alignments must not tilt a page.
  votes[middle] += 20;
  return (votes.indexOf(Math.max(...votes)) - middle) * STEP;
}

/** The slope of the page's lines: the one that piles the letters' feet into the fewest rows (Baird, 1987). */
export function pageSkew(letters: Regions, xHeight: number): number {
  const { bottom, x } = letters;
  const rough = roughSkew(letters, xHeight);
  const points = [...sample(letters, 8 * SAMPLES)];
  const rows = new Int32Array(1 << 14);
  let best = rough;
  let sharpest = 0;
  for (let i = 0; i <= 24; i++) {
    const slope = rough + (i % 2 ? -1 : 1) * Math.ceil(i / 2) * (STEP / 6);
    let sharpness = 0;
    rows.fill(0);
    for (const point of points) {
      const row = Math.floor((4 * (bottom[point] - slope * x[point])) / xHeight);
      sharpness += rows[(row - 1) & 0x3fff] + 2 * rows[row & 0x3fff]++ + rows[(row + 1) & 0x3fff];
    }
    if (sharpness > sharpest) [best, sharpest] = [slope, sharpness];
  }
  return best;
}
