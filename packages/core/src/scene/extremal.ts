import { scratch } from "../numeric/scratch.ts";
import type { Rect } from "../regions/boxes.ts";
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
} from "../regions/component-tree.ts";
import { variationsOf } from "../regions/mser.ts";
import type { Channel } from "./channels.ts";

/** A maximally stable extremal region. In a photograph these nest, and the character filter chooses among them. */
export interface Extremal extends Rect {
  level: number;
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

const [spanBuffer, ownerBuffer] = [0, 1].map(() => scratch(Int32Array));
const keptBuffer = scratch(Uint8Array);

function depthOf(nodes: Int32Array, at: number): number {
  const parent = nodes[at + PARENT];
  return nodes[at + PEAK] - (parent < 0 ? 0 : nodes[FIELDS * parent + LEVEL]);
}

/**
 * Every stable region that has a letter's proportions, by place, and for each node the place of the smallest
 * of them that holds it, or -1. `owner` is valid until the next call.
 */
export function findExtremals(
  tree: ComponentTree,
  { lowest, tallest, surround }: Pick<Channel, "lowest" | "tallest" | "surround">,
): { extremals: Extremal[]; owner: Int32Array } {
  const { nodes, count } = tree;
  const spans = spanBuffer(count, true);
  const kept = keptBuffer(count, true);
  const variations = variationsOf(tree);
  const { mostVariation, leastDepth } = LIMITS[surround ? "relief" : "plain"];
  let total = 0;
  for (let node = 0, at = 0; node < count; node++, at += FIELDS) {
    const parent = nodes[at + PARENT];
    const child = nodes[at + CHILD];
    const height = nodes[at + BOTTOM] - nodes[at + TOP];
    const width = nodes[at + RIGHT] - nodes[at + LEFT];
    const area = nodes[at + AREA];
    const variation = variations[node];
    if (
      height >= lowest &&
      height <= tallest &&
      width <= WIDEST * height &&
      height <= THINNEST * width &&
      area >= LEAST_FILL * width * height &&
      variation <= mostVariation &&
      depthOf(nodes, at) >= leastDepth &&
      (parent < 0 || variation < variations[parent] || nodes[FIELDS * parent + AREA] > JOIN * area) &&
      (child < 0 || variation <= variations[child] || area > JOIN * nodes[FIELDS * child + AREA])
    ) {
      kept[node] = 1;
      spans[node]++;
      total++;
    }
    if (parent >= 0) spans[parent] += spans[node];
  }

  const extremals = new Array<Extremal>(total);
  const owner = ownerBuffer(count);
  // The next free place inside each region, after that of the whole image.
  const next = new Int32Array(total + 1);
  for (let node = count - 1, at = FIELDS * node; node >= 0; node--, at -= FIELDS) {
    const up = nodes[at + PARENT];
    const parent = up < 0 ? -1 : owner[up];
    owner[node] = parent;
    if (!kept[node]) continue;
    const place = next[parent + 1];
    next[parent + 1] += spans[node];
    next[place + 1] = place + 1;
    owner[node] = place;
    extremals[place] = {
      left: nodes[at + LEFT],
      top: nodes[at + TOP],
      right: nodes[at + RIGHT],
      bottom: nodes[at + BOTTOM],
      level: nodes[at + LEVEL],
      area: nodes[at + AREA],
      variation: variations[node],
      depth: depthOf(nodes, at),
      place,
      span: spans[node],
      parent,
    };
  }
  return { extremals, owner };
}
