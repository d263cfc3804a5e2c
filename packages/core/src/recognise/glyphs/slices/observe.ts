/** A glyph as a sequence of symbols: the paper's slices, and the improved features beside them. */

import { greyImage } from "../../../image/grey.ts";
import { clamp } from "../../../numeric/statistics.ts";
import type { Rect } from "../../../regions/boxes.ts";
import type { Ink } from "../binarise.ts";
import type { Piece } from "../boundaries.ts";
import { eachComponent, inkBox } from "../components.ts";
import { BAND } from "../prepare.ts";

export const FEATURE_SETS = ["improved", "literal"] as const;

export interface Features {
  set: (typeof FEATURE_SETS)[number];
  /** N, the strips of a glyph. */
  slices: number;
  /** C: a component is Big when its pixels outnumber C times its strip's width. */
  factor: number;
}

export const FEATURES: Record<Features["set"], Features> = {
  literal: { set: "literal", slices: 7, factor: 1.3 },
  improved: { set: "improved", slices: 7, factor: 35 },
};

/** The sorted triples of Big, Small and None. */
export const SYMBOLS = ["BBB", "BBS", "BBN", "BSS", "BSN", "BNN", "SSS", "SSN", "SNN", "NNN"];
/** Pixels. C always refers to the literal canvas; the improved set uses a smaller one, for speed. */
const CANVAS = { literal: 100, improved: 42 };
const ZONES = 6;
/** The share of a zone that must be ink for it to count. */
const INKED_ZONE = 0.3;
const BINS = 14;

/** The symbols that each place of a sequence may hold: `count` of them, from `first`. */
export type Layout = { first: number; count: number }[];

export function layoutOf({ set, slices }: Features): Layout {
  const perSlice = set === "literal" ? [SYMBOLS.length] : [SYMBOLS.length, SYMBOLS.length, 2 ** ZONES, 2 ** ZONES];
  const perGlyph = set === "literal" ? [] : [BINS, BINS, BINS];
  let first = 0;
  return [...perSlice, ...perGlyph].flatMap((count, i) => {
    first += count;
    return new Array(i < perSlice.length ? slices : 1).fill({ first: first - count, count });
  });
}

/** Stretches the ink box over a square canvas. */
export function scaleToCanvas({ data, width }: Ink, { left, top, right, bottom }: Rect, size: number): Ink {
  const canvas = greyImage(size, size);
  const columns = Int32Array.from({ length: size }, (_, x) => left + ((x + 0.5) * (right - left)) / size);
  for (let y = 0; y < size && bottom > top; y++) {
    const row = Math.floor(top + ((y + 0.5) * (bottom - top)) / size) * width;
    for (let x = 0; x < size; x++) canvas.data[y * size + x] = data[row + columns[x]];
  }
  return canvas;
}

function divide(rect: Rect, count: number, across: boolean): Rect[] {
  const { left, top, right, bottom } = rect;
  const border = (i: number): number => Math.floor((i * (across ? bottom - top : right - left)) / count);
  return Array.from({ length: count }, (_, i) =>
    across
      ? { left, top: top + border(i), right, bottom: top + border(i + 1) }
      : { left: left + border(i), top, right: left + border(i + 1), bottom },
  );
}

/** The strip's three largest components, each as Big, Small or None. */
export function stripSymbol(canvas: Ink, strip: Rect, big: number): number {
  const sizes = [0, 0, 0];
  eachComponent(canvas, strip, (pixels) => sizes.push(pixels.length));
  const [a, b, c] = sizes.sort((x, y) => y - x).map((size) => (size === 0 ? "N" : size <= big ? "S" : "B"));
  return SYMBOLS.indexOf(a + b + c);
}

/** Where along a strip the ink lies, as one bit for each zone. */
function zoneSymbol({ data, width }: Ink, zones: Rect[]): number {
  return zones.reduce((bits, { left, top, right, bottom }) => {
    let inked = 0;
    for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) inked += data[y * width + x];
    return 2 * bits + Number(inked > INKED_ZONE * (right - left) * (bottom - top));
  }, 0);
}

/** Gives the function that turns a piece of a line into symbols, numbered as `layoutOf` says. */
export function observer(features: Features): (ink: Ink, piece: Piece) => number[] {
  const { set, slices, factor } = features;
  const size = CANVAS[set];
  const whole = { left: 0, top: 0, right: size, bottom: size };
  const upright = divide(whole, slices, false);
  const level = set === "literal" ? [] : divide(whole, slices, true);
  const zones = [...upright.map((s) => divide(s, ZONES, true)), ...level.map((s) => divide(s, ZONES, false))];
  const thickness = (factor * size) / CANVAS.literal;
  const strips = [...upright, ...level];
  const layout = layoutOf(features);
  const bin = (value: number): number => clamp(Math.floor(value), 0, BINS - 1);
  return (ink, piece) => {
    const box = inkBox(ink, piece.left, piece.right);
    const canvas = scaleToCanvas(ink, box, size);
    const symbols = strips.map((strip) =>
      stripSymbol(canvas, strip, thickness * Math.min(strip.right - strip.left, strip.bottom - strip.top)),
    );
    if (set === "literal") return symbols;
    const aspect = Math.log((box.right - box.left) / Math.max(1, box.bottom - box.top));
    symbols.push(
      ...zones.map((strip) => zoneSymbol(canvas, strip)),
      bin(8 + 5 * aspect),
      bin((BINS * box.top) / BAND.baseline),
      bin((BINS * (BAND.height - box.bottom)) / BAND.baseline),
    );
    return symbols.map((symbol, place) => layout[place].first + symbol);
  };
}
