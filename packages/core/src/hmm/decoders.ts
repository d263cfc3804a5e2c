/** The second paper's three ways from emissions to states. */
import { argMax } from "../numeric/choose.ts";
import { sum } from "../numeric/statistics.ts";
import type { Decoder } from "../settings.ts";
import { viterbi } from "./algorithms.ts";
import { stateChances } from "./baum-welch.ts";
import { type Emissions, type Topology, unroll } from "./model.ts";

export interface Chain extends Topology {
  /** The chance of each state, wherever it stands. */
  prior: number[];
}

/** A state for each step, with the chance that the decoder gives it there. */
export type Decoded = { state: number; chance: number }[];

function likeliest(weights: ArrayLike<number>): Decoded[number] {
  const state = argMax(weights);
  return { state, chance: weights[state] / sum(weights) };
}

/** The states of the likeliest path; none when no path reaches the end. */
export function bestPath(topology: Topology, length: number, emissions: Emissions): number[] {
  const trellis = unroll(topology, length, emissions);
  return Array.from(viterbi(trellis).arcs.subarray(0, -1), (arc) => (trellis.to[arc] - 1) % topology.start.length);
}

/** Bayes judges each step alone, variable elimination takes each step's best marginal, and Viterbi the best path. */
export function decode(decoder: Decoder, chain: Chain, length: number, emissions: Emissions): Decoded {
  if (decoder === "bayes") {
    return Array.from({ length }, (_, step) => likeliest(chain.prior.map((p, state) => p * emissions(step, state))));
  }
  const states = chain.start.length;
  const { occupancy } = stateChances(chain, length, emissions);
  if (decoder === "elimination") {
    return Array.from({ length }, (_, step) => likeliest(occupancy.subarray(step * states, (step + 1) * states)));
  }
  return bestPath(chain, length, emissions).map((state, step) => ({ state, chance: occupancy[step * states + state] }));
}
