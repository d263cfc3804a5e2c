import { median, quantile } from "../numeric/statistics.ts";
import { overlap } from "../regions/boxes.ts";
import type { Placed } from "./placed.ts";

/**
 * What a gutter parts: the cells of rows (a table, form or list), two columns, two facing pages,
 * or a column from a caption or note on its left.
 */
export type Sides = "rows" | "columns" | "pages" | "aside";

/** In x-heights. A gutter this wide lies between two pages. */
const SPREAD_GAP = 14;
/** In x-heights: the widest leading of running text, single and double spaced. */
const TIGHT = 3.6;
const LOOSE = 5.5;

/** For each row on one side of a gutter, the line nearest to it. */
function facing(lines: Placed[], nearness: (line: Placed) => number): Placed[] {
  const rows: Placed[] = [];
  for (const line of lines) {
    const last = rows[rows.length - 1];
    if (!last || line.level - last.level > line.xHeight) rows.push(line);
    else if (nearness(line) > nearness(last)) rows[rows.length - 1] = line;
  }
  return rows;
}

const pitchOf = (rows: Placed[]): number =>
  median(rows.slice(1).map((line, i) => (line.level - rows[i].level) / line.xHeight));
const lettersOf = (rows: Placed[]): number => median(rows.map((line) => line.letters));

/** Whether rows are a column of text: long and even lines, or very many shorter ones, as in verse or an index. */
function isColumn(rows: Placed[], fewest: number): boolean {
  if (rows.length < fewest || pitchOf(rows) > (rows.length >= 12 ? LOOSE : TIGHT)) return false;
  const widths = rows.map((line) => line.right - line.left);
  const measure = quantile(widths, 0.8);
  const isEven = widths.filter((width) => width > 0.8 * measure).length >= 0.55 * rows.length;
  return lettersOf(rows) >= (rows.length >= 25 ? 8 : rows.length >= 12 ? 14 : isEven ? 18 : Number.POSITIVE_INFINITY);
}

/** The share of `rows` that stand level with one of `others`, in type of its size. */
function shareInStep(rows: Placed[], others: Placed[]): number {
  let at = 0;
  const inStep = rows.filter(({ level, xHeight }) => {
    while (at + 1 < others.length && Math.abs(others[at + 1].level - level) <= Math.abs(others[at].level - level)) at++;
    return Math.abs(others[at].level - level) < 0.3 * xHeight && Math.abs(Math.log(others[at].xHeight / xHeight)) < 0.2;
  });
  return inStep.length / rows.length;
}

/** Judges the lines on the two sides of a gutter, each given by level, with `rules` horizontal rules among them. */
export function judgeSides(
  leftLines: Placed[],
  rightLines: Placed[],
  rules: number,
  lean: number,
  xHeight: number,
): Sides {
  const left = facing(leftLines, (line) => line.right);
  const right = facing(rightLines, (line) => -line.left);
  if (left.length === 0 || right.length === 0) return "rows";
  if (overlap(left[0].level, left[left.length - 1].level, right[0].level, right[right.length - 1].level) < 0)
    return "rows";
  const [few, many] = left.length < right.length ? [left, right] : [right, left];

  const starts = right.map((line) => line.left - lean * line.y);
  const ends = left.map((line) => line.right - lean * line.y);
  const isWide = quantile(starts, 0.2) - quantile(ends, 0.8) > SPREAD_GAP * xHeight;
  if (isWide && isColumn(many, 12) && lettersOf(many) >= 25 && lettersOf(few) >= 10 && few.length >= 3) return "pages";
  // Forms and tables have a rule for every few rows.
  if (rules >= 4 && rules > 0.3 * many.length) return "rows";
  // The last column of an article may be short.
  if (isColumn(left, 3) && isColumn(right, left.length >= 8 ? 2 : 3)) return "columns";

  // Cells of one row share a baseline; separate texts do so only by chance.
  if (shareInStep(few, many) > 0.5 || lettersOf(few) < 8) return "rows";
  if (isColumn(many, 6) && few.length < 0.6 * many.length) return few === left ? "aside" : "columns";
  return few.length >= 3 && lettersOf(many) >= 10 && Math.max(pitchOf(left), pitchOf(right)) < TIGHT
    ? "columns"
    : "rows";
}

/**
 * Parts the lines of a landscape sheet, given by level, at a wide blank near its middle, unless rows run across that.
 * Facing pages need not hold running text: they may be forms, or a title page and a frontispiece.
 */
export function splitAtSpine<T extends Placed>(lines: T[], width: number, height: number, xHeight: number): T[][] {
  if (width < 1.1 * height) return [lines];
  const left = lines.filter((line) => line.left + line.right < width);
  const right = lines.filter((line) => line.left + line.right >= width);
  if (Math.min(left.length, right.length) < 4) return [lines];
  const end = left.reduce((x, line) => Math.max(x, line.right), 0);
  const start = right.reduce((x, line) => Math.min(x, line.left), width);
  const [few, many] = left.length < right.length ? [left, right] : [right, left];
  return start - end > (SPREAD_GAP / 2) * xHeight && shareInStep(few, many) <= 0.5 ? [left, right] : [lines];
}
