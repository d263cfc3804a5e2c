import { isBelow } from "../../numeric/branchless.ts";
import { clamp } from "../../numeric/statistics.ts";

/** Costs are stored in bytes, in steps of this many nats. */
export const COST_STEP = 0.08;

/** The n-gram sees neither letter case nor which digit stands, so it has no say in names' capitals or in numbers. */
export function ngramSymbol(character: string): number {
  return character >= "0" && character <= "9" ? 48 : character.toLowerCase().charCodeAt(0);
}

/** A node of a tree of character sequences, breadth first, with each node's children sorted by symbol. Node 0 is the empty one. */
export interface NgramNode {
  /** Its children run from here up to the next node's first child. */
  firstChild: number;
  /** The node for the same sequence less its first symbol. */
  suffix: number;
  symbol: number;
  /** P(last symbol | the rest); for node 0, that of a symbol never seen. */
  chance: number;
  /** The factor for falling back from this context to its suffix. */
  backoff: number;
}

/**
 * A node is stored as three 32-bit numbers side by side, since a look-up is mostly waiting for memory. The third holds
 * the symbol in its low half, and then a byte each for the cost and the back-off.
 */
const FIRST_CHILD = 0;
const SUFFIX = 1;
const ENTRY = 2;
const FIELDS = 3;

export function storeNgram(nodes: NgramNode[]): Uint8Array {
  const steps = (chance: number): number => clamp(Math.round(-Math.log(chance) / COST_STEP), 0, 255);
  const stored = new Int32Array(FIELDS * nodes.length + 1);
  for (const [i, { firstChild, suffix, symbol, chance, backoff }] of nodes.entries()) {
    stored[FIELDS * i + FIRST_CHILD] = firstChild;
    stored[FIELDS * i + SUFFIX] = suffix;
    stored[FIELDS * i + ENTRY] = symbol | (steps(chance) << 16) | (steps(backoff) << 24);
  }
  stored[FIELDS * nodes.length + FIRST_CHILD] = nodes.length;
  return new Uint8Array(stored.buffer);
}

/** A back-off character n-gram that is read in place, with no work at load time. */
export class Ngram {
  /** The context that the last `cost` led to. */
  context = 0;
  private readonly nodes: Int32Array;

  constructor(bytes: Uint8Array) {
    this.nodes = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  }

  /** The symbols that are listed after a sequence, each with its node. */
  children(node: number): [symbol: number, node: number][] {
    const { nodes } = this;
    const first = nodes[FIELDS * node + FIRST_CHILD];
    const length = nodes[FIELDS * (node + 1) + FIRST_CHILD] - first;
    return Array.from({ length }, (_, i) => [nodes[FIELDS * (first + i) + ENTRY] & 0xffff, first + i]);
  }

  /** -log P(symbol | context), in COST_STEPs. */
  cost(context: number, wanted: number): number {
    const { nodes } = this;
    let node = context;
    let total = 0;
    let found = this.child(node, wanted);
    while (found === 0 && node !== 0) {
      total += nodes[FIELDS * node + ENTRY] >>> 24;
      node = nodes[FIELDS * node + SUFFIX];
      found = this.child(node, wanted);
    }
    // A node with no children predicts nothing, so readings that differ only there can share a state.
    let next = found;
    while (next !== 0 && nodes[FIELDS * next + FIRST_CHILD] === nodes[FIELDS * (next + 1) + FIRST_CHILD])
      next = nodes[FIELDS * next + SUFFIX];
    this.context = next;
    return total + ((nodes[FIELDS * found + ENTRY] >> 16) & 255);
  }

  /** The node for a sequence and one more symbol, or 0. */
  private child(node: number, wanted: number): number {
    const { nodes } = this;
    let low = nodes[FIELDS * node + FIRST_CHILD];
    let count = nodes[FIELDS * (node + 1) + FIRST_CHILD] - low;
    for (let half = count >> 1; half > 0; count -= half, half = count >> 1) {
      low += half & (isBelow(wanted, nodes[FIELDS * (low + half) + ENTRY] & 0xffff) - 1);
    }
    return count > 0 && (nodes[FIELDS * low + ENTRY] & 0xffff) === wanted ? low : 0;
  }

  /** The mean cost of a text's characters, in nats. */
  meanCost(text: string): number {
    let total = 0;
    this.context = 0;
    for (const character of text) total += this.cost(this.context, ngramSymbol(character));
    return (total * COST_STEP) / text.length;
  }
}
