/** Joins pieces from left to right into rows: the lines of a text, a form or a table. */
import { median } from "../numeric/statistics.ts";
import { enclose, type Rect } from "../regions/boxes.ts";
import type { Gap } from "./gaps.ts";
import type { LayoutModel } from "./model.ts";
import type { Piece } from "./pieces.ts";
import { shapeOf, type TextShape } from "./text-shape.ts";

export interface Row extends Rect {
  pieces: Piece[];
  size: number;
  shape: TextShape;
  /** How many of its gaps lie between the cells of a table. */
  cellGaps: number;
  /** How many are too wide for spaces, as between the fields of a form. */
  tabs: number;
  /** The rows beside it that surely belong to another text. */
  strangers: Row[];
}

/** What a gap lies between: two texts, surely or probably; two parts of one line; or two cells. */
export type Link = "apart" | "doubtful" | "line" | "cells";

/** Log odds. */
const SURELY_APART = -2;

/** The weight of a channel's mean log odds beside a gap's own, once it has this many gaps. */
const CHANNEL_WEIGHT = 0.65;
const FULL_CHANNEL = 3;
/** In x-heights. */
const TAB = 4;

/** A channel parts columns or cells all along its length, so each gap is drawn towards the verdict of the others. */
function smoothed(gaps: Gap[], scores: number[]): number[] {
  const scoreAfter = new Map(gaps.map((gap, i) => [gap.left, scores[i]]));
  return gaps.map(({ channel }, i) => {
    if (channel.length === 0) return scores[i];
    const mean = channel.reduce((total, left) => total + (scoreAfter.get(left) ?? 0), 0) / channel.length;
    return scores[i] + CHANNEL_WEIGHT * Math.min(1, channel.length / FULL_CHANNEL) * (mean - scores[i]);
  });
}

export function judgeGaps(gaps: Gap[], model: LayoutModel): Link[] {
  const values = gaps.map((gap) => Object.values(gap.features));
  const scores = (decision: string): number[] =>
    smoothed(
      gaps,
      values.map((row) => model(decision).score(row)),
    );
  // Facing pages keep margins, so large type that nearly meets at the spine is one title.
  const isBanner = ({ spine, size, gap, offset, sizeRatio }: Gap["features"]): boolean =>
    spine > 1 && size > 2 && gap < 3 && offset < 0.3 && sizeRatio < 0.2;
  const joined = scores("joined").map((score, i) => (isBanner(gaps[i].features) ? 1 : score));
  const cells = joined.some((score) => score > 0) ? scores("cells") : [];
  return gaps.map((_, i) =>
    joined[i] < SURELY_APART ? "apart" : joined[i] <= 0 ? "doubtful" : cells[i] > 0 ? "cells" : "line",
  );
}

export function rowOf(pieces: Piece[], cellGaps: number): Row {
  const [first] = pieces;
  if (pieces.length === 1) {
    const { left, top, right, bottom, size, shape } = first;
    return { left, top, right, bottom, pieces, size, shape, cellGaps, tabs: 0, strangers: [] };
  }
  const weighed = pieces.flatMap((piece) => new Array<Piece>(1 + (piece.shape.length >> 2)).fill(piece));
  const size = median(weighed.map((piece) => piece.size));
  const bottom = median(weighed.map((piece) => piece.bottom));
  const { left, right } = enclose(pieces);
  const tabs = pieces.filter((piece, i) => i > 0 && piece.left - pieces[i - 1].right > TAB * size).length;
  const text = pieces
    .map((piece) => piece.text)
    .join(" ")
    .trim();
  return { left, top: bottom - size, right, bottom, pieces, size, shape: shapeOf(text), cellGaps, tabs, strangers: [] };
}

/** Unread ink stays only in the rows of tables. */
export function joinRows(pieces: Piece[], gaps: Gap[], links: Link[]): Row[] {
  const after = new Map<number, [next: number, link: Link]>();
  for (const [i, gap] of gaps.entries())
    if (links[i] === "line" || links[i] === "cells") after.set(gap.left, [gap.right, links[i]]);
  const follows = new Set([...after.values()].map(([next]) => next));
  const rows: Row[] = [];
  for (const start of pieces.keys()) {
    if (follows.has(start)) continue;
    const chain = [pieces[start]];
    let cellGaps = 0;
    for (let step = after.get(start); step; step = after.get(step[0])) {
      chain.push(pieces[step[0]]);
      cellGaps += Number(step[1] === "cells");
    }
    const read = chain.filter((piece) => piece.line >= 0);
    if (read.length > 0) rows.push(rowOf(cellGaps > 0 ? chain : read, cellGaps));
  }
  const rowWith = new Map(rows.flatMap((row) => row.pieces.map((piece) => [piece, row])));
  for (const [i, { left, right }] of gaps.entries()) {
    const [a, b] = [rowWith.get(pieces[left]), rowWith.get(pieces[right])];
    if (links[i] !== "apart" || !a || !b) continue;
    a.strangers.push(b);
    b.strangers.push(a);
  }
  return rows;
}
