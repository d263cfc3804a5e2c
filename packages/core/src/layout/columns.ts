import { overlap } from "../regions/boxes.ts";
import type { Divider } from "./dividers.ts";
import { type Gutter, gutterX } from "./gutters.ts";
import type { Placed } from "./placed.ts";
import { judgeSides } from "./sides.ts";

export interface Frame {
  skew: number;
  xHeight: number;
  gutters: Gutter[];
  dividers: Divider[];
}

interface Split<T> {
  /** In reading order: what is above, the two sides, and what is below. */
  parts: T[][];
  rank: number;
}

/** In x-heights: how far a line may poke into a gutter, and the blank that parts a running head from the columns. */
const POKE = 1.5;
const HEAD_GAP = 4.2;
/** In x-heights: how near to a gutter the rules of a form come. */
const RULE_REACH = 25;

/** How many of the first lines make a running head: a row or two, set well apart. */
function headLength(levels: number[], xHeight: number): number {
  for (let i = 1; i < levels.length && Math.abs(levels[i - 1] - levels[0]) < 3 * xHeight; i++) {
    if (Math.abs(levels[i] - levels[i - 1]) > HEAD_GAP * xHeight) return i;
  }
  return 0;
}

/** The stretches of lines, given by level, that a gutter runs through. It runs on until a line or a rule crosses it. */
function* stretches(lines: Placed[], gutter: Gutter, { skew, xHeight, dividers }: Frame): Generator<[number, number]> {
  const crosses = (left: number, right: number, y: number, reach: number): boolean => {
    const x = gutterX(gutter, y, skew);
    return left < x - reach * xHeight && right > x + reach * xHeight;
  };
  const breaks = dividers
    .filter(({ left, right, level }) => crosses(left, right, level + (skew * (left + right)) / 2, 2 * POKE))
    .map((divider) => divider.level);
  for (
    let start = 0, end = 0;
    start < lines.length && lines[start].y < gutter.bottom;
    start = Math.max(end, start + 1)
  ) {
    const limit = Math.min(...breaks.filter((level) => level > lines[start].level));
    const isOpen = ({ left, right, y, level }: Placed): boolean => level < limit && !crosses(left, right, y, POKE);
    end = start;
    while (end < lines.length && isOpen(lines[end])) end++;
    if (end - start >= 4 && overlap(lines[start].y, lines[end - 1].y, gutter.top, gutter.bottom) >= 2 * xHeight)
      yield [start, end];
  }
}

function splitAt<T extends Placed>(
  lines: T[],
  gutter: Gutter,
  [start, end]: [number, number],
  { skew, xHeight, dividers }: Frame,
): Split<T> | undefined {
  const isLeft = (line: T): boolean => line.left + line.right < 2 * gutterX(gutter, line.y, skew);
  const isRight = (line: T): boolean => !isLeft(line);
  const range = lines.slice(start, end);
  const x = gutter.xs[0];
  const rules = dividers.filter(
    ({ left, right, level }) =>
      level > range[0].level &&
      level < range[range.length - 1].level &&
      overlap(left, right, x, x) > -RULE_REACH * xHeight,
  );
  const sides = judgeSides(range.filter(isLeft), range.filter(isRight), rules.length, skew, xHeight);
  if (sides === "rows") return undefined;

  // Facing pages have a running head each; columns share one.
  const levels = sides === "pages" ? [] : range.map((line) => line.level);
  const from = start + headLength(levels, xHeight);
  const to = end - headLength(levels.reverse(), xHeight);
  const body = lines.slice(from, to);
  const halves = (sides === "aside" ? [isRight, isLeft] : [isLeft, isRight]).map((test) => body.filter(test));
  if (halves.some((half) => half.length === 0)) return undefined;
  // A caption is set aside only once the columns around it are apart.
  const rank = (lines[to - 1].level - lines[from].level) * (sides === "aside" ? 0.5 : 1);
  return { parts: [lines.slice(0, from), ...halves, lines.slice(to)], rank };
}

/** Cuts a page at its tallest gutter, again and again, into areas that are read row by row. They come in reading order. */
export function splitIntoAreas<T extends Placed>(lines: T[], frame: Frame): T[][] {
  const areas: T[][] = [];
  const slack = 2 * POKE * frame.xHeight;
  const waiting = [lines.toSorted((a, b) => a.level - b.level)];
  for (let area = waiting.pop(); area; area = waiting.pop()) {
    if (area.length === 0) continue;
    const from = area.reduce((x, line) => Math.min(x, line.right), Number.POSITIVE_INFINITY) - slack;
    const to = area.reduce((x, line) => Math.max(x, line.left), 0) + slack;
    const [top, bottom] = [area[0].y, area[area.length - 1].y];
    let best: Split<T> | undefined;
    for (const gutter of frame.gutters) {
      const [first, last] = [gutter.xs[0], gutter.xs[gutter.xs.length - 1]];
      if (overlap(from, to, Math.min(first, last), Math.max(first, last)) < 0) continue;
      if (overlap(top, bottom, gutter.top, gutter.bottom) < 0) continue;
      for (const stretch of stretches(area, gutter, frame)) {
        if (best && area[stretch[1] - 1].level - area[stretch[0]].level <= best.rank) continue;
        const split = splitAt(area, gutter, stretch, frame);
        if (split && (!best || split.rank > best.rank)) best = split;
      }
    }
    if (best) waiting.push(...best.parts.reverse());
    else areas.push(area);
  }
  return areas;
}
