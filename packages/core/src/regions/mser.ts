import { scratch } from "../numeric/scratch.ts";
import {
  AREA,
  BOTTOM,
  CHILD,
  type ComponentTree,
  FIELDS,
  LEFT,
  LEVEL,
  PARENT,
  PEAK,
  RIGHT,
  TOP,
} from "./component-tree.ts";

/** Maximally stable extremal regions (Matas et al., 2002), at most one on each branch of the tree. */
export interface StableRegions {
  /** The chosen nodes. */
  chosen: number[];
  /** For each node, the chosen node that holds it, or -1. Valid until the next call. */
  owner: Int32Array;
}

/** With Δ one level of eight, the edge of a thin stroke alone changes its area by half. */
const MOST_VARIATION = 1.6;
/** A region must somewhere be this dark; fainter ones are grain or show-through. */
const LEAST_PEAK = 2;
/** In x-heights: the tallest masthead, and the height past which two lines have probably run together. */
const TALLEST = 40;
const TWO_LINES = 2.5;

const ownerBuffer = scratch(Int32Array);
const [variationBuffer, worthBuffer] = [0, 1].map(() => scratch(Float32Array));

/** (|R(g + Δ)| - |R(g - Δ)|) / |R(g)|, at its least over the levels that the node stays unchanged for. */
function variationOf(nodes: Int32Array, node: number): number {
  const at = FIELDS * node;
  const area = nodes[at + AREA];
  const parent = FIELDS * nodes[at + PARENT];
  const child = FIELDS * nodes[at + CHILD];
  const lifetime = nodes[at + LEVEL] - (parent < 0 ? 0 : nodes[parent + LEVEL]);
  const lost = area - (child < 0 ? 0 : nodes[child + AREA]);
  // Nothing is known below the faintest level, so a root is taken to grow as it has been.
  const gained = parent < 0 ? lost : nodes[parent + AREA] - area;
  return (lifetime > 2 ? 0 : lifetime === 2 ? Math.min(lost, gained) : lost + gained) / area;
}

/** Each node's variation. Valid until the next call. */
export function variationsOf({ nodes, count }: ComponentTree): Float32Array {
  const variations = variationBuffer(count);
  for (let node = 0; node < count; node++) variations[node] = variationOf(nodes, node);
  return variations;
}

/** The box's area, marked down for variation and for a shape unlike a letter's (after Yin et al., 2014); 0 if not stable. */
function worthOf(nodes: Int32Array, variations: Float32Array, node: number, xHeight: number): number {
  const at = FIELDS * node;
  const area = nodes[at + AREA];
  const parent = nodes[at + PARENT];
  const child = nodes[at + CHILD];
  const variation = variations[node];
  // A branch ends where it joins others of its own size.
  if (parent >= 0 && variation > variations[parent] && nodes[FIELDS * parent + AREA] <= 1.7 * area) return 0;
  if (child >= 0 && variation > MOST_VARIATION) return 0;
  if (child >= 0 && variation > variations[child] && area <= 1.7 * nodes[FIELDS * child + AREA]) return 0;
  const width = nodes[at + RIGHT] - nodes[at + LEFT];
  const height = nodes[at + BOTTOM] - nodes[at + TOP];
  if (nodes[at + PEAK] < LEAST_PEAK || area < 2 || height >= TALLEST * xHeight) return 0;
  const shape = Math.min(1, Math.sqrt((1.3 * height) / width)) * (height > TWO_LINES * xHeight ? 0.45 : 1);
  const solidity = Math.min(1, (5 * area) / (width * height));
  return (width * height * shape * solidity) / (1 + 0.4 * variation);
}

/** Each node that is worth more than all those below it together owns itself. */
function weigh(tree: ComponentTree, xHeight: number, owner: Int32Array): void {
  const { nodes, count } = tree;
  const variations = variationsOf(tree);
  const worthBelow = worthBuffer(count, true);
  for (let node = 0; node < count; node++) {
    const worth = worthOf(nodes, variations, node, xHeight);
    const parent = nodes[FIELDS * node + PARENT];
    owner[node] = worth > worthBelow[node] ? node : -1;
    if (parent >= 0) worthBelow[parent] += Math.max(worth, worthBelow[node]);
  }
}

/** Keeps a stable node in place of those below it when it is worth more than all of them. */
export function selectStableRegions(tree: ComponentTree, xHeight: number): StableRegions {
  const { nodes, count } = tree;
  const owner = ownerBuffer(count);
  const chosen: number[] = [];
  const regions = { chosen, owner };
  weigh(tree, xHeight, owner);
  for (let node = count - 1; node >= 0; node--) {
    const parent = nodes[FIELDS * node + PARENT];
    if (parent >= 0 && owner[parent] >= 0) owner[node] = owner[parent];
    else if (owner[node] >= 0) chosen.push(node);
  }
  return regions;
}
