import type { GreyImage } from "../image/grey.ts";
import { scratch } from "../numeric/scratch.ts";

/** Offsets of a node's fields within `nodes`. Right and bottom are exclusive. */
export const LEVEL = 0;
export const PARENT = 1;
export const AREA = 2;
export const LEFT = 3;
export const TOP = 4;
export const RIGHT = 5;
export const BOTTOM = 6;
const ROOT = 7;
export const FIELDS = 8;

/**
 * The 4-connected sets of pixels at least as dark as each level, nested. A node is named by its offset
 * in `nodes`, and comes after its children. A node on its parent's level is only a part of that parent.
 * Valid until the next tree is built.
 */
export interface ComponentTree {
  nodes: Int32Array;
  /** One past the last node. */
  end: number;
  /** For each ink pixel, the node that it first joined. */
  labels: Int32Array;
}

const [orderBuffer, labelBuffer, nodeBuffer] = [0, 1, 2].map(() => scratch(Int32Array));

/** The ink pixels, darkest first and otherwise in raster order. */
function sortInk(levels: Uint8Array): Int32Array {
  const words = new Int32Array(levels.buffer, levels.byteOffset, levels.length >> 2);
  const next = new Int32Array(256);
  // Paper is skipped four pixels at a time. The last row is paper, so the remainder holds no ink.
  for (let word = 0; word < words.length; word++) {
    if (words[word] !== 0) for (let at = 4 * word; at < 4 * word + 4; at++) next[levels[at]]++;
  }
  let total = 0;
  for (let level = 255; level > 0; level--) {
    const count = next[level];
    next[level] = total;
    total += count;
  }
  // Paper beside ink is written to one spare place, which is cheaper than a branch.
  const order = orderBuffer(total + 1);
  next[0] = total;
  for (let word = 0; word < words.length; word++) {
    if (words[word] === 0) continue;
    for (let at = 4 * word; at < 4 * word + 4; at++) {
      const level = levels[at];
      order[next[level]] = at;
      next[level] += (level + 255) >> 8;
    }
  }
  return order.subarray(0, total);
}

function rootOf(nodes: Int32Array, node: number): number {
  let at = node;
  for (let up = nodes[at + ROOT]; up !== at; up = nodes[at + ROOT]) {
    const above = nodes[up + ROOT];
    nodes[at + ROOT] = above;
    at = above;
  }
  return at;
}

/** Builds the tree by union-find over the ink pixels alone. Paper is level 0, and so are the outermost pixels. */
export function buildComponentTree({ data: levels, width }: GreyImage): ComponentTree {
  const order = sortInk(levels);
  const labels = labelBuffer(levels.length);
  let nodes = nodeBuffer(FIELDS * (64 + (order.length >> 2)));
  let end = 0;
  let y = 0;
  let rowStart = 0;

  for (let i = 0; i < order.length; i++) {
    const at = order[i];
    const level = levels[at];
    if (at < rowStart || at >= rowStart + width) {
      y = (at / width) | 0;
      rowStart = y * width;
    }
    const x = at - rowStart;
    // Pixels to the left and above came earlier on the same level; the other two only if they are darker.
    const left = levels[at - 1] >= level ? rootOf(nodes, labels[at - 1]) : -1;
    const above = levels[at - width] >= level ? rootOf(nodes, labels[at - width]) : -1;
    const right = levels[at + 1] > level ? rootOf(nodes, labels[at + 1]) : -1;
    const below = levels[at + width] > level ? rootOf(nodes, labels[at + width]) : -1;
    let node = Math.max(left, above, right, below);
    if (node < 0 || nodes[node + LEVEL] !== level) {
      if (end + FIELDS > nodes.length) {
        const full = nodes;
        nodes = nodeBuffer(2 * end);
        nodes.set(full);
      }
      node = end;
      end += FIELDS;
      nodes[node + LEVEL] = level;
      nodes[node + PARENT] = -1;
      nodes[node + AREA] = 0;
      nodes[node + LEFT] = x;
      nodes[node + TOP] = y;
      nodes[node + RIGHT] = 0;
      nodes[node + ROOT] = node;
    }
    if (left >= 0 && left !== node) nodes[left + PARENT] = nodes[left + ROOT] = node;
    if (above >= 0 && above !== node) nodes[above + PARENT] = nodes[above + ROOT] = node;
    if (right >= 0 && right !== node) nodes[right + PARENT] = nodes[right + ROOT] = node;
    if (below >= 0 && below !== node) nodes[below + PARENT] = nodes[below + ROOT] = node;
    labels[at] = node;
    nodes[node + AREA]++;
    nodes[node + LEFT] = Math.min(nodes[node + LEFT], x);
    nodes[node + RIGHT] = Math.max(nodes[node + RIGHT], x + 1);
    nodes[node + BOTTOM] = y + 1;
  }
  accumulate(nodes, end);
  return { nodes, end, labels };
}

/** Adds each node's area and box to its parent's, and points children past the parts at whole nodes. */
function accumulate(nodes: Int32Array, end: number): void {
  for (let node = 0; node < end; node += FIELDS) {
    const parent = nodes[node + PARENT];
    if (parent < 0) continue;
    nodes[parent + AREA] += nodes[node + AREA];
    nodes[parent + LEFT] = Math.min(nodes[parent + LEFT], nodes[node + LEFT]);
    nodes[parent + TOP] = Math.min(nodes[parent + TOP], nodes[node + TOP]);
    nodes[parent + RIGHT] = Math.max(nodes[parent + RIGHT], nodes[node + RIGHT]);
    nodes[parent + BOTTOM] = Math.max(nodes[parent + BOTTOM], nodes[node + BOTTOM]);
  }
  for (let node = end - FIELDS; node >= 0; node -= FIELDS) {
    const parent = nodes[node + PARENT];
    if (parent >= 0 && isPart(nodes, parent)) nodes[node + PARENT] = nodes[parent + PARENT];
  }
}

export function isPart(nodes: Int32Array, node: number): boolean {
  const parent = nodes[node + PARENT];
  return parent >= 0 && nodes[parent + LEVEL] === nodes[node + LEVEL];
}
