import { repeat } from "../numeric/repeat.ts";
import { clamp, groupBy, median, quantile } from "../numeric/statistics.ts";
import type { PageRegions } from "../regions/find-regions.ts";
import type { Divided } from "./graph.ts";
import { Occupancy } from "./occupancy.ts";

/** A channel of blank paper beside a tab stop (Smith, 2009). It follows the text's edge, so it may lean or bend. */
export interface Gutter {
  top: number;
  bottom: number;
  /** Its x at evenly spaced heights from top to bottom. */
  xs: number[];
}

/** A gutter's x at any height. Past its ends it runs on at the page's `lean`. */
export function gutterX({ top, bottom, xs }: Gutter, y: number, lean: number): number {
  const inside = clamp(y, top, bottom);
  return xs[Math.min(xs.length - 1, Math.floor(((inside - top) / (bottom - top)) * xs.length))] + lean * (y - inside);
}

/** In x-heights: the least blank beside an edge letter, how far such letters may stray, and the longest stretch without one. */
const NARROWEST = 0.8;
const WIDE = 4;
const STRAY = 0.5;
const LONGEST_BREAK = 22;
/** The channel runs this far from the edge. */
const OFFSET = 0.5;

/** Letters with blank paper on one side, in order of rows. */
interface Edges {
  x: number[];
  gap: number[];
  rows: number[];
  start: Int32Array;
  items: Int32Array;
}

function findEdges({ letters, xHeight }: PageRegions, occupancy: Occupancy, side: number): Edges {
  const [x, gap, rows]: number[][] = [[], [], []];
  const margin = Math.ceil(xHeight / 6);
  repeat(letters.count, (i) => {
    const edge = side < 0 ? letters.left[i] : letters.right[i] - 1;
    const row = occupancy.row(letters.y[i]);
    const blank = margin + occupancy.clearance(row, edge + side * margin, side, WIDE * xHeight);
    if (blank < NARROWEST * xHeight || !occupancy.counted[i]) return;
    x.push(edge);
    gap.push(blank / xHeight);
    rows.push(row);
  });
  return { x, gap, rows, ...groupBy(new Int32Array(rows), occupancy.rows) };
}

/** The first edge letter of a row within `reach` of a place, or -1. */
function edgeNear({ x, start, items }: Edges, row: number, place: number, reach: number): number {
  for (let at = start[row]; at < start[row + 1]; at++) if (Math.abs(x[items[at]] - place) <= reach) return items[at];
  return -1;
}

/** Word spaces line up by chance, above all in typescript: the more a gap is like one, the more lines must share it. */
function linesNeeded(gap: number, wordSpace: number): number {
  return gap >= Math.max(2.5, 1.7 * wordSpace) ? 3 : gap >= 1.5 * wordSpace ? 5 : 9;
}

function followEdges(page: PageRegions, occupancy: Occupancy, skew: number, side: number): Gutter[] {
  const { xHeight } = page;
  const { rowHeight, rows } = occupancy;
  const edges = findEdges(page, occupancy, side);
  const wordSpace = Math.min(1.9, median(edges.gap.filter((gap) => gap < 3)) || 1);
  const used = new Uint8Array(edges.x.length);
  const drift = -skew * rowHeight;
  const breakRows = (LONGEST_BREAK * xHeight) / rowHeight;
  /** The width of the blank around x, in x-heights. */
  const opening = (row: number, x: number): number => {
    const before = occupancy.clearance(row, x, -1, 3 * xHeight);
    return before === 0 ? 0 : (before + occupancy.clearance(row, x, 1, 3 * xHeight)) / xHeight;
  };
  /** Beyond its last edge letter, a channel goes on only through clear paper, not through a word space. */
  const runOn = (from: number, x: number, step: number): number[] => {
    const xs: number[] = [];
    let blank = 0;
    for (let row = from + step; row >= 0 && row < rows && xs.length < breakRows; row += step) {
      const here = x + drift * (row - from);
      const width = opening(row, here);
      // Past a line's depth of empty paper, what comes is a heading, and may be widely spaced.
      if (width < (blank * rowHeight > 2.5 * xHeight ? WIDE : xs.length > 0 ? 1.6 * wordSpace : NARROWEST)) break;
      blank += Number(width >= 6);
      xs.push(here);
    }
    return xs;
  };

  const gutters: Gutter[] = [];
  const proven: { x: number; row: number; gap: number }[] = [];
  /** A gutter that a heading or picture interrupts needs less proof where it goes on. */
  const resumes = (x: number, row: number, gap: number, lines: number): boolean =>
    lines >= (gap > 2 * wordSpace ? 2 : 3) &&
    gap >= 1.25 * wordSpace &&
    proven.some(
      (end) =>
        Math.abs(end.x + drift * (row - end.row) - x) < STRAY * xHeight &&
        gap > 0.75 * end.gap &&
        row - end.row < 4 * breakRows,
    );
  const followFrom = (seed: number): void => {
    const first = edges.rows[seed];
    let edge = edges.x[seed];
    let last = first;
    const xs = [edge + side * OFFSET * xHeight];
    const gaps = [edges.gap[seed]];
    for (let row = first + 1; row < rows && row - last < breakRows; row++) {
      edge += drift;
      const met = edgeNear(edges, row, edge, STRAY * xHeight);
      if (met >= 0) {
        used[met] = 1;
        edge += (edges.x[met] - edge) * (edges.x[met] * side > edge * side ? 0.6 : 0.25);
        if (row > last + 1) gaps.push(edges.gap[met]);
        last = row;
      } else if (opening(row, edge + side * (OFFSET + 0.1) * xHeight) < NARROWEST) {
        break;
      }
      xs.push(edge + side * OFFSET * xHeight);
    }
    if (gaps.length < 2) return;
    const gap = quantile(gaps, 0.3);
    if (gaps.length < linesNeeded(gap, wordSpace) && !resumes(xs[0], first, gap, gaps.length)) return;
    xs.length = last - first + 1;
    if (gaps.length >= 5) proven.push({ x: xs[xs.length - 1], row: last, gap });
    const above = runOn(first, xs[0], -1).reverse();
    const all = [...above, ...xs, ...runOn(last, xs[xs.length - 1], 1)];
    const top = (first - above.length) * rowHeight;
    gutters.push({ top, bottom: top + all.length * rowHeight, xs: all });
  };
  repeat(edges.items.length, (at) => {
    if (!used[edges.items[at]]) followFrom(edges.items[at]);
  });
  return gutters;
}

/** The page's gutters, and a test for whether one of them or a vertical rule parts two places. */
export function findGutters(page: PageRegions, skew: number): { gutters: Gutter[]; lean: number; divided: Divided } {
  const occupancy = new Occupancy(page, skew);
  const starts = followEdges(page, occupancy, skew, -1);
  const ends = followEdges(page, occupancy, skew, 1);
  const walls: number[][] = Array.from({ length: occupancy.rows }, () => []);
  // Only where lines start: stops and hyphens hang out past the letters that end them.
  for (const { top, xs } of starts) repeat(xs.length, (i) => walls[occupancy.row(top) + i].push(xs[i]));
  for (const { left, top, right, bottom } of page.rules.vertical) {
    for (let row = occupancy.row(top); row <= occupancy.row(bottom); row++) walls[row].push((left + right) / 2);
  }
  const divided: Divided = (left, right, y) => {
    const xs = walls[occupancy.row(y)];
    for (let i = 0; i < xs.length; i++) if (xs[i] > left && xs[i] < right) return true;
    return false;
  };
  // On a page that is not flat, columns do not stand square to their lines.
  const long = starts.filter(({ top, bottom }) => bottom - top > 3 * LONGEST_BREAK * page.xHeight);
  const leans = long.map(
    ({ top, bottom, xs }) => (2 * (xs[(3 * xs.length) >> 2] - xs[xs.length >> 2])) / (bottom - top),
  );
  return { gutters: [...starts, ...ends], lean: leans.length > 0 ? median(leans) : -skew, divided };
}
