/** Sets a table, in type or as bare boxes. */
import type { Random } from "../../numeric/random.ts";
import { sum } from "../../numeric/statistics.ts";
import type { Rect } from "../../regions/boxes.ts";
import type { TableCell, TableContent } from "./table-content.ts";

/** What a table is drawn with. Lengths are pixels. */
export interface Pen {
  xHeight: number;
  width(text: string): number;
  text(text: string, left: number, baseline: number): void;
  /** A row of dots that leads the eye. */
  leader(left: number, right: number, baseline: number): void;
  rule(box: Rect): void;
  shade(box: Rect): void;
}

export interface TableStyle {
  ruling: "none" | "grid" | "heading" | "columns" | "rows";
  shaded: boolean;
  leaders: boolean;
  figures: "right" | "centre";
  /** In x-heights: between columns, from baseline to baseline in a cell, and what a row adds to that. */
  gap: number;
  leading: number;
  padding: number;
  /** In x-heights: the spare room between the words and the figures. */
  slack: number;
}

export function inventStyle(random: Random): TableStyle {
  const ruling = random.pick(["none", "none", "grid", "grid", "heading", "columns", "rows"] as const);
  const hasRowRules = ruling === "grid" || ruling === "rows";
  const shaded = random.chance(0.15);
  return {
    ruling,
    shaded,
    leaders: !hasRowRules && random.chance(0.2),
    figures: random.chance(0.8) ? "right" : "centre",
    gap: random.pick([2.8, 4, 6, 9]) * random.between(1, 1.3),
    slack: random.pick([0, 0, 0, 8, 25]),
    leading: random.between(2.4, 3),
    padding: hasRowRules || shaded ? random.between(0.6, 1.8) : random.between(0, 1),
  };
}

function columnWidths({ cells, isText }: TableContent, gap: number, pen: Pen): number[] {
  const widths = isText.map(() => 0);
  for (const { column, columnSpan, lines } of cells.toSorted((a, b) => a.columnSpan - b.columnSpan)) {
    const needed = Math.max(0, ...lines.map((line, l) => pen.width(line) + (l > 0 ? pen.xHeight : 0))) + gap;
    const lacking = needed - sum(widths.slice(column, column + columnSpan));
    for (let c = column; lacking > 0 && c < column + columnSpan; c++) widths[c] += lacking / columnSpan;
  }
  return widths;
}

const running = (start: number, lengths: number[]): number[] =>
  [0, ...lengths].map((_, i) => start + sum(lengths.slice(0, i)));

/** The edges of a table's columns and rows, with its top left corner at (left, top). */
export function measureTable(
  content: TableContent,
  style: TableStyle,
  pen: Pen,
  left = 0,
  top = 0,
): { xs: number[]; ys: number[] } {
  const { xHeight } = pen;
  const widths = columnWidths(content, style.gap * xHeight, pen);
  if (style.leaders) widths[0] += 7 * xHeight;
  widths[Math.max(0, content.isText.indexOf(false) - 1)] += style.slack * xHeight;
  const heights = Array.from({ length: content.rows }, (_, row) => {
    const lines = Math.max(1, ...content.cells.filter((cell) => cell.row === row).map((cell) => cell.lines.length));
    const isRuled = style.ruling !== "none" && (row <= content.headingRows || row === content.rows - 1);
    return (lines * style.leading + Math.max(style.padding, isRuled ? 0.8 : 0)) * xHeight;
  });
  return { xs: running(left, widths), ys: running(top, heights) };
}

function drawRules(
  { cells, rows, headingRows }: TableContent,
  { ruling, gap }: TableStyle,
  pen: Pen,
  xs: number[],
  ys: number[],
): void {
  if (ruling === "none") return;
  const thickness = Math.max(1, Math.round(pen.xHeight / 9));
  const across = (y: number, left = xs[0], right = xs[xs.length - 1]): void =>
    pen.rule({ left, right: right + thickness, top: y, bottom: y + thickness });
  const everyRow = ruling === "grid" || ruling === "rows";
  for (const [row, y] of ys.entries()) if (everyRow || row === 0 || row === rows || row === headingRows) across(y);
  for (const { row, column, columnSpan } of cells) {
    const [left, right] = [xs[column], xs[column + columnSpan]];
    const inset = ruling === "heading" ? 0.35 * gap * pen.xHeight : 0;
    if (columnSpan > 1 && !everyRow) across(ys[row + 1], left + inset, right - inset);
    const down = (x: number): void =>
      pen.rule({ left: x, right: x + thickness, top: ys[row], bottom: ys[row + 1] + thickness });
    if (ruling === "grid" || (ruling === "columns" && column > 0)) down(left);
    if (ruling === "grid") down(right);
  }
}

export function setTable(content: TableContent, style: TableStyle, pen: Pen, left: number, top: number): Rect {
  const { xs, ys } = measureTable(content, style, pen, left, top);
  const { xHeight } = pen;
  const inset = (style.gap * xHeight) / 2;
  for (let row = content.headingRows; style.shaded && row < content.rows; row += 2) {
    pen.shade({ left, right: xs[xs.length - 1], top: ys[row], bottom: ys[row + 1] });
  }
  drawRules(content, style, pen, xs, ys);
  const setCell = ({ row, column, columnSpan, lines }: TableCell): void => {
    const [from, to] = [xs[column] + inset, xs[column + columnSpan] - inset];
    const depth = Math.max(...content.cells.filter((cell) => cell.row === row).map((cell) => cell.lines.length));
    const first = (ys[row] + ys[row + 1]) / 2 - ((depth - 1) * style.leading - 1.3) * (xHeight / 2);
    for (const [l, line] of lines.entries()) {
      const slack = to - from - pen.width(line);
      const isCentred = columnSpan > 1 || line === '"' || (!content.isText[column] && style.figures === "centre");
      const hanging = l > 0 && row >= content.headingRows ? xHeight : 0;
      const x = from + (isCentred ? slack / 2 : content.isText[column] ? hanging : slack);
      const baseline = first + l * style.leading * xHeight;
      pen.text(line, x, baseline);
      const leads = style.leaders && column === 0 && row >= content.headingRows && lines.length === 1;
      if (leads) pen.leader(x + pen.width(line) + 0.8 * xHeight, to, baseline);
    }
  };
  content.cells.forEach(setCell);
  return { left, top, right: xs[xs.length - 1], bottom: ys[ys.length - 1] };
}
