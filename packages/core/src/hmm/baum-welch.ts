import { arcPosteriors, backward, type Forward, forward } from "./algorithms.ts";
import { type Emissions, NO_MOVE, type Topology, unroll } from "./model.ts";

/** What one sequence says about the hidden states. */
export interface Expectation {
  logLikelihood: number;
  /** γ: the chance of state s at step t, at t * states + s. */
  occupancy: Float64Array;
  /** The expected number of times that each move is taken. */
  moves: Float64Array;
}

/** The expectation step, for any kind of emission. All is 0 for a sequence that the model cannot produce. */
export function expectation(topology: Topology, length: number, emissions: Emissions): Expectation {
  const trellis = unroll(topology, length, emissions);
  const pass = forward(trellis);
  const beta = backward(trellis, pass);
  const moves = new Float64Array(topology.moves.length);
  arcPosteriors(trellis, pass, beta).forEach((chance, arc) => {
    if (trellis.label[arc] !== NO_MOVE) moves[trellis.label[arc]] += chance;
  });
  return { logLikelihood: pass.logLikelihood, occupancy: gamma(pass, beta), moves };
}

/** The same without the moves, for a model whose transitions are not being learnt. */
export function stateChances(topology: Topology, length: number, emissions: Emissions): Omit<Expectation, "moves"> {
  const trellis = unroll(topology, length, emissions);
  const pass = forward(trellis);
  return { logLikelihood: pass.logLikelihood, occupancy: gamma(pass, backward(trellis, pass)) };
}

function gamma({ alpha }: Forward, beta: Float64Array): Float64Array {
  const occupancy = new Float64Array(alpha.length - 2);
  for (let i = 0; i < occupancy.length; i++) occupancy[i] = alpha[i + 1] * beta[i + 1];
  return occupancy;
}

/** A model whose states emit symbols from a table (B). */
export interface DiscreteModel extends Topology {
  symbols: number[][];
}

export function emissionsOf({ symbols }: DiscreteModel, sequence: number[]): Emissions {
  return (step, state) => symbols[state][sequence[step]];
}

/** Counts become probabilities. Forbidden entries stay 0, and a row that was never visited stays as it was. */
function reestimate(old: number[], counts: number[], smoothing: number): number[] {
  if (!counts.some((count) => count > 0)) return old;
  const smoothed = counts.map((count, i) => (old[i] > 0 ? count + smoothing : 0));
  const total = smoothed.reduce((a, b) => a + b);
  return smoothed.map((count) => count / total);
}

/**
 * One round of Baum-Welch over separate sequences. Gives the new model and the old one's log-likelihood.
 * @param smoothing Added to each permitted count.
 */
export function baumWelch(
  model: DiscreteModel,
  sequences: number[][],
  smoothing = 0,
): { model: DiscreteModel; logLikelihood: number } {
  const states = model.start.length;
  const starts = model.start.map(() => 0);
  const taken = model.moves.map(() => 0);
  const emitted = model.symbols.map((row) => new Float64Array(row.length));
  let logLikelihood = 0;
  for (const sequence of sequences) {
    const expected = expectation(model, sequence.length, emissionsOf(model, sequence));
    logLikelihood += expected.logLikelihood;
    for (let move = 0; move < taken.length; move++) taken[move] += expected.moves[move];
    for (let state = 0; state < states; state++) {
      const row = emitted[state];
      for (let step = 0; step < sequence.length; step++)
        row[sequence[step]] += expected.occupancy[step * states + state];
      starts[state] += expected.occupancy[state] ?? 0;
    }
  }
  const moves = model.moves.map((move) => ({ ...move }));
  for (let state = 0; state < states; state++) {
    const row = [...moves.keys()].filter((move) => moves[move].from === state);
    const probabilities = reestimate(
      row.map((move) => moves[move].probability),
      row.map((move) => taken[move]),
      smoothing,
    );
    for (const [i, move] of row.entries()) moves[move].probability = probabilities[i];
  }
  const symbols = model.symbols.map((row, state) => reestimate(row, [...emitted[state]], smoothing));
  return {
    model: { start: reestimate(model.start, starts, smoothing), end: model.end, moves, symbols },
    logLikelihood,
  };
}
