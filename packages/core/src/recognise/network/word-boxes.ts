import type { Rect } from "../../regions/boxes.ts";
import type { DecodedWord } from "./decode.ts";
import { STRIP, type Strip, type StripGeometry } from "./strip.ts";

/** Strip values above this are ink. Adding the rest of 127 to each of four carries those into their top bits. */
const INK = 100;
const LIFT = 0x01010101 * (127 - INK);
/** X-heights by which a word's ink may lie beyond the frames at which its end characters were read. */
const REACH = 1.4;
/** X-heights of blank that end it sooner. */
const SPACE = 0.4;

/** Leaves a top bit for each of four pixels that is ink. */
function inkOf(four: number): number {
  return (((four & 0x7f7f7f7f) + LIFT) | four) & 0x80808080;
}

/** For each column, whether it has ink in or just above the band of small letters. */
function inkedColumns(pixels: Int32Array, across: number, { baseline, xHeight }: StripGeometry): Uint8Array {
  const inked = new Int32Array(across);
  for (let row = (baseline - xHeight - 4) * across; row < baseline * across; row += 2 * across) {
    for (let x = 0; x < across; x++) inked[x] |= inkOf(pixels[row + x]);
  }
  return new Uint8Array(inked.buffer);
}

/** Looks at whole fours, so also at up to three columns on each side. */
function hasInk(pixels: Int32Array, row: number, left: number, right: number): boolean {
  for (let at = row + (left >> 2), last = row + ((right - 1) >> 2); at <= last; at++)
    if (inkOf(pixels[at]) !== 0) return true;
  return false;
}

/** The middle of the widest run of blank columns between two places, or their middle when there is none. */
function widestBlank(inked: Uint8Array, from: number, to: number): number {
  let best = (from + to) >> 1;
  let widest = 0;
  for (let x = from, run = 0; x < to; x++) {
    run = inked[x] ? 0 : run + 1;
    if (run <= widest) continue;
    best = x - (run >> 1);
    widest = run;
  }
  return best;
}

/** The box of the ink between two columns, or of those columns when they have none. */
function boxWithin(pixels: Int32Array, inked: Uint8Array, from: number, to: number, geometry: StripGeometry): Rect {
  const across = inked.length >> 2;
  let left = from;
  let right = to;
  while (left < to && !inked[left]) left++;
  if (left === to) left = from;
  else while (!inked[right - 1]) right--;
  // Dots and accents float a row or two above their letters.
  let top = geometry.baseline - geometry.xHeight;
  let bottom = geometry.baseline;
  for (let y = top - 1; y > 0 && top - y <= 3; y--) if (hasInk(pixels, y * across, left, right)) top = y;
  while (bottom < geometry.height - 2 && hasInk(pixels, bottom * across, left, right)) bottom++;
  return { left, top, right, bottom };
}

/** How far ink runs on from a column, one way, before a space or the limit. A word that was passed over is no part of its neighbours. */
function inkEnd(inked: Uint8Array, from: number, step: number, limit: number, space: number): number {
  let blank = -space;
  for (let x = from; step * (limit - x) > 0; x += step) {
    blank = inked[x] ? Math.min(0, blank + 1) : blank + 1;
    if (blank === space) return x;
  }
  return limit;
}

const columnOf = (frame: number): number => frame * STRIP.frameWidth + (STRIP.frameWidth >> 1);

/** The box of each word's ink, in the strip's pixels. What lies in the `margin` columns at each end is not the line's. */
export function wordBoxes({ data, width }: Strip, words: DecodedWord[], margin = 0, geometry = STRIP): Rect[] {
  const reach = Math.floor(REACH * geometry.xHeight);
  const space = Math.ceil(SPACE * geometry.xHeight);
  const pixels = new Int32Array(data.buffer, data.byteOffset, data.length >> 2);
  const inked = inkedColumns(pixels, width >> 2, geometry)
    .fill(0, 0, margin)
    .fill(0, width - margin);
  const boxes: Rect[] = [];
  for (let i = 0, start = 0; i < words.length; i++) {
    const { first, last } = words[i];
    const end = i + 1 < words.length ? widestBlank(inked, columnOf(last), columnOf(words[i + 1].first)) : width;
    const left = inkEnd(inked, columnOf(first), -1, Math.max(start, columnOf(first) - reach), space);
    const right = inkEnd(inked, columnOf(last), 1, Math.min(end, columnOf(last) + reach), space);
    boxes.push(boxWithin(pixels, inked, left, Math.max(left + 1, right), geometry));
    start = end;
  }
  return boxes;
}
