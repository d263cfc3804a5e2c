/** Fits boosted trees to the logistic loss, by histograms and leaf by leaf (Ke and others, 2017). */
import { type Features, LEAF, type StoredForest } from "#core/arrange/forest";
import { Random } from "#core/numeric/random";

export class Examples {
  names: string[] = [];
  readonly rows: Float32Array[] = [];
  readonly labels: number[] = [];
  readonly weights: number[] = [];

  add(features: Features, label: number, weight = 1): void {
    if (this.rows.length === 0) this.names = Object.keys(features);
    this.rows.push(Float32Array.from(Object.values(features)));
    this.labels.push(label);
    this.weights.push(weight);
  }
}

export interface Effort {
  trees: number;
  leaves: number;
  rate: number;
}

const BINS = 64;
/** Added to a leaf's curvature, which shrinks the leaves that few examples reach. */
const RIDGE = 3;
const FEATURE_SHARE = 0.5;
/** Examples with a gradient under this are sampled in proportion to it, since most are soon right. */
const EASY = 0.08;

interface Node {
  members: number[];
  gradient: number;
  curvature: number;
  /** The sums of gradient and curvature, for each feature in use and each bin. */
  histogram: Float64Array;
  best: { gain: number; feature: number; bin: number };
  children?: [Node, Node];
}

function thresholdsOf(rows: Float32Array[], feature: number): number[] {
  const step = Math.ceil(rows.length / 20_000);
  const values = Float32Array.from(
    rows.filter((_, i) => i % step === 0),
    (row) => row[feature],
  ).sort();
  const distinct = [...new Set(values)];
  const picks = Array.from({ length: BINS - 1 }, (_, b) => {
    // Denser at the ends, where the rare cases are.
    const share = (1 - Math.cos((Math.PI * (b + 1)) / BINS)) / 2;
    return values[Math.floor(share * values.length)];
  });
  const wanted = new Set(distinct.length < BINS ? distinct : picks);
  return distinct
    .slice(0, -1)
    .flatMap((value, i) => (wanted.has(value) ? [Math.fround((value + distinct[i + 1]) / 2)] : []));
}

export class Booster {
  private readonly thresholds: number[][];
  private readonly bins: Uint8Array;
  private readonly random = new Random(1);

  constructor(private readonly examples: Examples) {
    const { names, rows } = examples;
    this.thresholds = names.map((_, f) => thresholdsOf(rows, f));
    this.bins = new Uint8Array(rows.length * names.length);
    for (const [f, limits] of this.thresholds.entries()) {
      for (let i = 0; i < rows.length; i++) {
        let bin = 0;
        for (let step = BINS >> 1; step > 0; step >>= 1) if (rows[i][f] > limits[bin + step - 1]) bin += step;
        this.bins[i * names.length + f] = bin;
      }
    }
  }

  /** Learns to tell the examples labelled `wanted` from the rest. */
  fit(wanted: number, { trees, leaves, rate }: Effort): StoredForest {
    const { names, labels, weights } = this.examples;
    const scores = new Float32Array(labels.length);
    const [gradients, curvatures] = [new Float32Array(labels.length), new Float32Array(labels.length)];
    const nodes: { value: number; feature: number; skip: number }[] = [];
    for (let t = 0; t < trees; t++) {
      const members: number[] = [];
      for (let i = 0; i < labels.length; i++) {
        const chance = 1 / (1 + Math.exp(-scores[i]));
        const error = Number(labels[i] === wanted) - chance;
        const kept = Math.min(1, Math.max(0.05, Math.abs(error) / EASY)) * 0.7;
        if (this.random.next() >= kept) continue;
        gradients[i] = (weights[i] * error) / kept;
        curvatures[i] = (weights[i] * chance * (1 - chance)) / kept;
        members.push(i);
      }
      const used = Int32Array.from([...names.keys()].filter(() => this.random.chance(FEATURE_SHARE)));
      const root = this.grow(members, used, gradients, curvatures, leaves);
      const stepOf = (leaf: Node): number => rate * Math.max(-4, Math.min(4, leaf.gradient / (leaf.curvature + RIDGE)));
      const start = nodes.length;
      const store = (node: Node): void => {
        const at = nodes.length;
        const { feature, bin } = node.best;
        nodes.push(
          node.children
            ? { value: this.thresholds[feature][bin], feature, skip: 0 }
            : { value: stepOf(node), feature: LEAF, skip: 0 },
        );
        if (!node.children) return;
        store(node.children[0]);
        nodes[at].skip = nodes.length - at;
        store(node.children[1]);
      };
      store(root);
      for (let at = start; at < nodes.length; at++) if (nodes[at].feature === LEAF) nodes[at].skip = nodes.length - at;
      for (let i = 0; i < labels.length; i++) {
        let node = root;
        while (node.children)
          node = node.children[Number(this.bins[i * names.length + node.best.feature] > node.best.bin)];
        scores[i] += stepOf(node);
      }
    }
    const values = Buffer.from(Float32Array.from(nodes, (node) => node.value).buffer);
    const bytes = [values, Buffer.from(nodes.map((node) => node.feature)), Buffer.from(nodes.map((node) => node.skip))];
    return { features: names, nodes: Buffer.concat(bytes).toString("base64") };
  }

  private grow(all: number[], used: Int32Array, gradients: Float32Array, curvatures: Float32Array, most: number): Node {
    const { bins, thresholds } = this;
    const width = thresholds.length;
    const tally = (members: number[]): Float64Array => {
      const histogram = new Float64Array(2 * BINS * used.length);
      for (const i of members) {
        const [gradient, curvature, row] = [gradients[i], curvatures[i], i * width];
        for (let u = 0; u < used.length; u++) {
          const at = 2 * (u * BINS + bins[row + used[u]]);
          histogram[at] += gradient;
          histogram[at + 1] += curvature;
        }
      }
      return histogram;
    };
    const worth = (gradient: number, curvature: number): number => (gradient * gradient) / (curvature + RIDGE);
    const nodeOf = (members: number[], histogram: Float64Array): Node => {
      let [gradient, curvature] = [0, 0];
      for (let bin = 0; bin < BINS; bin++) {
        gradient += histogram[2 * bin];
        curvature += histogram[2 * bin + 1];
      }
      let best = { gain: 0, feature: 0, bin: 0 };
      for (const [u, feature] of used.entries()) {
        for (let bin = 0, g = 0, h = 0; bin < thresholds[feature].length; bin++) {
          g += histogram[2 * (u * BINS + bin)];
          h += histogram[2 * (u * BINS + bin) + 1];
          const gain = worth(g, h) + worth(gradient - g, curvature - h) - worth(gradient, curvature);
          if (gain > best.gain && Math.min(h, curvature - h) > 0.5) best = { gain, feature, bin };
        }
      }
      return { members, gradient, curvature, histogram, best };
    };

    const root = nodeOf(all, tally(all));
    const leaves = [root];
    while (leaves.length < most) {
      const node = leaves.reduce((a, b) => (b.best.gain > a.best.gain ? b : a));
      if (node.best.gain < 1) break;
      const sides: number[][] = [[], []];
      for (const i of node.members) sides[Number(bins[i * width + node.best.feature] > node.best.bin)].push(i);
      const smaller = Number(sides[1].length < sides[0].length);
      const small = tally(sides[smaller]);
      const histograms = [small, node.histogram.map((total, at) => total - small[at])];
      node.children = [nodeOf(sides[0], histograms[smaller]), nodeOf(sides[1], histograms[1 - smaller])];
      leaves.splice(leaves.indexOf(node), 1, ...node.children);
    }
    return root;
  }
}
