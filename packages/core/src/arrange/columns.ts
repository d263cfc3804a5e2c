import { type Gutter, gutterX } from "../lines/gutters.ts";
import { overlap } from "../regions/boxes.ts";
import type { Divider } from "./dividers.ts";
import type { Placed } from "./placed.ts";
import { judgeSides, splitAtSpine } from "./sides.ts";

export interface Frame {
  width: number;
  height: number;
  skew: number;
  lean: number;
  xHeight: number;
  gutters: Gutter[];
  dividers: Divider[];
}

interface Split<T> {
  /** In reading order: what is above, the two sides, any inset between them, and what is below. */
  parts: T[][];
  rank: number;
}

/** In x-heights: how far a line may poke into a gutter, and the blank that parts a running head from the columns. */
const POKE = 1.5;
const HEAD_GAP = 4.2;
const INDENT = 5;
const WIDE_GAP = 4;
const MOST_GAPS = 40;
/** In x-heights: how near to a gutter the rules of a form come. */
const RULE_REACH = 25;

/** How many of the first lines make a running head: a row or two, set well apart. */
function headLength(levels: number[], xHeight: number): number {
  for (let i = 1; i < levels.length && Math.abs(levels[i - 1] - levels[0]) < 3 * xHeight; i++) {
    if (Math.abs(levels[i] - levels[i - 1]) > HEAD_GAP * xHeight) return i;
  }
  return 0;
}

function crosses(
  { left, right, y }: Pick<Placed, "left" | "right" | "y">,
  gutter: Gutter,
  { lean, xHeight }: Frame,
  reach = POKE,
): boolean {
  const x = gutterX(gutter, y, lean);
  return left < x - reach * xHeight && right > x + reach * xHeight;
}

/**
 * Whether line `at`, which crosses a gutter, is a caption or quotation that the columns flow around:
 * beside it, one of them goes on from its usual outer edge.
 */
function isInset(lines: Placed[], at: number, outerLeft: number, outerRight: number, xHeight: number): boolean {
  const inset = lines[at];
  return lines.slice(Math.max(0, at - 8), at + 9).some(({ left, right, level, letters }) => {
    if (Math.abs(level - inset.level) > 1.5 * xHeight || letters < 10) return false;
    const onLeft = right < inset.left && Math.abs(left - outerLeft) < INDENT * xHeight;
    return onLeft || (left > inset.right && Math.abs(right - outerRight) < INDENT * xHeight);
  });
}

/** The stretches of lines, given by level, that a gutter runs through. It runs on until a line or a rule crosses it. */
function* stretches(lines: Placed[], gutter: Gutter, frame: Frame): Generator<[number, number]> {
  const { skew, xHeight, dividers } = frame;
  const breaks = dividers
    .filter(({ left, right, level }) =>
      crosses({ left, right, y: level + (skew * (left + right)) / 2 }, gutter, frame, 2 * POKE),
    )
    .map((divider) => divider.level);
  for (
    let start = 0, end = 0;
    start < lines.length && lines[start].y < gutter.bottom;
    start = Math.max(end, start + 1)
  ) {
    const limit = Math.min(...breaks.filter((level) => level > lines[start].level));
    let [outerLeft, outerRight] = [Number.NaN, Number.NaN];
    for (end = start; end < lines.length && lines[end].level < limit; end++) {
      const { left, right, y, letters } = lines[end];
      const x = gutterX(gutter, y, frame.lean);
      if (crosses(lines[end], gutter, frame)) {
        if (!isInset(lines, end, outerLeft, outerRight, xHeight)) break;
      } else if (letters >= 20) {
        if (Math.abs(right - x) < INDENT * xHeight) outerLeft = left;
        if (Math.abs(left - x) < INDENT * xHeight) outerRight = right;
      }
    }
    if (end - start >= 4 && overlap(lines[start].y, lines[end - 1].y, gutter.top, gutter.bottom) >= 2 * xHeight)
      yield [start, end];
  }
}

function splitAt<T extends Placed>(
  lines: T[],
  gutter: Gutter,
  [start, end]: [number, number],
  frame: Frame,
): Split<T> | undefined {
  const { xHeight, dividers } = frame;
  const isAcross = (line: T): boolean => crosses(line, gutter, frame);
  const isLeft = (line: T): boolean =>
    line.left + line.right < 2 * gutterX(gutter, line.y, frame.lean) && !isAcross(line);
  const isRight = (line: T): boolean => !isLeft(line) && !isAcross(line);
  const range = lines.slice(start, end);
  const x = gutter.xs[0];
  const rules = dividers.filter(
    ({ left, right, level }) =>
      level > range[0].level &&
      level < range[range.length - 1].level &&
      overlap(left, right, x, x) > -RULE_REACH * xHeight,
  );
  const sides = judgeSides(range.filter(isLeft), range.filter(isRight), rules.length, frame.lean, xHeight);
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
  return { parts: [lines.slice(0, from), ...halves, body.filter(isAcross), lines.slice(to)], rank };
}

function guttersWithin(area: Placed[], { gutters, xHeight }: Frame): Gutter[] {
  const from = area.reduce((x, line) => Math.min(x, line.right), Number.POSITIVE_INFINITY) - 2 * POKE * xHeight;
  const to = area.reduce((x, line) => Math.max(x, line.left), 0) + 2 * POKE * xHeight;
  return gutters.filter(({ xs, top, bottom }) => {
    const [first, last] = [xs[0], xs[xs.length - 1]];
    return (
      overlap(from, to, Math.min(first, last), Math.max(first, last)) >= 0 &&
      overlap(area[0].y, area[area.length - 1].y, top, bottom) >= 0
    );
  });
}

/** Centred text has no tab stop, so the blanks between lines that stand side by side are tried as gutters too. */
function wideGaps(area: Placed[]): Gutter[] {
  const gutters: Gutter[] = [];
  for (let i = 1; i < area.length && gutters.length < MOST_GAPS; i++) {
    const [left, right] = area[i].left < area[i - 1].left ? [area[i], area[i - 1]] : [area[i - 1], area[i]];
    const size = Math.max(left.xHeight, right.xHeight);
    if (right.left - left.right < WIDE_GAP * size || Math.abs(left.level - right.level) > 2 * size) continue;
    const [top, bottom] = [right.y - 4 * size, right.y + 4 * size];
    for (const share of [0.25, 0.75])
      gutters.push({ top, bottom, xs: [left.right + share * (right.left - left.right)] });
  }
  return gutters;
}

function bestSplit<T extends Placed>(area: T[], gutters: Gutter[], frame: Frame): Split<T> | undefined {
  let best: Split<T> | undefined;
  for (const gutter of gutters) {
    for (const stretch of stretches(area, gutter, frame)) {
      if (best && area[stretch[1] - 1].level - area[stretch[0]].level <= best.rank) continue;
      const split = splitAt(area, gutter, stretch, frame);
      if (split && (!best || split.rank > best.rank)) best = split;
    }
  }
  return best;
}

/** Cuts a page at its tallest gutter, again and again, into areas that are read row by row. They come in reading order. */
export function splitIntoAreas<T extends Placed>(lines: T[], frame: Frame): T[][] {
  const areas: T[][] = [];
  const byLevel = lines.toSorted((a, b) => a.level - b.level);
  const waiting = splitAtSpine(byLevel, frame.width, frame.height, frame.xHeight).reverse();
  for (let area = waiting.pop(); area; area = waiting.pop()) {
    if (area.length === 0) continue;
    const best = bestSplit(area, guttersWithin(area, frame), frame) ?? bestSplit(area, wideGaps(area), frame);
    if (best) waiting.push(...best.parts.reverse());
    else areas.push(area);
  }
  return areas;
}
