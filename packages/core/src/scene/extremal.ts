import { scratch } from "../numeric/scratch.ts";
import type { Rect } from "../regions/boxes.ts";
import {
  AREA,
  BOTTOM,
  type ComponentTree,
  FIELDS,
  isPart,
  LEFT,
  LEVEL,
  PARENT,
  RIGHT,
  TOP,
} from "../regions/component-tree.ts";
import { variationOf } from "../regions/mser.ts";
import type { Channel } from "./channels.ts";

/** A maximally stable extremal region. In a photograph these nest, and the character filter chooses among them. */
export interface Extremal extends Rect {
  area: number;
  variation: number;
  /** Levels from its edge to its strongest pixel. */
  depth: number;
  /** Its place in a walk down the tree. The next `span - 1` places are the regions inside it. */
  place: number;
  span: number;
  /** The place of the smallest region around it, or -1. */
  parent: number;
}

/** The most variation and the fewest levels of depth. Relief enlarges the sensor's noise, so it asks for more. */
const LIMITS = { plain: { mostVariation: 1, leastDepth: 3 }, relief: { mostVariation: 0.4, leastDepth: 7 } };
/** A node that grows by this factor has joined others of its own size, which ends its branch. */
const JOIN = 1.6;
/** Widths in heights, for a word of touching letters, and heights in widths, for a thin l. */
const WIDEST = 8;
const THINNEST = 14;
const LEAST_FILL = 0.1;

const [childBuffer, spanBuffer, ownerBuffer] = [0, 1, 2].map(() => scratch(Int32Array));
const variationBuffer = scratch(Float32Array);
const [peakBuffer, keptBuffer] = [0, 1].map(() => scratch(Uint8Array));

/**
 * Every stable region that has a letter's proportions, by place, and for each node the place of the smallest
 * of them that holds it, or -1. `owner` is valid until the next call.
 */
export function findExtremals(
  { nodes, end }: ComponentTree,
  { lowest, tallest, surround }: Pick<Channel, "lowest" | "tallest" | "surround">,
): { extremals: Extremal[]; owner: Int32Array } {
  const count = end / FIELDS;
  const child = childBuffer(count).fill(-1, 0, count);
  const spans = spanBuffer(count).fill(0, 0, count);
  const peak = peakBuffer(count).fill(0, 0, count);
  const kept = keptBuffer(count).fill(0, 0, count);
  const variation = variationBuffer(count);
  for (let node = 0, i = 0; node < end; node += FIELDS, i++) {
    if (isPart(nodes, node)) continue;
    variation[i] = variationOf(nodes, node, child[i]);
    if (child[i] < 0) peak[i] = nodes[node + LEVEL];
    const up = nodes[node + PARENT] >> 3;
    if (up < 0) continue;
    if (peak[i] > peak[up]) peak[up] = peak[i];
    if (child[up] < 0 || nodes[child[up] + AREA] < nodes[node + AREA]) child[up] = node;
  }

  const depthOf = (node: number): number =>
    peak[node >> 3] - (nodes[node + PARENT] < 0 ? 0 : nodes[nodes[node + PARENT] + LEVEL]);
  const { mostVariation, leastDepth } = LIMITS[surround ? "relief" : "plain"];
  let total = 0;
  for (let node = 0, i = 0; node < end; node += FIELDS, i++) {
    const parent = nodes[node + PARENT];
    if (isPart(nodes, node)) continue;
    const height = nodes[node + BOTTOM] - nodes[node + TOP];
    const width = nodes[node + RIGHT] - nodes[node + LEFT];
    const area = nodes[node + AREA];
    if (
      height >= lowest &&
      height <= tallest &&
      width <= WIDEST * height &&
      height <= THINNEST * width &&
      area >= LEAST_FILL * width * height &&
      variation[i] <= mostVariation &&
      depthOf(node) >= leastDepth &&
      (parent < 0 || variation[i] < variation[parent >> 3] || nodes[parent + AREA] > JOIN * area) &&
      (child[i] < 0 || variation[i] <= variation[child[i] >> 3] || area > JOIN * nodes[child[i] + AREA])
    ) {
      kept[i] = 1;
      spans[i]++;
      total++;
    }
    if (parent >= 0) spans[parent >> 3] += spans[i];
  }

  const extremals = new Array<Extremal>(total);
  const owner = ownerBuffer(count);
  // The next free place inside each region, after that of the whole image.
  const next = new Int32Array(total + 1);
  for (let node = end - FIELDS, i = count - 1; node >= 0; node -= FIELDS, i--) {
    const up = nodes[node + PARENT];
    const parent = up < 0 ? -1 : owner[up >> 3];
    owner[i] = parent;
    if (!kept[i]) continue;
    const place = next[parent + 1];
    next[parent + 1] += spans[i];
    next[place + 1] = place + 1;
    owner[i] = place;
    extremals[place] = {
      left: nodes[node + LEFT],
      top: nodes[node + TOP],
      right: nodes[node + RIGHT],
      bottom: nodes[node + BOTTOM],
      area: nodes[node + AREA],
      variation: variation[i],
      depth: depthOf(node),
      place,
      span: spans[i],
      parent,
    };
  }
  return { extremals, owner };
}
