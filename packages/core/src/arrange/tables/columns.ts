/** Finds a table's columns from the channels that run down between its spans. */
import type { Rect } from "../../regions/boxes.ts";
import { middleX } from "../frame.ts";
import { joinSpans, type Span } from "./spans.ts";

interface Column {
  left: number;
  right: number;
  /** The printed lines that have a span in it. */
  lines: Set<number>;
  hasOnlyDittos: boolean;
}

/** In x-heights: the narrowest ruled column that may be empty. */
const NARROWEST = 2;

/**
 * Closes the gaps that more lines bridge than share, which are only wide spaces, and finds the spans that bridge the
 * other gaps, which run over several columns.
 */
function settled(lines: Span[][], walls: number[], size: number): { lines: Span[][]; bridging: Set<Span> } {
  const all = lines.flat();
  const origin = all.reduce((least, span) => Math.min(least, span.left), Number.POSITIVE_INFINITY);
  const cell = (x: number): number => Math.round(((x - origin) * 4) / size);
  const length = all.reduce((most, span) => Math.max(most, cell(span.right)), 0) + 2;
  const [covered, open, edges] = [0, 1, 2].map(() => new Int32Array(length));
  for (const line of lines) {
    for (const [i, { left, right }] of line.entries()) {
      for (let at = cell(left); at <= cell(right); at++) covered[at]++;
      for (let at = i > 0 ? cell(line[i - 1].right) + 1 : length; at < cell(left); at++) open[at]++;
    }
  }
  const closed = lines.map((line) => {
    const spans = [line[0]];
    for (const [i, span] of line.slice(1).entries()) {
      let barest = Math.min(length - 1, cell(line[i].right) + 1);
      for (let at = barest; at < cell(span.left); at++) if (covered[at] < covered[barest]) barest = at;
      const isWalled = walls.some((x) => x > line[i].right - size && x < span.left + size);
      const isEdge = isWalled || covered[barest] < open[barest];
      if (isEdge) edges[barest] = 1;
      spans.push(isEdge ? span : joinSpans(spans.pop() ?? span, span));
    }
    return spans;
  });
  const bridging = closed
    .flat()
    .filter(({ left, right }) => edges.subarray(cell(left) + 2, Math.max(0, cell(right) - 1)).includes(1));
  return { lines: closed, bridging: new Set(bridging) };
}

/**
 * The edges of the columns, and the lines without the gaps that are no edges.
 * @param walls The x of each vertical rule, from the left.
 */
export function findColumns(
  given: Span[][],
  walls: number[],
  area: Rect,
  size: number,
): { edges: number[]; lines: Span[][] } {
  const { lines, bridging } = settled(given, walls, size);
  const spans = lines.flatMap((line, l) => line.filter((span) => !bridging.has(span)).map((span) => ({ ...span, l })));
  const wallsIn = (from: number, to: number): number[] => walls.filter((x) => x > from && x < to);
  const stacks: Column[] = [];
  for (const span of spans.sort((a, b) => a.left - b.left)) {
    const last = stacks.at(-1);
    const isDitto = /^["“”„]$/.test(span.text);
    const isWalled = last && wallsIn(last.right - size, middleX(span)).some((x) => x > (last.left + last.right) / 2);
    if (!last || span.left > last.right || isWalled)
      stacks.push({ left: span.left, right: span.right, lines: new Set([span.l]), hasOnlyDittos: isDitto });
    else
      Object.assign(last, {
        right: Math.max(last.right, span.right),
        lines: last.lines.add(span.l),
        hasOnlyDittos: last.hasOnlyDittos && isDitto,
      });
  }

  // A heading or a mark that is set apart from its column's figures makes a stack that shares no line with theirs.
  const columns: Column[] = [];
  for (const [i, stack] of stacks.entries()) {
    const mayJoin = (a: Column | undefined, b: Column | undefined): boolean =>
      !!a &&
      !!b &&
      wallsIn(a.right - size, b.left + size).length === 0 &&
      ![...a.lines].some((l) => b.lines.has(l)) &&
      (walls.length >= 2 ||
        b.hasOnlyDittos ||
        a.lines.size === 1 ||
        b.lines.size === 1 ||
        b.left - a.right < 1.2 * size);
    const [last, next] = [columns.at(-1), stacks.at(i + 1)];
    const prefersNext =
      last &&
      next &&
      stack.lines.size === 1 &&
      mayJoin(stack, next) &&
      next.left - stack.right < stack.left - last.right;
    if (last && mayJoin(last, stack) && !prefersNext)
      Object.assign(last, { right: stack.right, lines: new Set([...last.lines, ...stack.lines]) });
    else columns.push(stack);
  }

  const edges = [area.left];
  const add = (x: number): void => {
    if (x - edges[edges.length - 1] > NARROWEST * size && area.right - x > size) edges.push(x);
  };
  for (const [i, column] of columns.entries()) {
    const between = wallsIn(i > 0 ? columns[i - 1].right - size : area.left, column.left + size / 2);
    if (i > 0) edges.push(between[0] ?? (columns[i - 1].right + column.left) / 2);
    between.forEach(add);
  }
  wallsIn(columns.at(-1)?.right ?? area.right, area.right).forEach(add);
  return { edges: [...edges, area.right], lines };
}
