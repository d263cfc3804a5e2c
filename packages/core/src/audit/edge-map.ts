/**
 * Where an image changes, block by block. An edge is an edge in any ink on any ground, so this needs no estimate of the
 * paper, and shares nothing with the filters that find letters.
 */
import type { GreyImage } from "../image/grey.ts";
import { greater, lesser } from "../numeric/branchless.ts";
import { clamp, histogramQuantile } from "../numeric/statistics.ts";
import type { Rect } from "../regions/boxes.ts";

/** Pixels a side. */
export const BLOCK = 4;

/** What a block holds. Edges come in two strengths, so that show-through does not join up the print that lies on it. */
export const BARE = 0;
export const FAINT = 1;
export const STRONG = 2;
export const STRAIGHT = 3;
export const COVERED = 4;

/** Grey levels, and a share of the page's strong edges: anything less is the grain of the paper or of JPEG. */
const LEAST_CHANGE = 9;
const LEAST_SHARE = 0.08;
const STRONG_SHARE = 0.4;

export interface EdgeMap {
  columns: number;
  rows: number;
  kinds: Uint8Array;
  /** The range of greys along a block's rows, and along its columns. */
  across: Uint8Array;
  down: Uint8Array;
  /** The least range that counts as an edge, and the range of the page's strong edges. */
  threshold: number;
  strength: number;
}

/** The range of five pixels: a block's side and the first of the next block. */
function range(data: Uint8Array, at: number, step: number): number {
  const a = data[at];
  const b = data[at + step];
  const c = data[at + 2 * step];
  const d = data[at + 3 * step];
  const e = data[at + 4 * step];
  return greater(greater(greater(a, b), greater(c, d)), e) - lesser(lesser(lesser(a, b), lesser(c, d)), e);
}

/** Every other row and column meets any stroke two pixels long. */
function measureRow({ data, width }: GreyImage, map: EdgeMap, row: number, bare: Int32Array, all: Int32Array): void {
  const { columns, kinds, across, down } = map;
  const isSampled = (row & 7) === 3;
  for (let i = row * columns + 1, end = i + columns - 2, at = (row - 1) * BLOCK * width; i < end; i++, at += BLOCK) {
    if (kinds[i] === COVERED && !isSampled) continue;
    across[i] = greater(range(data, at, 1), range(data, at + 2 * width, 1));
    down[i] = greater(range(data, at, width), range(data, at + 2, width));
    if (!isSampled) continue;
    all[greater(across[i], down[i])]++;
    if (kinds[i] !== COVERED) bare[greater(across[i], down[i])]++;
  }
}

function gradeRow({ columns, kinds, across, down, threshold }: EdgeMap, row: number, strong: number): void {
  for (let i = row * columns, end = i + columns; i < end; i++) {
    const change = greater(across[i], down[i]);
    if (change >= threshold && kinds[i] !== COVERED) kinds[i] = change >= strong ? STRONG : FAINT;
  }
}

/** Lists the blocks of long straight edges along one row or column. Ink that crosses or stands on one is left. */
function straightRuns(
  map: EdgeMap,
  first: number,
  count: number,
  step: number,
  shortest: number,
  found: number[],
): void {
  const { kinds } = map;
  const [along, athwart] = step === 1 ? [map.across, map.down] : [map.down, map.across];
  const aside = step === 1 ? map.columns : 1;
  for (let at = first, end = first + count * step; at < end; at += step) {
    if (kinds[at] === BARE || kinds[at] === COVERED) continue;
    const start = at;
    let plain = 0;
    for (; kinds[at] !== BARE && at < end; at += step)
      plain += Number(kinds[at] !== COVERED && 2.5 * along[at] < athwart[at]);
    const length = (at - start) / step;
    if (length < shortest || plain < 0.5 * length || plain < 0.7 * shortest) continue;
    for (let i = start; i < at; i += step) {
      const isAlone = kinds[i - aside] === BARE && kinds[i + aside] === BARE;
      if (kinds[i] !== COVERED && (isAlone || 2.5 * along[i] < athwart[i])) found.push(i);
      else found.push(-i);
    }
  }
}

/** Sets rules and the sides of panels aside, with the blocks at which two of them meet. */
function markStraight(map: EdgeMap, shortest: number): void {
  const { columns, rows, kinds } = map;
  const [level, upright]: number[][] = [[], []];
  for (let row = 1; row < rows - 1; row++) straightRuns(map, row * columns + 1, columns - 2, 1, shortest, level);
  for (let x = 1; x < columns - 1; x++) straightRuns(map, columns + x, rows - 2, columns, shortest, upright);
  const crossed = new Set(level.filter((i) => i < 0));
  for (const i of level) if (i > 0) kinds[i] = STRAIGHT;
  for (const i of upright) if (i > 0 || (crossed.has(i) && kinds[-i] !== COVERED)) kinds[Math.abs(i)] = STRAIGHT;
}

/** The blocks that a rectangle of pixels reaches into. */
function blocksOf({ columns, rows }: EdgeMap, { left, top, right, bottom }: Rect): Rect {
  return {
    left: clamp(Math.floor((left - 1) / BLOCK) + 1, 1, columns - 1),
    top: Math.max(1, Math.floor((top - 1) / BLOCK) + 1),
    right: clamp(Math.floor(right / BLOCK) + 2, 1, columns - 1),
    bottom: Math.min(rows - 1, Math.floor(bottom / BLOCK) + 2),
  };
}

export function cover(map: EdgeMap, rect: Rect): void {
  const { columns, kinds } = map;
  const { left, top, right, bottom } = blocksOf(map, rect);
  for (let row = top * columns; row < bottom * columns; row += columns)
    for (let at = row + left; at < row + right; at++) kinds[at] = COVERED;
}

export function hasEdges(map: EdgeMap, rect: Rect): boolean {
  const { columns, kinds } = map;
  const { left, top, right, bottom } = blocksOf(map, rect);
  for (let row = top * columns; row < bottom * columns; row += columns)
    for (let at = row + left; at < row + right; at++) if (kinds[at] !== BARE) return true;
  return false;
}

/**
 * The map has a border of one bare block, so block (1, 1) lies at the image's corner.
 * @param covered What has been read, and need not be looked at.
 * @param shortestRule Pixels.
 */
export function mapEdges(image: GreyImage, covered: Rect[], shortestRule: number): EdgeMap {
  const [columns, rows] = [image.width, image.height].map((size) => (((size - 1) / BLOCK) | 0) + 2);
  const [kinds, across, down] = [0, 1, 2].map(() => new Uint8Array(columns * rows));
  const map = { columns, rows, kinds, across, down, threshold: 0, strength: 0 };
  for (const rect of covered) cover(map, rect);
  const [bare, all] = [new Int32Array(256), new Int32Array(256)];
  for (let row = 1; row < rows - 1; row++) measureRow(image, map, row, bare, all);
  const grain = Math.max(LEAST_CHANGE, bare.some(Boolean) ? 2 * histogramQuantile(bare, 0.5) + 3 : 0);
  // Where most blocks have edges, they are writing and no grain.
  const floor = Math.min(grain, 70);
  map.strength = all.fill(0, 0, floor).some(Boolean) ? histogramQuantile(all, 0.8) : floor;
  map.threshold = Math.max(floor, Math.round(LEAST_SHARE * map.strength));
  const strong = Math.max(map.threshold, Math.round(STRONG_SHARE * map.strength));
  for (let row = 1; row < rows - 1; row++) gradeRow(map, row, strong);
  markStraight(map, Math.ceil(shortestRule / BLOCK));
  return map;
}
