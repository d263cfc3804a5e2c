import type { Forward } from "../../hmm/algorithms.ts";
import type { Trellis } from "../../hmm/trellis.ts";

/** Spellings less likely than this are not followed, so no step holds more prefixes than MOST_PREFIXES. */
const LEAST_SPELLING = 0.002;
const MOST_PREFIXES = 512;

/** A line's trellis after the forward and backward passes. */
export interface Passes extends Pick<Forward, "alpha" | "scales"> {
  trellis: Trellis;
  beta: Float64Array;
  alphabet: string;
}

/** The prefixes at two steps, one in each half: the node that each has reached, its text and the flow along it. */
const nodes = new Int32Array(2 * MOST_PREFIXES);
const flows = new Float64Array(2 * MOST_PREFIXES);
const texts = new Array<string>(2 * MOST_PREFIXES).fill("");

/** Carries the prefixes from `first` to `end` over one step, into the other half, and gives where they end there. */
function advance({ trellis, beta, scales, alphabet }: Passes, step: number, first: number, end: number): number {
  const { from, to, weight, label, firstArc } = trellis;
  const start = first ^ MOST_PREFIXES;
  let next = start;
  for (let arc = firstArc[step]; arc < firstArc[step + 1]; arc++) {
    for (let prefix = first; prefix < end; prefix++) {
      if (nodes[prefix] !== from[arc]) continue;
      const flow = flows[prefix] * weight[arc] * scales[step];
      if (!(flow * beta[to[arc]] >= LEAST_SPELLING)) continue;
      const text = label[arc] === 0 ? texts[prefix] : texts[prefix] + alphabet[label[arc] - 1];
      let same = start;
      while (same < next && (nodes[same] !== to[arc] || texts[same] !== text)) same++;
      if (same === next) {
        nodes[next] = to[arc];
        texts[next] = text;
        flows[next++] = 0;
      }
      flows[same] += flow;
    }
  }
  return next;
}

/** Sums the paths over the given frames by what they spell: the forward pass, kept apart by prefix. */
export function spellingsBetween(passes: Passes, firstFrame: number, lastFrame: number): Map<string, number> {
  const { firstNode } = passes.trellis;
  let first = 0;
  let end = 0;
  for (let node = firstNode[firstFrame]; node < firstNode[firstFrame + 1]; node++) {
    nodes[end] = node;
    texts[end] = "";
    flows[end++] = passes.alpha[node];
  }
  for (let step = firstFrame + 1; step <= lastFrame + 1; step++, first ^= MOST_PREFIXES)
    end = advance(passes, step, first, end);
  const spellings = new Map<string, number>();
  for (let prefix = first; prefix < end; prefix++) {
    const text = texts[prefix].trim();
    spellings.set(text, (spellings.get(text) ?? 0) + flows[prefix] * passes.beta[nodes[prefix]]);
  }
  return spellings;
}
