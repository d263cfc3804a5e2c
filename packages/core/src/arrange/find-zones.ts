import type { Rect } from "../regions/boxes.ts";
import { withTypes } from "./block-types.ts";
import { isFloat, withFloats } from "./floats.ts";
import { middleX } from "./frame.ts";
import { findGaps } from "./gaps.ts";
import type { LayoutModel } from "./model.ts";
import { inReadingOrder } from "./order.ts";
import type { PageLayout } from "./page-layout.ts";
import { type BoxLine, type Piece, piecesOf, type Sheet } from "./pieces.ts";
import { joinRows, judgeGaps, type Row } from "./rows.ts";
import { findStacks } from "./stacks.ts";
import { mayBeTable, tableFeatures } from "./tables/evidence.ts";
import { unreadPieces } from "./unread-ink.ts";
import { groupRows, type Zone } from "./zones.ts";

export function allPieces(lines: BoxLine[], layout: PageLayout, sheet: Sheet): Piece[] {
  const read = piecesOf(lines, sheet);
  return [...read, ...unreadPieces(read, layout, sheet)];
}

export function findRows(pieces: Piece[], sheet: Sheet, model: LayoutModel): Row[] {
  const gaps = findGaps(pieces, sheet);
  return joinRows(pieces, gaps, judgeGaps(gaps, model));
}

export function untypedZones(rows: Row[], sheet: Sheet, model: LayoutModel): Zone[] {
  const stacks = findStacks(rows, sheet);
  const scores = stacks.map((stack) => model("stacked").score(Object.values(stack.features)));
  return groupRows(rows, stacks, scores, sheet.size);
}

/** Blocks, of which only the tables have their type. */
export function findZones(rows: Row[], sheet: Sheet, model: LayoutModel): Zone[] {
  const isTable = (zone: Zone): boolean =>
    mayBeTable(zone) && model("table").score(Object.values(tableFeatures(zone, sheet))) > 0;
  return untypedZones(rows, sheet, model).map((zone) => (isTable(zone) ? { ...zone, type: "table" } : zone));
}

/** In x-heights: the least blank between facing pages. */
const SPINE = 7;

/** The blocks and pictures of each page. A landscape sheet holds two if a wide blank runs down near its middle. */
function facingPages(zones: Zone[], { width, height, size, pictures }: Sheet): [Zone[], Rect[]][] {
  const isLeft = (box: Rect): boolean => middleX(box) < width / 2;
  const end = zones.reduce((x, zone) => (isLeft(zone) ? Math.max(x, zone.right) : x), 0);
  const start = zones.reduce((x, zone) => (isLeft(zone) ? x : Math.min(x, zone.left)), width);
  const sides = [true, false].map((side): [Zone[], Rect[]] => [
    zones.filter((zone) => isLeft(zone) === side),
    pictures.filter((box) => isLeft(box) === side),
  ]);
  const areFull = sides.every(([own]) => own.flatMap((zone) => zone.rows).length >= 4);
  return width > 1.1 * height && areFull && start - end > SPINE * size ? sides : [[zones, pictures]];
}

/** Types the blocks, and puts them in reading order with the page's pictures. Slivers come last. */
export function typedInOrder(zones: Zone[], sheet: Sheet, model: LayoutModel): Zone[] {
  const typed = withTypes(zones, sheet, model);
  const slivers = typed.filter((zone) => zone.type === "sliver");
  const ordered = facingPages(
    typed.filter((zone) => zone.type !== "sliver"),
    sheet,
  ).flatMap(([own, pictures]) => {
    const flow = inReadingOrder(
      own.filter((zone) => !isFloat(zone)),
      sheet,
      model,
    );
    return withFloats(flow, own.filter(isFloat), { ...sheet, pictures });
  });
  return [...ordered, ...slivers];
}
