/** Costs are stored in bytes, in steps of this many nats. */
export const COST_STEP = 0.08;

/** The n-gram sees neither letter case nor which digit stands, so it has no say in names' capitals or in numbers. */
export function ngramSymbol(character: string): number {
  return character >= "0" && character <= "9" ? 48 : character.toLowerCase().charCodeAt(0);
}

/** The arrays of a stored n-gram, laid over its bytes: a count, and then one value of each array for each node. */
export function ngramArrays(buffer: ArrayBufferLike, offset: number): NgramArrays {
  const [count] = new Int32Array(buffer, offset, 1);
  return {
    firstChild: new Int32Array(buffer, offset + 4, count + 1),
    suffix: new Int32Array(buffer, offset + 8 + 4 * count, count),
    symbol: new Uint16Array(buffer, offset + 8 + 8 * count, count),
    cost: new Uint8Array(buffer, offset + 8 + 10 * count, count),
    backoff: new Uint8Array(buffer, offset + 8 + 11 * count, count),
  };
}

export function ngramBytes(nodes: number): number {
  return 8 + 12 * nodes;
}

/** A tree of character sequences, breadth first, with each node's children sorted by symbol. Node 0 is the empty one. */
export interface NgramArrays {
  firstChild: Int32Array;
  /** The node for the same sequence less its first symbol. */
  suffix: Int32Array;
  symbol: Uint16Array;
  /** -log P(last symbol | the rest); for node 0, that of a symbol never seen. */
  cost: Uint8Array;
  /** The price of falling back from this context to its suffix. */
  backoff: Uint8Array;
}

/** A back-off character n-gram that is read in place, with no work at load time. */
export class Ngram {
  /** The context that the last `cost` led to. */
  context = 0;
  private readonly arrays: NgramArrays;

  constructor(bytes: Uint8Array) {
    this.arrays = ngramArrays(bytes.buffer, bytes.byteOffset);
  }

  /** -log P(symbol | context), in COST_STEPs. */
  cost(context: number, wanted: number): number {
    const { firstChild, suffix, symbol, cost, backoff } = this.arrays;
    for (let node = context, total = 0; ; node = suffix[node]) {
      let low = firstChild[node];
      let high = firstChild[node + 1];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (symbol[middle] < wanted) low = middle + 1;
        else high = middle;
      }
      if (low < firstChild[node + 1] && symbol[low] === wanted) {
        // A node with no children predicts nothing, so readings that differ only there can share a state.
        let next = low;
        while (next !== 0 && firstChild[next] === firstChild[next + 1]) next = suffix[next];
        this.context = next;
        return total + cost[low];
      }
      if (node === 0) {
        this.context = 0;
        return total + cost[0];
      }
      total += backoff[node];
    }
  }

  /** The mean cost of a text's characters, in nats. */
  meanCost(text: string): number {
    let total = 0;
    this.context = 0;
    for (const character of text) total += this.cost(this.context, ngramSymbol(character));
    return (total * COST_STEP) / text.length;
  }
}
