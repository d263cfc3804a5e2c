/** Forward, backward and Viterbi, after Rabiner (1989), with his scaling. */
import type { Trellis } from "./trellis.ts";

export interface Forward {
  /** For each node, α scaled to sum to 1 over its step. */
  alpha: Float64Array;
  /** The factor c of each step. */
  scales: Float64Array;
  /** log P(O | λ); -Infinity when no path reaches the end. */
  logLikelihood: number;
}

/** The steps' factors are multiplied up, and a logarithm taken only when the product nears the end of its range. */
const isExtreme = (product: number): boolean => product < 1e-40 || product > 1e40;

export function forward(trellis: Trellis): Forward {
  const { from, to, weight, steps, firstArc, firstNode } = trellis;
  const alpha = new Float64Array(trellis.nodeCount);
  const scales = new Float64Array(steps);
  let logLikelihood = 0;
  let product = 1;
  alpha[0] = 1;
  for (let step = 1; step < steps; step++) {
    let total = 0;
    for (let arc = firstArc[step], end = trellis.endOfArcs(step); arc < end; arc++) {
      const flow = alpha[from[arc]] * weight[arc];
      alpha[to[arc]] += flow;
      total += flow;
    }
    if (total === 0) return { alpha, scales, logLikelihood: Number.NEGATIVE_INFINITY };
    scales[step] = 1 / total;
    product *= total;
    if (isExtreme(product) || step + 1 === steps) {
      logLikelihood += Math.log(product);
      product = 1;
    }
    for (let node = firstNode[step], end = trellis.endOfNodes(step); node < end; node++) alpha[node] /= total;
  }
  return { alpha, scales, logLikelihood };
}

/** β for each node, scaled so that α β is the chance of passing through it (γ). */
export function backward(trellis: Trellis, { scales }: Forward): Float64Array {
  const { from, to, weight, firstArc } = trellis;
  const beta = new Float64Array(trellis.nodeCount);
  beta[trellis.nodeCount - 1] = 1;
  for (let step = trellis.steps - 1; step > 0; step--) {
    for (let arc = firstArc[step], end = trellis.endOfArcs(step); arc < end; arc++) {
      beta[from[arc]] += scales[step] * weight[arc] * beta[to[arc]];
    }
  }
  return beta;
}

/** The chance of taking each arc (ξ). */
export function arcPosteriors(trellis: Trellis, { alpha, scales }: Forward, beta: Float64Array): Float64Array {
  const { from, to, weight, firstArc } = trellis;
  const posteriors = new Float64Array(trellis.arcCount);
  for (let step = 1; step < trellis.steps; step++) {
    for (let arc = firstArc[step], end = trellis.endOfArcs(step); arc < end; arc++) {
      posteriors[arc] = alpha[from[arc]] * scales[step] * weight[arc] * beta[to[arc]];
    }
  }
  return posteriors;
}

/** The arcs of the likeliest path, one for each step after the start; none when no path reaches the end. */
export function viterbi(trellis: Trellis): { arcs: Int32Array; logProbability: number } {
  const { from, to, weight, steps, firstArc, firstNode } = trellis;
  const delta = new Float64Array(trellis.nodeCount);
  const entry = new Int32Array(trellis.nodeCount);
  let logProbability = 0;
  let product = 1;
  delta[0] = 1;
  for (let step = 1; step < steps; step++) {
    let best = 0;
    for (let arc = firstArc[step], end = trellis.endOfArcs(step); arc < end; arc++) {
      const score = delta[from[arc]] * weight[arc];
      if (score <= delta[to[arc]]) continue;
      delta[to[arc]] = score;
      entry[to[arc]] = arc;
      if (score > best) best = score;
    }
    if (best === 0) return { arcs: new Int32Array(0), logProbability: Number.NEGATIVE_INFINITY };
    product *= best;
    if (isExtreme(product) || step + 1 === steps) {
      logProbability += Math.log(product);
      product = 1;
    }
    for (let node = firstNode[step], end = trellis.endOfNodes(step); node < end; node++) delta[node] /= best;
  }
  const arcs = new Int32Array(steps - 1);
  for (let i = steps - 2, node = trellis.nodeCount - 1; i >= 0; node = from[arcs[i--]]) arcs[i] = entry[node];
  return { arcs, logProbability };
}
