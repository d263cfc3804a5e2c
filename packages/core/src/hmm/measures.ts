/** How well a discrete model describes sequences that it was not trained on: the second paper's two measures. */
import { argMax } from "../numeric/choose.ts";
import { forward } from "./algorithms.ts";
import { type DiscreteModel, emissionsOf } from "./baum-welch.ts";
import { unroll } from "./model.ts";

/** log P(O | λ), summed over all paths. */
export function logLikelihood(model: DiscreteModel, sequence: number[]): number {
  return forward(unroll(model, sequence.length, emissionsOf(model, sequence))).logLikelihood;
}

/** Row t holds the chance of each symbol coming next, given symbols 0 to t: the scaled α, through A and then B. */
export function predictions(model: DiscreteModel, sequence: number[]): Float64Array[] {
  const { alpha } = forward(unroll(model, sequence.length, emissionsOf(model, sequence)));
  const states = model.start.length;
  return sequence.map((_, step) => {
    const next = new Float64Array(model.symbols[0].length);
    for (const { from, to, probability } of model.moves) {
      const flow = alpha[1 + step * states + from] * probability;
      if (flow > 0)
        for (let symbol = 0; symbol < next.length; symbol++) next[symbol] += flow * model.symbols[to][symbol];
    }
    return next;
  });
}

export interface Measures {
  /** Nats a symbol. */
  logLikelihood: number;
  /** The share of symbols that were the likeliest to follow the ones before them. */
  predicted: number;
}

/** The sequences begin and end with markers, which are not counted as symbols. */
export function measureModels(cases: { model: DiscreteModel; sequence: number[] }[]): Measures {
  let [total, right, symbols] = [0, 0, 0];
  for (const { model, sequence } of cases) {
    total += logLikelihood(model, sequence);
    symbols += sequence.length - 2;
    const expected = predictions(model, sequence).slice(0, -2);
    right += expected.filter((chances, step) => argMax(chances) === sequence[step + 1]).length;
  }
  return { logLikelihood: total / symbols, predicted: right / symbols };
}
