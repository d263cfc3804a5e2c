/** Lays a grid of cells over the words of a table. */
import { median } from "../../numeric/statistics.ts";
import { enclose, type Rect } from "../../regions/boxes.ts";
import { middleX, middleY, widthOf } from "../frame.ts";
import type { BoxLine, Sheet } from "../pieces.ts";
import type { Zone } from "../zones.ts";
import { tableArea } from "./area.ts";
import { findColumns } from "./columns.ts";
import { headingCells, headingLength } from "./heading.ts";
import { type Entry, type Placed, rowsOf } from "./rows.ts";
import { levelOf, type Span, spansOf } from "./spans.ts";

/** Its box is in the level frame. */
export type GridCell = Placed & Rect;

export interface TableGrid {
  area: Rect;
  /** Row by row, with the empty ones. */
  cells: GridCell[];
}

/** Gives each span its columns. Spans of one line that meet in a column share a cell. */
function entriesOf(line: Span[], edges: number[], size: number): Entry[] {
  const columnAt = (x: number): number =>
    Math.max(
      0,
      edges.findLastIndex((edge, i) => i < edges.length - 1 && edge <= x),
    );
  const entries: Entry[] = [];
  for (const [i, span] of line.entries()) {
    const inset = Math.min(1.5 * size, widthOf(span) / 2);
    const before = entries.at(-1);
    const first = Math.max(columnAt(span.left + inset), Math.min(columnAt(middleX(span)), (before?.last ?? -1) + 1));
    // A long label may run on into the blank of the next column.
    const limit = line[i + 1] ? columnAt(middleX(line[i + 1])) - 1 : edges.length;
    const last = Math.max(first, Math.min(limit, columnAt(span.right - inset)));
    if (before && first <= before.last)
      Object.assign(before, { last: Math.max(last, before.last), spans: [...before.spans, span] });
    else entries.push({ first, last, spans: [span] });
  }
  return entries;
}

/** The cells of one row. Entries that share a column share a cell. */
function cellsOf(lines: Entry[][], row: number): Placed[] {
  const cells: Placed[] = [];
  for (const { first, last, spans } of lines.flat().sort((a, b) => a.first - b.first)) {
    const cell = cells.at(-1);
    if (!cell || first >= cell.column + cell.columnSpan) {
      cells.push({ row, column: first, rowSpan: 1, columnSpan: last - first + 1, spans: [...spans] });
      continue;
    }
    cell.columnSpan = Math.max(cell.columnSpan, last - cell.column + 1);
    cell.spans.push(...spans);
  }
  const order = new Map(lines.flatMap((line) => line.flatMap((entry) => entry.spans)).map((span, i) => [span, i]));
  for (const cell of cells) cell.spans.sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
  return cells;
}

/** The edges between rows: on a rule where there is one, and otherwise halfway. */
function rowEdges(cells: Placed[], rows: number, area: Rect, across: Rect[], size: number): number[] {
  const spans = Array.from({ length: rows }, (): Span[] => []);
  for (const cell of cells) if (cell.rowSpan === 1) spans[cell.row].push(...cell.spans);
  const edges = [area.top];
  for (let row = 1; row < rows; row++) {
    const top = spans[row].length > 0 ? enclose(spans[row]).top : area.bottom;
    const bottom = spans[row - 1].length > 0 ? enclose(spans[row - 1]).bottom : edges[row - 1];
    const rule = across.find((one) => middleY(one) > bottom && middleY(one) < top);
    // Ascenders reach farther above the small letters than descenders do below.
    edges.push(Math.max(edges[row - 1], rule ? middleY(rule) : (bottom + top) / 2 - 0.1 * size));
  }
  return [...edges, area.bottom];
}

/** There is none when the table holds nothing but dots. */
export function gridOf(zone: Zone, lines: BoxLine[], sheet: Sheet): TableGrid | undefined {
  const pieces = zone.rows.flatMap((row) => row.pieces);
  const size = median(pieces.filter((piece) => piece.line >= 0).map((piece) => piece.size));
  const { area, across, down } = tableArea(zone, size, sheet);
  const all = spansOf(pieces, lines, size, sheet);
  if (all.length === 0) return undefined;
  const { length, spanning } = headingLength(all, across, area, size);
  const bodyLevel = (levelOf(all[Math.min(length, all.length - 1)]) + area.bottom) / 2;
  const walls = down
    .filter((rule) => rule.bottom > bodyLevel - size)
    .map(middleX)
    .sort((a, b) => a - b);
  const found = findColumns(all.slice(spanning), walls, area, size);
  const { edges } = found;
  const entries = [...all.slice(0, spanning), ...found.lines].map((line) => entriesOf(line, edges, size));

  const heading = headingCells(entries.slice(0, length), spanning, { edges, across, down, size });
  const depth = Math.max(0, ...heading.map((cell) => cell.row + cell.rowSpan));
  const body = rowsOf(entries.slice(length), across, area, size);
  const placed = [...heading, ...body.flatMap((row, r) => cellsOf(row, depth + r))];
  const [rows, columns] = [depth + body.length, edges.length - 1];
  const taken = new Uint8Array(rows * columns);
  for (const { row, column, rowSpan, columnSpan } of placed) {
    for (let r = row; r < row + rowSpan; r++) taken.fill(1, r * columns + column, r * columns + column + columnSpan);
  }
  for (const [at, isTaken] of taken.entries()) {
    if (!isTaken)
      placed.push({ row: Math.floor(at / columns), column: at % columns, rowSpan: 1, columnSpan: 1, spans: [] });
  }
  const levels = rowEdges(placed, rows, area, across, size);
  const cells = placed.map((cell) => {
    const { row, column, rowSpan, columnSpan } = cell;
    return {
      ...cell,
      left: edges[column],
      right: edges[column + columnSpan],
      top: levels[row],
      bottom: levels[row + rowSpan],
    };
  });
  return { area, cells: cells.sort((a, b) => a.row - b.row || a.column - b.column) };
}
