import type { Regions } from "../regions/boxes.ts";
import { Grid } from "../regions/grid.ts";
import { SAMPLES, sample } from "./neighbours.ts";

/** Slopes: 20 degrees either way, in steps of about half a degree. */
const STEEPEST = 0.36;
const STEP = 0.01;
/** A slope of more steps than this must have that many times the votes of no slope, and more for chance. */
const SLIGHT = 3;
const PROMINENCE = 1.3;
/** The place of no slope among the votes. */
const LEVEL = Math.round(STEEPEST / STEP) + 2;
/** Rows of a quarter of an x-height, counted round and round. */
const ROWS = 4096;

const rows = new Int32Array(ROWS);

/** Counts the slope from a letter to each one of its height that lies a few letters on. */
function countSlopes({ top, bottom, x }: Regions, grid: Grid, a: number, counts: Int32Array): void {
  const height = bottom[a] - top[a];
  const reach = 12 * height;
  const found = grid.search(
    x[a] + 2 * height,
    bottom[a] - STEEPEST * reach,
    x[a] + reach,
    bottom[a] + STEEPEST * reach,
  );
  for (let i = 0; i < found; i++) {
    const b = grid.found[i];
    const slope = (bottom[b] - bottom[a] + top[b] - top[a]) / 2 / (x[b] - x[a]);
    const counted = +(Math.abs(slope) <= STEEPEST) & +(Math.abs(bottom[b] - top[b] - height) <= 0.15 * height);
    counts[((LEVEL + 0.5 + slope / STEP) | 0) * counted] += counted;
  }
}

/** The commonest of those slopes. */
function roughSkew(letters: Regions, xHeight: number): number {
  const grid = new Grid(letters.x, letters.bottom, letters.count, 3 * xHeight);
  const counts = new Int32Array(2 * LEVEL + 1);
  sample(letters, SAMPLES, (letter) => countSlopes(letters, grid, letter, counts));
  const near = (bin: number, away: number): number => (counts[bin - away] ?? 0) + (counts[bin + away] ?? 0);
  const votes = counts.map((count, bin) => 3 * count + 2 * near(bin, 1) + near(bin, 2));
  // A handful of chance alignments must not tilt a page.
  votes[LEVEL] += 20;
  const best = votes.indexOf(Math.max(...votes));
  // Nor must the blots of a picture, which vote for every slope about alike.
  const isProminent = votes[best] > PROMINENCE * votes[LEVEL] + 4 * Math.sqrt(votes[LEVEL]);
  return Math.abs(best - LEVEL) <= SLIGHT || isProminent ? (best - LEVEL) * STEP : 0;
}

/** How well a sample of the letters' feet pile up in rows of this slope. */
function sharpnessAt({ count, bottom, x }: Regions, slope: number, xHeight: number): number {
  const step = Math.max(1, count / (8 * SAMPLES));
  let sharpness = 0;
  rows.fill(0);
  for (let i = 0; i < count; i += step) {
    const row = Math.floor((4 * (bottom[i | 0] - slope * x[i | 0])) / xHeight) | 0;
    sharpness += rows[(row - 1) & (ROWS - 1)] + 2 * rows[row & (ROWS - 1)]++ + rows[(row + 1) & (ROWS - 1)];
  }
  return sharpness;
}

/** The slope of the page's lines: the one that piles the letters' feet into the fewest rows (Baird, 1987). */
export function pageSkew(letters: Regions, xHeight: number): number {
  const rough = roughSkew(letters, xHeight);
  const slopes = Array.from({ length: 25 }, (_, i) => rough + (i % 2 ? -1 : 1) * Math.ceil(i / 2) * (STEP / 6));
  const sharpness = slopes.map((slope) => sharpnessAt(letters, slope, xHeight));
  return slopes[sharpness.indexOf(Math.max(...sharpness))];
}
