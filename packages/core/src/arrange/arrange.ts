/** The arranging stage: lines that were read in, typed blocks in reading order out. It sees no pixels. */
import type { ReadLine } from "../recognise/read-line.ts";
import { enclose, type Rect } from "../regions/boxes.ts";
import type { Block, Cell, Point } from "../result.ts";
import { partOf } from "./cutting.ts";
import { allPieces, findRows, findZones, typedInOrder } from "./find-zones.ts";
import { heightOf, holdsCentre, sharedX, sharedY, widthOf } from "./frame.ts";
import { layoutModel } from "./model.ts";
import { outlineOf } from "./outline.ts";
import { type PageLayout, turnedLayout } from "./page-layout.ts";
import { type Sheet, sheetOf } from "./pieces.ts";
import { gridOf } from "./tables/grid.ts";
import type { WordRef } from "./tables/spans.ts";
import { LevelIndex } from "./visibility.ts";
import type { Zone } from "./zones.ts";

export type ArrangedCell = Pick<Cell, "row" | "column" | "rowSpan" | "columnSpan" | "text" | "id"> & {
  outline: Point[];
};

/** Outlines are in the pixels of the lines. */
export interface ArrangedBlock extends Pick<Block, "type" | "id" | "supplied"> {
  outline: Point[];
  /** The lines of the result, each as its pieces. */
  rows: ReadLine[][];
  cells?: ArrangedCell[];
  /** For each row, the id that a supplied layout gave its line. */
  lineIds?: (string | undefined)[];
  /** It is the edge of the facing page. */
  isSliver?: boolean;
}

/** In x-heights: shorter rules are not reported. */
const SHORTEST_SEPARATOR = 8;

/** Words as lines, with those that follow one another in one line left together. */
export function linesOf(words: WordRef[], lines: ReadLine[]): ReadLine[] {
  const parts: ReadLine[] = [];
  for (let from = 0, to = 1; from < words.length; to++) {
    const last = words[to - 1];
    if (words[to]?.line === last.line && words[to].word === last.word + 1) continue;
    parts.push(partOf(lines[last.line], words[from].word, last.word + 1));
    from = to;
  }
  return parts;
}

export function textRows({ rows }: Zone, lines: ReadLine[]): ReadLine[][] {
  return rows.map(({ pieces }) => {
    const words = pieces.flatMap(({ line, from, to }) =>
      Array.from({ length: to - from }, (_, i) => ({ line, word: from + i })),
    );
    return linesOf(words, lines);
  });
}

/** A table with its grid, or a paragraph if its words make only one column. */
export function tableOf(zone: Zone, lines: ReadLine[], sheet: Sheet): ArrangedBlock {
  const { area = zone, cells = [] } = gridOf(zone, lines, sheet) ?? {};
  if (cells.every((cell) => cell.column === 0))
    return { type: "paragraph", outline: outlineOf(zone, sheet.frame), rows: textRows(zone, lines) };
  const rows: ReadLine[][] = [];
  const arranged = cells.map(({ row, column, rowSpan, columnSpan, spans, ...box }) => {
    const parts = linesOf(
      spans.flatMap((span) => span.words),
      lines,
    );
    rows[row] = [...(rows[row] ?? []), ...parts];
    const text = parts.map((part) => (part.initial?.text ?? "") + part.text).join(" ");
    return { row, column, rowSpan, columnSpan, text, outline: sheet.frame.corners(box) };
  });
  return {
    type: "table",
    outline: sheet.frame.corners(area),
    rows: rows.filter((row) => row.length > 0),
    cells: arranged,
  };
}

/** The rules that are neither part of a table nor a line to write on. */
function separators(zones: Zone[], { rules, frame, size }: Sheet): ArrangedBlock[] {
  const text = enclose(zones);
  const index = new LevelIndex(zones, 16 * size);
  const isFree = (rule: Rect): boolean => {
    const isOwned = (zone: Zone): boolean => {
      const isNear = Math.min(sharedX(zone, rule), sharedY(zone, rule)) > -3 * size;
      const fits = Math.max(widthOf(rule) / widthOf(zone), heightOf(rule) / heightOf(zone)) < 1.6;
      return holdsCentre(zone, rule) || (zone.type === "table" && isNear && fits);
    };
    // Farther from the text are the edges of the paper.
    const isAmongText = Math.min(sharedX(text, rule), sharedY(text, rule)) > -5 * size;
    const isLong = Math.max(widthOf(rule), heightOf(rule)) > SHORTEST_SEPARATOR * size;
    return isAmongText && isLong && !index.within(rule.top - 3 * size, rule.bottom + 3 * size).some(isOwned);
  };
  return [...rules.horizontal, ...rules.vertical]
    .filter(isFree)
    .map((rule) => ({ type: "separator", outline: frame.corners(rule), rows: [] }));
}

function arrangeUpright(lines: ReadLine[], layout: PageLayout): ArrangedBlock[] {
  const sheet = sheetOf(lines, layout);
  const rows = findRows(allPieces(lines, layout, sheet), sheet, layoutModel);
  const zones = typedInOrder(findZones(rows, sheet, layoutModel), sheet, layoutModel);
  const blocks = zones.map((zone): ArrangedBlock => {
    if (zone.type === "table") return tableOf(zone, lines, sheet);
    const isSliver = zone.type === "sliver";
    return {
      type: zone.type === "sliver" ? "paragraph" : zone.type,
      isSliver,
      outline: outlineOf(zone, sheet.frame),
      rows: textRows(zone, lines),
    };
  });
  return zones.length > 0 && lines.length > 0 ? [...blocks, ...separators(zones, sheet)] : blocks;
}

/**
 * Groups lines into typed blocks, in reading order. Sideways and inverted text follows the upright, and separators
 * come last.
 */
export function arrangeAll(lines: ReadLine[], layout: PageLayout): ArrangedBlock[] {
  const blocks = ([0, 90, 180, 270] as const).flatMap((turn) => {
    const own = lines.filter((line) => line.turn === turn);
    if (turn === 0) return arrangeUpright(own, layout);
    return own.length > 0 ? arrangeUpright(own, turnedLayout(layout, turn)).filter(({ rows }) => rows.length > 0) : [];
  });
  return [...blocks.filter(({ type }) => type !== "separator"), ...blocks.filter(({ type }) => type === "separator")];
}

/** The same without the slivers of a facing page, which the audit then reports as unread. */
export function arrange(lines: ReadLine[], layout: PageLayout): ArrangedBlock[] {
  return arrangeAll(lines, layout).filter((block) => !block.isSliver);
}
