/** Pairs of rows, one over the other, and the evidence on whether they belong to one block. */
import { median } from "../numeric/statistics.ts";
import type { Features } from "./forest.ts";
import { middleX, sharedX, sharedY, widthOf } from "./frame.ts";
import type { Sheet } from "./pieces.ts";
import type { Row } from "./rows.ts";
import { ruleAcross } from "./rules.ts";
import { verticalSight } from "./visibility.ts";

export interface Stack {
  /** Indices of rows. */
  upper: number;
  lower: number;
  features: Features;
}

/** In x-heights: the widest leading within a block. */
const FARTHEST = 11;
const NONE = 50;

/** The share of one row's pieces that stand flush with, or centred on, a piece of the other. */
export function inColumns(a: Row, b: Row): number {
  const near = (p: number, q: number): boolean => Math.abs(p - q) < a.size;
  const aligned = a.pieces.filter((p) =>
    b.pieces.some((q) => near(p.left, q.left) || near(p.right, q.right) || near(middleX(p), middleX(q))),
  );
  return aligned.length / a.pieces.length;
}

/** The share of one row's gaps that a piece of the other runs right across. */
export function bridged(a: Row, b: Row): number {
  let count = 0;
  for (let i = 1; i < a.pieces.length; i++) {
    const [from, to] = [a.pieces[i - 1].right, a.pieces[i].left];
    count += Number(b.pieces.some(({ left, right }) => left < from && right > to));
  }
  return count / Math.max(1, a.pieces.length - 1);
}

export function findStacks(rows: Row[], sheet: Sheet): Stack[] {
  const { before, after } = verticalSight(rows, sheet.size / 2);
  const pitchAbove = rows.map((row, i) => (before[i].length > 0 ? row.bottom - rows[before[i][0]].bottom : 0));
  const usualPitch = median(pitchAbove.filter((pitch) => pitch > 0)) || 1;
  const longest = Math.max(1, median(rows.flatMap((row) => new Array(1 + (row.shape.length >> 3)).fill(widthOf(row)))));
  const abreast = (seen: number[], row: Row): number => seen.filter((k) => sharedY(rows[k], row) > -row.size).length;

  const stackOf = (upper: number, lower: number): Stack => {
    const [a, b] = [rows[upper], rows[lower]];
    const over: Row | undefined = rows[before[upper][0]];
    const under: Row | undefined = rows[after[lower][0]];
    const size = (a.size + b.size) / 2;
    const pitch = b.bottom - a.bottom;
    const between = {
      left: Math.max(a.left, b.left),
      right: Math.min(a.right, b.right),
      top: a.bottom + 0.3 * size,
      bottom: b.top,
    };
    const rule = ruleAcross(sheet.rules, between);
    const [left, right] = [Math.min(a.left, b.left), Math.max(a.right, b.right)];
    const upright = sheet.rules.verticalAt
      .within(a.top, b.bottom)
      .filter((r) => r.left > left + size && r.right < right - size);
    const firstWord = b.pieces[0].text.indexOf(" ") + 1 || b.pieces[0].text.length;
    const measure = Math.max(a.right, b.right, over && a.bottom - over.bottom < 2 * pitch ? over.right : 0);
    const features = {
      pitch: pitch / size,
      prose: sheet.prose,
      labels: sheet.labels,
      ruling: sheet.ruling,
      upperTabs: a.tabs,
      lowerTabs: b.tabs,
      pitchToUsual: pitch / usualPitch,
      pitchToAbove: over ? pitch / Math.max(1, a.bottom - over.bottom) : 0,
      pitchToBelow: under ? pitch / Math.max(1, under.bottom - b.bottom) : 0,
      sizeRatio: Math.log(b.size / a.size),
      widerSizeRatio: Math.log((b.size + (under ?? b).size) / (a.size + (over ?? a).size)),
      upperSize: a.size / sheet.size,
      lowerSize: b.size / sheet.size,
      letterWidthRatio: Math.log((widthOf(b) * (a.shape.length + 1)) / (widthOf(a) * (b.shape.length + 1))),
      indent: (b.left - a.left) / size,
      overhang: (b.right - a.right) / size,
      offCentre: Math.abs(middleX(a) - middleX(b)) / size,
      shared: sharedX(a, b) / Math.max(widthOf(a), widthOf(b)),
      sharedOfShorter: sharedX(a, b) / Math.min(widthOf(a), widthOf(b)),
      // A line that ends short of room for the next word was ended on purpose.
      room: (measure - a.right - (firstWord * widthOf(b)) / (b.shape.length + 1)) / size,
      upperWidth: widthOf(a) / longest,
      lowerWidth: widthOf(b) / longest,
      indentAbove: over ? (a.left - over.left) / size : NONE,
      overhangAbove: over ? (a.right - over.right) / size : NONE,
      indentBelow: under ? (under.left - b.left) / size : NONE,
      overhangBelow: under ? (under.right - b.right) / size : NONE,
      rankBelow: after[upper].indexOf(lower),
      rankAbove: before[lower].indexOf(upper),
      abreastBelow: abreast(after[upper], b),
      abreastAbove: abreast(before[lower], a),
      rule: rule ? widthOf(rule) / (right - left) : 0,
      uprightRules: upright.filter((r) => r.top < a.top && r.bottom > b.bottom).length,
      uprightEnds: upright.filter((r) => r.top >= a.top || r.bottom <= b.bottom).length,
      upperCells: a.cellGaps,
      lowerCells: b.cellGaps,
      cellsAbove: over?.cellGaps ?? 0,
      cellsBelow: under?.cellGaps ?? 0,
      upperInColumns: inColumns(a, b),
      lowerInColumns: inColumns(b, a),
      upperBridged: bridged(a, b),
      lowerBridged: bridged(b, a),
      upperLength: a.shape.length,
      lowerLength: b.shape.length,
      upperDigits: a.shape.digits,
      lowerDigits: b.shape.digits,
      upperCapitals: a.shape.capitals,
      lowerCapitals: b.shape.capitals,
      upperOpening: a.shape.opening,
      upperEnding: a.shape.ending,
      lowerOpening: b.shape.opening,
      lowerEnding: b.shape.ending,
      openingBelow: under?.shape.opening ?? -1,
    };
    return { upper, lower, features };
  };

  return rows.flatMap((row, upper) => {
    const near = after[upper].filter(
      (lower) => rows[lower].bottom - row.bottom < FARTHEST * Math.max(row.size, sheet.size),
    );
    // A row that is seen only past the end of a short line is paired with that line instead.
    const first = near.filter(
      (lower) => lower === near[0] || before[lower][0] === upper || sharedY(rows[lower], rows[near[0]]) > 0,
    );
    return first.map((lower) => stackOf(upper, lower));
  });
}
