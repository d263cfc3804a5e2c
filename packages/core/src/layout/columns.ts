import { median, quantile } from "../numeric/statistics.ts";
import { overlap } from "../regions/boxes.ts";
import type { Divider } from "./dividers.ts";
import { type Gutter, gutterX } from "./gutters.ts";

/** A line that was read, in working pixels. */
export interface Placed {
  left: number;
  right: number;
  /** The middle of its small letters, at the middle of the line. */
  y: number;
  /** The same with the page's skew taken out, for comparing lines across the page. */
  level: number;
  xHeight: number;
  text: string;
}

export interface Frame {
  skew: number;
  xHeight: number;
  gutters: Gutter[];
  rules: Divider[];
}

interface Split<T> {
  parts: [above: T[], left: T[], right: T[], below: T[]];
  height: number;
}

/** In x-heights: how far a line may poke into a gutter, and the blank that parts a running head from the columns. */
const POKE = 1.5;
const HEAD_GAP = 4.2;
/** A gutter this wide lies between two pages, each with a running head of its own. */
const SPREAD_GAP = 14;

/** For each row on one side of a gutter, the line nearest to it. */
function facing<T extends Placed>(lines: T[], nearness: (line: T) => number): T[] {
  const rows: T[] = [];
  for (const line of lines) {
    const last = rows[rows.length - 1];
    if (!last || line.level - last.level > line.xHeight) rows.push(line);
    else if (nearness(line) > nearness(last)) rows[rows.length - 1] = line;
  }
  return rows;
}

/** Whether lines are a column of text to be read downward, not the cells of a table or the labels of a form. */
function isColumn(rows: Placed[], fewest: number): boolean {
  if (rows.length < fewest) return false;
  const letters = rows.map((line) => line.text.replace(/[^\p{L} ]/gu, "").length);
  const pitch = median(rows.slice(1).map((line, i) => (line.level - rows[i].level) / line.xHeight));
  if (pitch > (rows.length >= 12 ? 5.5 : 3.6)) return false;
  const widths = rows.map((line) => line.right - line.left);
  const full = widths.filter((width) => width > 0.8 * quantile(widths, 0.8)).length / rows.length;
  return (
    (median(letters) >= 18 && full >= 0.55) ||
    (rows.length >= 12 && median(letters) >= 14) ||
    (rows.length >= 25 && median(letters) >= 8)
  );
}

/** How many of the first lines make a running head: a row or two, set well apart. */
function headLength(levels: number[], xHeight: number): number {
  for (let i = 1; i < levels.length && Math.abs(levels[i - 1] - levels[0]) < 3 * xHeight; i++) {
    if (Math.abs(levels[i] - levels[i - 1]) > HEAD_GAP * xHeight) return i;
  }
  return 0;
}

/** The ways to split lines, sorted by level, at one gutter. It runs on until a line or a rule crosses it. */
function* splitsAt<T extends Placed>(lines: T[], gutter: Gutter, { skew, xHeight, rules }: Frame): Generator<Split<T>> {
  const crosses = (left: number, right: number, y: number, reach: number): boolean => {
    const x = gutterX(gutter, y, skew);
    return left < x - reach * xHeight && right > x + reach * xHeight;
  };
  const isLeft = (line: T): boolean => line.left + line.right < 2 * gutterX(gutter, line.y, skew);
  const breaks = rules
    .filter(({ left, right, level }) => crosses(left, right, level + (skew * (left + right)) / 2, 2 * POKE))
    .map((rule) => rule.level);
  for (let start = 0, end = 0; start < lines.length; start = Math.max(end, start + 1)) {
    const limit = Math.min(...breaks.filter((level) => level > lines[start].level));
    end = start;
    while (
      end < lines.length &&
      lines[end].level < limit &&
      !crosses(lines[end].left, lines[end].right, lines[end].y, POKE)
    )
      end++;
    if (end - start < 4 || overlap(lines[start].y, lines[end - 1].y, gutter.top, gutter.bottom) < 2 * xHeight) continue;

    const range = lines.slice(start, end);
    const left = facing(range.filter(isLeft), (line) => line.right);
    const right = facing(
      range.filter((line) => !isLeft(line)),
      (line) => -line.left,
    );
    if (left.length === 0 || right.length === 0) continue;
    if (overlap(left[0].level, left[left.length - 1].level, right[0].level, right[right.length - 1].level) < 0)
      continue;
    const gap =
      quantile(
        right.map((line) => line.left + skew * line.y),
        0.2,
      ) -
      quantile(
        left.map((line) => line.right + skew * line.y),
        0.8,
      );
    const isSpread = gap > SPREAD_GAP * xHeight && [left, right].some((side) => isColumn(side, 12));
    // The last column of an article may be short, and the page that faces a full one may hold anything.
    const areColumns =
      (isColumn(left, 3) && isColumn(right, left.length >= 8 ? 2 : 3)) ||
      (isSpread && [left, right].every((side) => median(side.map((line) => line.text.length)) >= 10));
    if (!areColumns) continue;

    const levels = range.map((line) => line.level);
    const from = start + (isSpread ? 0 : headLength(levels, xHeight));
    const to = end - (isSpread ? 0 : headLength(levels.reverse(), xHeight));
    const body = lines.slice(from, to);
    const parts: Split<T>["parts"] = [
      lines.slice(0, from),
      body.filter(isLeft),
      body.filter((line) => !isLeft(line)),
      lines.slice(to),
    ];
    if (parts[1].length > 0 && parts[2].length > 0) yield { parts, height: lines[to - 1].level - lines[from].level };
  }
}

/** Cuts a page at its tallest gutter, again and again, into areas that are read row by row. They come in reading order. */
export function splitIntoAreas<T extends Placed>(lines: T[], frame: Frame): T[][] {
  const areas: T[][] = [];
  const waiting = [lines.toSorted((a, b) => a.level - b.level)];
  for (let area = waiting.pop(); area; area = waiting.pop()) {
    if (area.length === 0) continue;
    const from = area.reduce((x, line) => Math.min(x, line.right), Number.POSITIVE_INFINITY);
    const to = area.reduce((x, line) => Math.max(x, line.left), 0);
    const [top, bottom] = [area[0].y, area[area.length - 1].y];
    let best: Split<T> | undefined;
    for (const gutter of frame.gutters) {
      const [first, last] = [gutter.xs[0], gutter.xs[gutter.xs.length - 1]];
      const slack = 2 * POKE * frame.xHeight;
      if (
        overlap(from - slack, to + slack, Math.min(first, last), Math.max(first, last)) < 0 ||
        overlap(top, bottom, gutter.top, gutter.bottom) < 0
      )
        continue;
      for (const split of splitsAt(area, gutter, frame)) if (!best || split.height > best.height) best = split;
    }
    if (best) waiting.push(...best.parts.reverse());
    else areas.push(area);
  }
  return areas;
}
