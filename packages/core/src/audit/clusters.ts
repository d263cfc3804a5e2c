/** Gathers the uncovered blocks of an edge map into clusters of about the extent of a line. */

import { greater, isBelow, lesser } from "../numeric/branchless.ts";
import { repeat } from "../numeric/repeat.ts";
import { scratch } from "../numeric/scratch.ts";
import { overlap, type Rect } from "../regions/boxes.ts";
import { Grid } from "../regions/grid.ts";
import { COVERED, type EdgeMap, FAINT, STRAIGHT, STRONG } from "./edge-map.ts";

/** Its box is in blocks. The counts are of its blocks. */
export interface Cluster extends Rect {
  kind: number;
  blocks: number;
  /** The connected pieces that it joins. */
  pieces: number;
  /** Sums of the blocks' ranges. */
  across: number;
  down: number;
  change: number;
  /** Blocks that change one way only, and those beside a rule or a word. */
  plain: number;
  byRule: number;
  byWord: number;
}

/** By kind. Less is a stop or a speck, and no sign by itself. Paper has thousands of faint ones. */
const FEWEST_BLOCKS = { [FAINT]: 8, [STRONG]: 3 } as Record<number, number>;
const FEWEST_IN_PIECE = { [FAINT]: 4, [STRONG]: 2 } as Record<number, number>;
/** In heights of the lower piece. */
const WIDEST_SPACE = 1.3;

const TAKEN = 5;
const stackBuffer = scratch(Int32Array);

/** Collects the connected blocks of a seed's kind, and marks them as taken. */
function flood({ columns, rows, across, down }: EdgeMap, kinds: Uint8Array, seed: number, stack: Int32Array): Cluster {
  const kind = kinds[seed];
  let left = columns;
  let top = rows;
  let right = 0;
  let bottom = 0;
  let blocks = 0;
  let sideways = 0;
  let upright = 0;
  let change = 0;
  let plain = 0;
  let byRule = 0;
  let byWord = 0;
  kinds[seed] = TAKEN;
  stack[0] = seed;
  for (let size = 1; size > 0; blocks++) {
    const i = stack[--size];
    const y = (i / columns) | 0;
    const x = i - y * columns;
    left = lesser(left, x);
    top = lesser(top, y);
    right = greater(right, x + 1);
    bottom = greater(bottom, y + 1);
    const most = greater(across[i], down[i]);
    sideways += across[i];
    upright += down[i];
    change += most;
    plain += isBelow(5 * lesser(across[i], down[i]), 2 * most);
    let met = 0;
    for (let row = i - columns; row <= i + columns; row += columns) {
      for (let at = row - 1; at <= row + 1; at++) {
        const other = kinds[at];
        met |= 1 << other;
        if (other === kind) stack[size++] = at;
        // The faint blocks beside strong ones are their blur.
        if (other === kind || other === FAINT) kinds[at] = TAKEN;
      }
    }
    byRule += (met >> STRAIGHT) & 1;
    byWord += (met >> COVERED) & 1;
  }
  return {
    left,
    top,
    right,
    bottom,
    kind,
    blocks,
    pieces: 1,
    across: sideways,
    down: upright,
    change,
    plain,
    byRule,
    byWord,
  };
}

function piecesOf(map: EdgeMap, within: Rect[] | undefined): Cluster[] {
  const kinds = map.kinds.slice();
  const stack = stackBuffer(kinds.length);
  const pieces: Cluster[] = [];
  const seek = (kind: number, from: number, to: number): void => {
    const part = kinds.subarray(from, to);
    for (let at = part.indexOf(kind); at >= 0; at = part.indexOf(kind, at)) {
      const piece = flood(map, kinds, from + at, stack);
      if (piece.blocks >= FEWEST_IN_PIECE[kind]) pieces.push(piece);
    }
  };
  for (const kind of [STRONG, FAINT]) {
    if (!within) seek(kind, 0, kinds.length);
    for (const { left, top, right, bottom } of within ?? [])
      for (let row = top * map.columns; row < bottom * map.columns; row += map.columns)
        seek(kind, row + left, row + right);
  }
  return pieces;
}

function absorb(whole: Cluster, part: Cluster): void {
  whole.left = Math.min(whole.left, part.left);
  whole.top = Math.min(whole.top, part.top);
  whole.right = Math.max(whole.right, part.right);
  whole.bottom = Math.max(whole.bottom, part.bottom);
  whole.blocks += part.blocks;
  whole.pieces += part.pieces;
  whole.across += part.across;
  whole.down += part.down;
  whole.change += part.change;
  whole.plain += part.plain;
  whole.byRule += part.byRule;
  whole.byWord += part.byWord;
  part.blocks = 0;
}

/** Whether a piece goes on from a row's end, or lies within the row. */
function follows(row: Rect, height: number, piece: Rect): boolean {
  const own = piece.bottom - piece.top;
  const lower = Math.min(height, own);
  const gap = -overlap(row.left, row.right, piece.left, piece.right);
  if (overlap(row.top, row.bottom, piece.top, piece.bottom) < 0.55 * lower) return false;
  return Math.max(height, own) <= 2.2 * lower + 1
    ? gap <= WIDEST_SPACE * lower + 1
    : own < height && gap <= 1 && height < 24;
}

/** Takes into a row the pieces that follow it, of those that the grid's last search found. */
function gather(row: Cluster, height: number, pieces: Cluster[], grid: Grid, count: number): void {
  for (let at = 0; at < count; at++) {
    const other = pieces[grid.found[at]];
    if (other !== row && other.blocks > 0 && other.kind === row.kind && follows(row, height, other)) absorb(row, other);
  }
}

function grow(row: Cluster, pieces: Cluster[], byLeft: Grid, byRight: Grid): void {
  const height = row.bottom - row.top;
  const reach = WIDEST_SPACE * height + 1;
  // Each round looks only at the stretches that the last one added.
  for (let from = row.right, to = row.left, before = 0; row.blocks > before; ) {
    const { left, top, right, bottom } = row;
    before = row.blocks;
    gather(row, height, pieces, byLeft, byLeft.search(to, top, right + reach, bottom));
    gather(row, height, pieces, byRight, byRight.search(left - reach, top, from, bottom));
    from = left;
    to = right;
  }
}

/** Joins pieces into rows. The largest gather the rest. */
function joinRows(pieces: Cluster[]): Cluster[] {
  const ys = pieces.map(({ top, bottom }) => (top + bottom) / 2);
  const byLeft = new Grid(
    pieces.map(({ left }) => left),
    ys,
    ys.length,
    16,
  );
  const byRight = new Grid(
    pieces.map(({ right }) => right),
    ys,
    ys.length,
    16,
  );
  const order = pieces.toSorted((a, b) => b.blocks - a.blocks);
  repeat(order.length, (i) => grow(order[i], pieces, byLeft, byRight));
  return pieces.filter((piece) => piece.blocks > 0);
}

function transpose(box: Cluster): Cluster {
  return Object.assign(box, { left: box.top, top: box.left, right: box.bottom, bottom: box.right });
}

/** @param within Boxes of blocks, to look only there. */
export function findClusters(map: EdgeMap, within?: Rect[]): Cluster[] {
  const pieces = piecesOf(map, within);
  // The words of a sideways line are tall and narrow, and would pass for the letters of a row of large type.
  const tall = pieces.filter(({ left, top, right, bottom }) => bottom - top > 1.5 * (right - left) && right - left > 2);
  const stacks = joinRows(tall.map(transpose)).map(transpose);
  const columns = new Set(
    stacks.filter(({ left, top, right, bottom, pieces }) => pieces > 2 && bottom - top > 6 * (right - left)),
  );
  const rows = joinRows(pieces.filter((piece) => piece.blocks > 0 && !columns.has(piece)));
  return [...rows, ...columns].filter(({ blocks, kind }) => blocks >= FEWEST_BLOCKS[kind]);
}
