import { heightAt } from "../lines/baseline.ts";
import { bandOf, type TextLine } from "../lines/text-line.ts";
import { enclose, overlap, type Rect } from "../regions/boxes.ts";
import { Grid } from "../regions/grid.ts";

/** Letters in a row, of at least this many x-heights, are taken for text. */
const FEWEST_LETTERS = 3;
const SMALLEST = 0.5;
const MOST_REPORTED = 200;

/** Missed letters that stand one close under another, as text turned on its side does. */
function stacks(singles: Rect[], xHeight: number): Rect[] {
  const all: Rect[][] = [];
  let open: Rect[][] = [];
  for (const box of singles.sort((a, b) => a.top - b.top)) {
    open = open.filter((stack) => box.top - stack[stack.length - 1].bottom < xHeight);
    const width = box.right - box.left;
    const above = open.find((stack) => {
      const { left, right } = stack[stack.length - 1];
      return overlap(left, right, box.left, box.right) > 0.55 * Math.max(width, right - left);
    });
    if (above) above.push(box);
    else all.push(open[open.push([box]) - 1]);
  }
  return all.filter((stack) => stack.length >= 2 * FEWEST_LETTERS).map(enclose);
}

/** The boxes of the longest rows of letter-like ink that no kept line covers, so that a miss is never silent. */
export function uncoveredInk(lines: TextLine[], kept: TextLine[], usualXHeight: number): Rect[] {
  const read = new Set(kept.map((line) => line.baseline));
  const missed = lines.filter((line) => !read.has(line.baseline));
  const boxOf = (line: TextLine): Rect => {
    const band = enclose([bandOf(line, line.left), bandOf(line, line.right)]);
    return { ...band, top: band.top - 0.45 * line.xHeight };
  };
  const rows = missed.filter((line) => line.glyphs >= FEWEST_LETTERS && line.xHeight > SMALLEST * usualXHeight);
  const singles = missed.filter((line) => line.glyphs < FEWEST_LETTERS).map(boxOf);
  const wide = singles.filter(({ left, right }) => right - left > SMALLEST * usualXHeight);
  const boxes = [...rows.map(boxOf), ...stacks(wide, usualXHeight)].slice(0, MOST_REPORTED);
  const xs = boxes.map((box) => (box.left + box.right) / 2);
  const ys = boxes.map((box) => (box.top + box.bottom) / 2);
  const grid = new Grid(xs, ys, boxes.length, 8 * usualXHeight);
  const covered = new Set<number>();
  for (const { left, right, baseline, xHeight } of kept) {
    const feet = baseline.map((point) => point[1]);
    const count = grid.search(left, Math.min(...feet) - 2 * xHeight, right, Math.max(...feet) + xHeight);
    for (const i of grid.found.subarray(0, count)) {
      const rise = (heightAt(baseline, xs[i]) - ys[i]) / xHeight;
      if (rise > -0.4 && rise < 1.6) covered.add(i);
    }
  }
  return boxes.filter((_, i) => !covered.has(i));
}
