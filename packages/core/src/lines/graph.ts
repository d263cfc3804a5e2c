import { repeat } from "../numeric/repeat.ts";
import { groupBy } from "../numeric/statistics.ts";
import { overlap, type Regions } from "../regions/boxes.ts";
import { Grid } from "../regions/grid.ts";

/** Directed edges from each region to its nearest neighbours on the right, numbered in order of `from`. */
export class Graph {
  readonly edgeCount: number;
  /** Vertex v's incoming edges are incoming[firstIn[v]] to incoming[firstIn[v + 1] - 1]. */
  readonly firstIn: Int32Array;
  readonly incoming: Int32Array;

  /** @param firstOut Vertex v's outgoing edges are firstOut[v] to firstOut[v + 1] - 1. */
  constructor(
    readonly from: Int32Array,
    readonly to: Int32Array,
    readonly firstOut: Int32Array,
  ) {
    const vertices = firstOut.length - 1;
    this.edgeCount = firstOut[vertices];
    const { start, items } = groupBy(to.subarray(0, this.edgeCount), vertices);
    this.firstIn = start;
    this.incoming = items;
  }
}

/** Whether a gutter or rule lies between two x positions at height y. */
export type Divided = (left: number, right: number, y: number) => boolean;

export const NEIGHBOURS = 3;
const STEEPEST = Math.tan((40 * Math.PI) / 180);
/** In heights of the left region. No energy term costs distance, so the graph must limit it. */
const WIDEST_GAP = 2.2;
const MOST_HEIGHT_RATIO = 2.6;

/** Rules out pairs that no line could hold, before any energy is spent on them (Neumann and Matas, 2011). */
export function mayLink({ left, top, right, bottom, x, y }: Regions, a: number, b: number): boolean {
  const height = bottom[a] - top[a];
  const other = bottom[b] - top[b];
  return (
    x[b] > x[a] &&
    left[b] > left[a] &&
    right[b] > right[a] &&
    left[b] - right[a] <= WIDEST_GAP * height &&
    Math.abs(y[b] - y[a]) <= Math.min(height, STEEPEST * (x[b] - x[a])) &&
    Math.max(height, other) <= MOST_HEIGHT_RATIO * Math.min(height, other) &&
    overlap(top[a], bottom[a], top[b], bottom[b]) >= 0.5 * Math.min(height, other)
  );
}

const distances = new Float64Array(NEIGHBOURS + 1);
const nearest = new Int32Array(NEIGHBOURS + 1);

/** Puts the nearest regions that `a` may link to in `nearest`, and says how many. `grid` holds their left sides. */
function findNearest(regions: Regions, grid: Grid, a: number): number {
  const { left, top, right, bottom, x, y } = regions;
  const height = bottom[a] - top[a];
  const found = grid.search(left[a] + 1, y[a] - height, right[a] + WIDEST_GAP * height, y[a] + height);
  let kept = 0;
  for (let i = 0; i < found; i++) {
    const b = grid.found[i];
    if (!mayLink(regions, a, b)) continue;
    const distance = (x[b] - x[a]) * (x[b] - x[a]) + (y[b] - y[a]) * (y[b] - y[a]);
    let at = kept;
    for (; at > 0 && (distances[at - 1] > distance || (distances[at - 1] === distance && nearest[at - 1] > b)); at--) {
      distances[at] = distances[at - 1];
      nearest[at] = nearest[at - 1];
    }
    distances[at] = distance;
    nearest[at] = b;
    if (kept < NEIGHBOURS) kept++;
  }
  return kept;
}

export function buildGraph(regions: Regions, xHeight: number, divided: Divided): Graph {
  const { count, left, x, y } = regions;
  const grid = new Grid(left, y, count, 2 * xHeight);
  const from = new Int32Array(NEIGHBOURS * count);
  const to = new Int32Array(NEIGHBOURS * count);
  const firstOut = new Int32Array(count + 1);
  let edgeCount = 0;
  repeat(count, (a) => {
    const kept = findNearest(regions, grid, a);
    for (let i = 0; i < kept; i++) {
      if (divided(x[a], x[nearest[i]], y[a])) continue;
      from[edgeCount] = a;
      to[edgeCount++] = nearest[i];
    }
    firstOut[a + 1] = edgeCount;
  });
  return new Graph(from, to, firstOut);
}
