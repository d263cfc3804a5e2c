/** A table's heading: which lines it holds, and which columns each of its cells spans. */
import { enclose, type Rect } from "../../regions/boxes.ts";
import { middleX, middleY, sharedX, widthOf } from "../frame.ts";
import type { Entry, Placed } from "./rows.ts";
import { isFigure, levelOf, type Span } from "./spans.ts";

const MOST_LINES = 7;

export interface Ruling {
  edges: number[];
  across: Rect[];
  down: Rect[];
  size: number;
}

/** How many printed lines the heading has, and how many of those come before the line that names the most columns. */
export function headingLength(
  lines: Span[][],
  across: Rect[],
  area: Rect,
  size: number,
): { length: number; spanning: number } {
  const levels = lines.map(levelOf);
  const wide = across.filter((rule) => sharedX(rule, area) > 0.85 * widthOf(area)).map(middleY);
  const ruled = levels.flatMap((level, i) => (i > 0 && wide.some((y) => y > levels[i - 1] && y < level) ? [i] : []));
  const stubEnd = Math.min(...lines.filter((line) => line.length > 1).map((line) => line[0].right));
  const isOver = (line: Span[], next: Span[]): boolean =>
    line.length < next.length - Number(next[0].left < stubEnd && line[0].left > stubEnd);
  let upper = 0;
  while (
    upper < 2 &&
    upper + 2 < lines.length &&
    lines[upper][0].left > stubEnd &&
    isOver(lines[upper], lines[upper + 1])
  )
    upper++;

  const [end] = ruled.filter((i) => i > upper);
  const rowsOfFigures = lines
    .slice(0, end)
    .filter((line) => line.filter((span) => isFigure(span.text)).length >= 0.4 * line.length);
  let length = upper > 0 ? upper + 1 : 0;
  if (end <= MOST_LINES && rowsOfFigures.length <= 1 && end < lines.length) length = end;
  // Without a rule, the names of the columns go on for as long as lines begin in small letters.
  else
    while (length > 0 && length + 1 < lines.length && lines[length].every(({ text }) => /^\p{Ll}{2}/u.test(text)))
      length++;
  const counts = lines.slice(0, length).map((line) => line.length);
  const isLow = (i: number): boolean => levels[i] > levels[0] + size;
  const fullest = counts.indexOf(Math.max(...counts));
  return { length, spanning: Math.max(upper, fullest > 0 && isLow(fullest) ? fullest : 0) };
}

/** Widens the entries of a line above the columns' names to the columns that they stand over. */
function widened(line: Entry[], { edges, across, down, size }: Ruling): Entry[] {
  const columns = edges.slice(1).map((right, c) => ({ c, middle: (edges[c] + right) / 2 }));
  const boxes = line.map((entry) => enclose(entry.spans));
  return line.map((entry, e) => {
    const box = boxes[e];
    const between = (from: number, to: number): number[] =>
      columns.filter(({ middle }) => middle > from && middle < to).map(({ c }) => c);
    const walls = down.filter((rule) => rule.top < middleY(box) && rule.bottom > middleY(box)).map(middleX);
    const under = across.find(
      (rule) => middleY(rule) > box.bottom && rule.top - box.bottom < 2.5 * size && sharedX(rule, box) > 0,
    );
    const neighbour = (other: Rect | undefined, otherwise: number): number =>
      other ? (middleX(other) + middleX(box)) / 2 : otherwise;
    let own = between(neighbour(boxes[e - 1], edges[0]), neighbour(boxes[e + 1], edges[edges.length - 1]));
    if (down.length > 0) {
      own = between(
        Math.max(edges[0], ...walls.filter((x) => x < middleX(box))),
        Math.min(edges[edges.length - 1], ...walls.filter((x) => x > middleX(box))),
      );
    } else if (
      under &&
      under.left > edges[1] - 2 * size &&
      boxes.every((other) => other === box || sharedX(under, other) <= 0)
    ) {
      own = between(under.left - size, under.right + size);
    } else {
      const miss = (list: number[]): number =>
        Math.abs((edges[list[0]] + edges[list[list.length - 1] + 1]) / 2 - middleX(box));
      if (entry.first > 0) own = own.filter((c) => c > 0);
      while (own.length > 1) {
        const shorter = [own.slice(1), own.slice(0, -1)].sort((a, b) => miss(a) - miss(b))[0];
        if (miss(shorter) > 0.6 * miss(own)) break;
        own = shorter;
      }
    }
    const isFree = (c: number): boolean => line.every((other) => other === entry || c < other.first || c > other.last);
    own = own.filter(isFree);
    return own.length > 0 ? { ...entry, first: own[0], last: own[own.length - 1] } : entry;
  });
}

/** Stacks the entries of the heading's lines into cells. One that stands alone beside several tiers spans them. */
export function headingCells(lines: Entry[][], spanning: number, ruling: Ruling): Placed[] {
  const cells: Placed[] = [];
  const shares = (cell: Placed, first: number, last: number): boolean =>
    cell.column <= last && cell.column + cell.columnSpan > first;
  for (const [l, line] of lines.entries()) {
    let free = 0;
    for (const entry of l < spanning ? widened(line, ruling) : line) {
      const first = Math.max(entry.first, Math.min(free, entry.last));
      const { last, spans } = entry;
      free = last + 1;
      const over = cells.filter((cell) => shares(cell, first, last));
      const above = over.at(-1);
      const between = above && { ...enclose(spans), top: enclose(above.spans).bottom, bottom: spans[0].top };
      const isParted =
        between &&
        ruling.across.some(
          (rule) => sharedX(rule, between) > 0 && middleY(rule) > between.top && middleY(rule) < between.bottom,
        );
      if (above?.column === first && above.columnSpan === last - first + 1 && !isParted) above.spans.push(...spans);
      else
        cells.push({
          row: Math.max(-1, ...over.map((cell) => cell.row)) + 1,
          column: first,
          rowSpan: 1,
          columnSpan: last - first + 1,
          spans: [...spans],
        });
    }
  }
  const depth = Math.max(0, ...cells.map((cell) => cell.row + 1));
  const lowest = cells.filter((cell) => cell.row === depth - 1).map((cell) => cell.spans[0].bottom);
  for (const cell of cells) {
    const hasBelow = cells.some(
      (other) => other.row > cell.row && shares(other, cell.column, cell.column + cell.columnSpan - 1),
    );
    if (hasBelow) continue;
    if (lowest.some((level) => level - cell.spans[0].bottom < 0.5 * ruling.size)) cell.row = depth - 1;
    else cell.rowSpan = depth - cell.row;
  }
  return cells;
}
