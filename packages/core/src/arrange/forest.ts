/** Gradient-boosted decision trees (Friedman, 2001) over named features. */

export type Features = Record<string, number>;

export interface StoredForest {
  /** The features' names, in the order that the nodes count them. */
  features: string[];
  /** Base64. Trees follow one another in preorder: every node's value as float32, then its feature, then its skip. */
  nodes: string;
}

/** Stands for the feature of a leaf. */
export const LEAF = 255;

export class Forest {
  /** A split's threshold, or a leaf's score. */
  private readonly values: Float32Array;
  private readonly features: Uint8Array;
  /** From a split to its right child, and from a leaf to the next tree. */
  private readonly skips: Uint8Array;

  constructor(nodes: string) {
    const bytes = new Uint8Array(Buffer.from(nodes, "base64"));
    const count = bytes.length / 6;
    this.values = new Float32Array(bytes.buffer, 0, count);
    this.features = bytes.subarray(4 * count, 5 * count);
    this.skips = bytes.subarray(5 * count);
  }

  /** The log odds, given the features' values in order. */
  score(row: ArrayLike<number>): number {
    const { values, features, skips } = this;
    let total = 0;
    for (let at = 0; at < values.length; at += skips[at]) {
      while (features[at] !== LEAF) at += row[features[at]] <= values[at] ? 1 : skips[at];
      total += values[at];
    }
    return total;
  }
}
