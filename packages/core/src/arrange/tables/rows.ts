/** Groups the printed lines of a table's body into rows. */
import { median } from "../../numeric/statistics.ts";
import type { Rect } from "../../regions/boxes.ts";
import { middleY, sharedX, widthOf } from "../frame.ts";
import { isFigure, levelOf, type Span } from "./spans.ts";

/** What one printed line has in a column, or across several. */
export interface Entry {
  first: number;
  last: number;
  spans: Span[];
}

/** A cell's place in the grid, and its words from the top. */
export interface Placed {
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
  spans: Span[];
}

/** In x-heights. Lines closer than this overlap, as when figures are centred beside a label of two lines. */
const OVERLAPPING = 1.7;

export const levelOfEntries = (line: Entry[]): number => levelOf(line.flatMap((entry) => entry.spans));
const textOf = ({ spans }: Entry): string => spans.map((span) => span.text).join(" ");
const hasFigure = (line: Entry[]): boolean => line.some((entry) => isFigure(textOf(entry)));
const startsSmall = (entry: Entry): boolean => /^[(\p{Ll}]/u.test(textOf(entry));

/** Whether an entry reads as the rest of the one above it. */
function goesOn(above: Entry | undefined, entry: Entry, size: number): boolean {
  if (!above || /:$/.test(textOf(above)) || isFigure(textOf(above))) return false;
  const hangs = entry.spans[0].left - above.spans[0].left > 0.6 * size;
  return /[-,&]$/.test(textOf(above)) || (startsSmall(entry) && (hangs || !startsSmall(above)));
}

export function rowsOf(lines: Entry[][], across: Rect[], area: Rect, size: number): Entry[][][] {
  const levels = lines.map(levelOfEntries);
  const wide = across.filter((rule) => sharedX(rule, area) > 0.5 * widthOf(area)).map(middleY);
  const isRuled = levels.map((level, i) => i > 0 && wide.some((y) => y > levels[i - 1] && y < level));
  const usual = median(lines.map((line) => line.length));
  const full = lines.filter((line) => line.length >= usual).length;
  const rulesEveryRow = isRuled.filter(Boolean).length >= Math.max(1, 0.7 * (full - 1));
  const rows: Entry[][][] = [];
  for (const [i, line] of lines.entries()) {
    const row = rows.at(-1) ?? [];
    const above = (entry: Entry): Entry | undefined =>
      row.flat().findLast(({ first, last }) => first <= entry.last && last >= entry.first);
    const clashes = line.some((entry) => {
      const other = above(entry);
      return other && isFigure(textOf(other)) && isFigure(textOf(entry));
    });
    const joins = (): boolean => {
      if (rulesEveryRow || levels[i] - levels[i - 1] < OVERLAPPING * size) return true;
      const carried = line.filter((entry) => goesOn(above(entry), entry, size)).length;
      // The figures stand on a label's first line, or on its last.
      if (!hasFigure(line) && carried > 0 && (line.length < usual || carried === line.length)) return true;
      const isLabel = row.every((earlier) => earlier.length === 1 && !hasFigure(earlier));
      if (isLabel && goesOn(above(line[0]), line[0], size)) return true;
      // Where rows are spaced, a line that keeps close to the one above belongs with it.
      const isClose = i + 1 < lines.length && levels[i] - levels[i - 1] < 0.85 * (levels[i + 1] - levels[i]);
      return !hasFigure(line) && line.length < usual && isClose && line.every(above) && hasFigure(row[0]);
    };
    if (i > 0 && !isRuled[i] && !clashes && joins()) row.push(line);
    else rows.push([line]);
  }
  return rows;
}
