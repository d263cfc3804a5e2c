import type { GreyImage } from "../image/grey.ts";
import { greater, lesser } from "../numeric/branchless.ts";
import { scratch } from "../numeric/scratch.ts";
import { orderInk } from "./ink-order.ts";

/** Offsets of a node's fields within `nodes`. Right and bottom are exclusive. */
export const PARENT = 0;
export const LEVEL = 1;
export const AREA = 2;
export const LEFT = 3;
export const TOP = 4;
export const RIGHT = 5;
export const BOTTOM = 6;
/** The largest child, or -1. */
export const CHILD = 7;
/** The level of the darkest pixel. */
export const PEAK = 8;
export const FIELDS = 9;

/**
 * The 4-connected sets of pixels at least as dark as each level, nested. Node i has its fields from FIELDS * i on,
 * and comes after its children. Valid until the next tree is built.
 */
export interface ComponentTree {
  nodes: Int32Array;
  count: number;
  /** For each pixel, the pool that it joined; 0 for paper. */
  labels: Int32Array;
  /** For each pool, its first node. A pixel lies in those ancestors of that node that are no darker than itself. */
  firstNodes: Int32Array;
}

/**
 * A pool is a component as it grows, with the fields of a node. It is named by its offset, which is 8 times its number.
 * ROOT leads to the pool that swallowed it, and NODE is its latest node.
 */
const ROOT = 0;
const NODE = 7;
const POOL = 8;
/** Pixels for each call of the inner loop. */
const RUN = 512;

const [labelBuffer, nodeBuffer, poolBuffer, liveBuffer, firstBuffer] = [0, 1, 2, 3, 4].map(() => scratch(Int32Array));

/** `values`, or a larger copy when it has fewer than `length` places. */
function withRoom(values: Int32Array, length: number, buffer: (length: number) => Int32Array): Int32Array {
  if (length <= values.length) return values;
  const larger = buffer(2 * length);
  larger.set(values);
  return larger;
}

/** Union-find over the ink pixels, as a flood that rises from the darkest level. */
class Flood {
  nodes: Int32Array = nodeBuffer(FIELDS);
  count = 0;
  readonly labels: Int32Array;
  firstNodes: Int32Array = firstBuffer(1);
  /** Pool 0 stands for no pool. */
  private pools: Int32Array = poolBuffer(POOL, true);
  poolCount = 1;
  /** The pools that had not been swallowed when this level began, and those begun since, oldest first. */
  private live: Int32Array = liveBuffer(1);
  private liveCount = 0;

  constructor(
    private readonly width: number,
    size: number,
  ) {
    this.labels = labelBuffer(size, true);
  }

  raise(pixels: Int32Array, from: number, to: number, level: number): void {
    for (let start = from; start < to; start += RUN) {
      this.pools = withRoom(this.pools, POOL * (this.poolCount + RUN), poolBuffer);
      this.live = withRoom(this.live, this.liveCount + RUN, liveBuffer);
      this.add(pixels, start, Math.min(to, start + RUN));
    }
    this.nodes = withRoom(this.nodes, FIELDS * (this.count + this.liveCount), nodeBuffer);
    this.firstNodes = withRoom(this.firstNodes, this.poolCount, firstBuffer);
    let kept = 0;
    for (let i = 0; i < this.liveCount; i++) {
      this.live[kept] = this.live[i];
      kept += this.record(this.live[i], level);
    }
    this.liveCount = kept;
  }

  private add(pixels: Int32Array, from: number, to: number): void {
    const { labels, pools, width } = this;
    let y = 0;
    let rowStart = 0;
    for (let i = from; i < to; i++) {
      const at = pixels[i];
      if (at - rowStart >= width) {
        y = ((at + 0.5) / width) | 0;
        rowStart = y * width;
      }
      const x = at - rowStart;
      const left = pools[labels[at - 1]];
      const above = pools[labels[at - width]];
      const right = pools[labels[at + 1]];
      const below = pools[labels[at + width]];
      // Nearly always the neighbours that have a pool share one, and that takes a single branch to see.
      let pool = left | above | right | below;
      const others =
        lesser(left, left ^ pool) |
        lesser(above, above ^ pool) |
        lesser(right, right ^ pool) |
        lesser(below, below ^ pool);
      if (pool === 0) pool = this.begin(x, y) | 0;
      else if (others !== 0 || pools[pool + ROOT] !== pool) pool = this.unite(at) | 0;
      labels[at] = pool;
      // A pool's offset has three bits to spare, and "or" cannot overflow.
      pools[pool | AREA]++;
      pools[pool | LEFT] = lesser(pools[pool | LEFT], x);
      pools[pool | TOP] = lesser(pools[pool | TOP], y);
      pools[pool | RIGHT] = greater(pools[pool | RIGHT], (x + 1) | 0);
      pools[pool | BOTTOM] = greater(pools[pool | BOTTOM], (y + 1) | 0);
    }
  }

  private begin(x: number, y: number): number {
    const { pools } = this;
    const pool = POOL * this.poolCount++;
    this.live[this.liveCount++] = pool;
    pools[pool + ROOT] = pool;
    pools[pool + AREA] = pools[pool + RIGHT] = pools[pool + BOTTOM] = 0;
    pools[pool + LEFT] = x;
    pools[pool + TOP] = y;
    pools[pool + NODE] = -1;
    return pool;
  }

  /** Makes one pool of a pixel's neighbours. The oldest swallows the rest, so a root holds its darkest pixel itself. */
  private unite(at: number): number {
    const { labels, pools, width } = this;
    let root = 0;
    for (let side = 0; side < 4; side++) {
      const other = rootOf(pools, labels[at + (2 * (side & 1) - 1) * (side < 2 ? 1 : width)]);
      if (root === 0) root = other;
      if (other === 0 || other === root) continue;
      const swallowed = greater(root, other);
      root = lesser(root, other);
      pools[swallowed + ROOT] = root;
      pools[root + AREA] += pools[swallowed + AREA];
      pools[root + LEFT] = lesser(pools[root + LEFT], pools[swallowed + LEFT]);
      pools[root + TOP] = lesser(pools[root + TOP], pools[swallowed + TOP]);
      pools[root + RIGHT] = greater(pools[root + RIGHT], pools[swallowed + RIGHT]);
      pools[root + BOTTOM] = greater(pools[root + BOTTOM], pools[swallowed + BOTTOM]);
    }
    return root;
  }

  /** At the end of a level, makes a node of a pool that grew, and hangs its last node below. Gives 1 if it lives on. */
  private record(pool: number, level: number): number {
    const { pools, nodes } = this;
    const root = rootOf(pools, pool);
    const child = pools[pool + NODE];
    if (root === pool && child >= 0 && nodes[FIELDS * child + AREA] === pools[pool + AREA]) return 1;
    if (root === pool) {
      const at = FIELDS * this.count;
      for (let field = AREA; field <= BOTTOM; field++) nodes[at + field] = pools[pool + field];
      nodes[at + LEVEL] = level;
      nodes[at + PARENT] = nodes[at + CHILD] = -1;
      nodes[at + PEAK] = child < 0 ? level : nodes[FIELDS * child + PEAK];
      pools[pool + NODE] = this.count++;
    }
    const node = pools[root + NODE];
    if (child < 0) {
      this.firstNodes[pool >> 3] = node;
    } else {
      const largest = nodes[FIELDS * node + CHILD];
      nodes[FIELDS * child + PARENT] = node;
      if (largest < 0 || nodes[FIELDS * largest + AREA] < nodes[FIELDS * child + AREA])
        nodes[FIELDS * node + CHILD] = child;
    }
    return root === pool ? 1 : 0;
  }
}

function rootOf(pools: Int32Array, pool: number): number {
  let root = pools[pool + ROOT];
  for (let at = pool; pools[root + ROOT] !== root; root = pools[at + ROOT]) {
    pools[at + ROOT] = pools[root + ROOT];
    at = root;
  }
  pools[pool + ROOT] = root;
  return root;
}

/** Paper is level 0, and so must the outermost pixels be. */
export function buildComponentTree({ data: levels, width }: GreyImage): ComponentTree {
  const { pixels, ends } = orderInk(levels);
  const flood = new Flood(width, levels.length);
  for (let level = 255, from = 0; level > 0; from = ends[level--]) {
    if (ends[level] > from) flood.raise(pixels, from, ends[level], level);
  }
  const { nodes, count, labels, firstNodes, poolCount } = flood;
  return { nodes, count, labels, firstNodes: firstNodes.subarray(0, poolCount) };
}

/** For each pool, what `ofNode` holds for its first node; -1 for paper. A pixel's pool is its label divided by 8. */
export function byPool({ firstNodes }: ComponentTree, ofNode: Int32Array): Int32Array {
  const values = new Int32Array(firstNodes.length);
  values[0] = -1;
  for (let pool = 1; pool < values.length; pool++) values[pool] = ofNode[firstNodes[pool]];
  return values;
}
