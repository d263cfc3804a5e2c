import { scratch } from "../numeric/scratch.ts";
import { AREA, BOTTOM, type ComponentTree, FIELDS, isPart, LEFT, LEVEL, PARENT, RIGHT, TOP } from "./component-tree.ts";

/** Maximally stable extremal regions (Matas et al., 2002), at most one on each branch of the tree. */
export interface StableRegions {
  /** The chosen nodes. */
  chosen: number[];
  /** For each node (by offset / FIELDS), the chosen node that holds it, or -1. Valid until the next call. */
  owner: Int32Array;
  /** Likewise, the level of each node's darkest pixel. */
  peak: Uint8Array;
}

/** With Δ one level of eight, the edge of a thin stroke alone changes its area by half. */
const MOST_VARIATION = 1.6;
/** A region must somewhere be this dark; fainter ones are grain or show-through. */
const LEAST_PEAK = 2;
/** In x-heights: the tallest masthead, and the height past which two lines have probably run together. */
const TALLEST = 40;
const TWO_LINES = 2.5;

const [childBuffer, ownerBuffer] = [0, 1].map(() => scratch(Int32Array));
const [variationBuffer, worthBuffer] = [0, 1].map(() => scratch(Float32Array));
const peakBuffer = scratch(Uint8Array);

/** (|R(g + Δ)| - |R(g - Δ)|) / |R(g)|, at its least over the levels that the node stays unchanged for. */
export function variationOf(nodes: Int32Array, node: number, child: number): number {
  const area = nodes[node + AREA];
  const parent = nodes[node + PARENT];
  const lifetime = nodes[node + LEVEL] - (parent < 0 ? 0 : nodes[parent + LEVEL]);
  const lost = area - (child < 0 ? 0 : nodes[child + AREA]);
  // Nothing is known below the faintest level, so a root is taken to grow as it has been.
  const gained = parent < 0 ? lost : nodes[parent + AREA] - area;
  return lifetime > 2 ? 0 : (lifetime === 2 ? Math.min(lost, gained) : lost + gained) / area;
}

/**
 * Keeps a stable node in place of those below it when it is worth more than all of them: worth is the
 * box's area, marked down for variation and for a shape unlike a letter's (after Yin et al., 2014).
 */
export function selectStableRegions({ nodes, end }: ComponentTree, xHeight: number): StableRegions {
  const count = end / FIELDS;
  const largestChild = childBuffer(count).fill(-1, 0, count);
  const peak = peakBuffer(count).fill(0, 0, count);
  const worthBelow = worthBuffer(count).fill(0, 0, count);
  const variation = variationBuffer(count);
  const owner = ownerBuffer(count);

  for (let node = 0, i = 0; node < end; node += FIELDS, i++) {
    if (isPart(nodes, node)) continue;
    variation[i] = variationOf(nodes, node, largestChild[i]);
    peak[i] = Math.max(peak[i], nodes[node + LEVEL]);
    const up = nodes[node + PARENT] >> 3;
    if (up < 0) continue;
    peak[up] = Math.max(peak[up], peak[i]);
    if (largestChild[up] < 0 || nodes[largestChild[up] + AREA] < nodes[node + AREA]) largestChild[up] = node;
  }

  for (let node = 0, i = 0; node < end; node += FIELDS, i++) {
    owner[i] = -1;
    if (isPart(nodes, node)) continue;
    const up = nodes[node + PARENT] >> 3;
    const child = largestChild[i] >> 3;
    const area = nodes[node + AREA];
    // A branch ends where it joins others of its own size.
    const beatsParent = up < 0 || nodes[(up << 3) + AREA] > 1.7 * area || variation[i] <= variation[up];
    const beatsChild = child < 0 || area > 1.7 * nodes[(child << 3) + AREA] || variation[i] <= variation[child];
    const width = nodes[node + RIGHT] - nodes[node + LEFT];
    const height = nodes[node + BOTTOM] - nodes[node + TOP];
    let worth = 0;
    if (beatsParent && beatsChild && peak[i] >= LEAST_PEAK && area > 1 && height < TALLEST * xHeight) {
      const shape = Math.min(1, Math.sqrt((1.3 * height) / width)) * (height > TWO_LINES * xHeight ? 0.45 : 1);
      const solidity = Math.min(1, (5 * area) / (width * height));
      if (variation[i] <= MOST_VARIATION || child < 0)
        worth = (width * height * shape * solidity) / (1 + 0.4 * variation[i]);
    }
    if (worth > worthBelow[i]) owner[i] = node;
    if (up >= 0) worthBelow[up] += Math.max(worth, worthBelow[i]);
  }

  const chosen: number[] = [];
  for (let node = end - FIELDS, i = count - 1; node >= 0; node -= FIELDS, i--) {
    const up = nodes[node + PARENT] >> 3;
    if (up >= 0 && owner[up] >= 0) owner[i] = owner[up];
    else if (owner[i] >= 0) chosen.push(node);
  }
  return { chosen, owner, peak };
}
