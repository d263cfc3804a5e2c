/** The paper's model of one character or one word: a start state, a state for each place, and an end state. */

import { baumWelch, type DiscreteModel } from "../../../hmm/baum-welch.ts";
import { logLikelihood } from "../../../hmm/measures.ts";
import { bestOf, setAside } from "../../../numeric/choose.ts";
import type { Random } from "../../../numeric/random.ts";
import { sum } from "../../../numeric/statistics.ts";
import { normalised } from "../letter-pairs.ts";
import type { Layout } from "./observe.ts";

export const STARTS = ["counts", "random"] as const;

export interface Training {
  start: (typeof STARTS)[number];
  baumWelch: boolean;
}

/** The count-based start's chance of moving on by one state. Staying and skipping a state share the rest. */
const ONWARD = 0.8;
/** Pseudo-counts for each state, as a share of the examples. */
const PSEUDO_COUNTS = 0.1;
const MOST_ROUNDS = 15;
const RANDOM_STARTS = 3;
const HELD_OUT = 0.15;

/** `@ O $`. The markers are the model's last two symbols, outside any alphabet. */
export function marked({ symbols }: DiscreteModel, sequence: number[]): number[] {
  return [symbols[0].length - 2, ...sequence, symbols[0].length - 1];
}

/** A model from weights for its permitted moves (by how far they go) and emissions (by place and symbol). */
function build(
  layout: Layout,
  moveWeight: (distance: number) => number,
  symbolWeight: (place: number, symbol: number) => number,
): DiscreteModel {
  const end = layout.length + 1;
  const kinds = Math.max(...layout.map(({ first, count }) => first + count));
  const row = (weight: (symbol: number) => number): number[] =>
    normalised(Array.from({ length: kinds + 2 }, (_, symbol) => weight(symbol)));
  const only = (wanted: number): number[] => Array.from({ length: end + 1 }, (_, state) => Number(state === wanted));
  const inner = layout.flatMap((_, place) => {
    const distances = [0, 1, 2].filter((distance) => place + 1 + distance <= end);
    return normalised(distances.map(moveWeight)).map((probability, distance) => ({
      from: place + 1,
      to: place + 1 + distance,
      probability,
    }));
  });
  return {
    start: only(0),
    end: only(end),
    moves: [{ from: 0, to: 1, probability: 1 }, ...inner, { from: end, to: 0, probability: 1 }],
    symbols: [
      row((symbol) => Number(symbol === kinds)),
      ...layout.map(({ first, count }, place) =>
        row((symbol) => (symbol >= first && symbol < first + count ? symbolWeight(place, symbol) : 0)),
      ),
      row((symbol) => Number(symbol === kinds + 1)),
    ],
  };
}

export function randomStart(layout: Layout, random: Random): DiscreteModel {
  const weight = (): number => random.between(0.05, 1);
  return build(layout, weight, weight);
}

/** State i emits by the frequencies at place i of the examples. */
export function countBasedStart(layout: Layout, examples: number[][]): DiscreteModel {
  const counts = layout.map(({ first, count }) => new Int32Array(first + count));
  for (const example of examples) for (const [place, row] of counts.entries()) row[example[place] ?? -1]++;
  return build(
    layout,
    (distance) => (distance === 1 ? ONWARD : (1 - ONWARD) / 2),
    (place, symbol) => counts[place][symbol] + (PSEUDO_COUNTS * Math.max(1, examples.length)) / layout[place].count,
  );
}

/** Runs Baum-Welch for as long as the likelihood of the held-out sequences rises. */
function improve(
  start: DiscreteModel,
  examples: number[][],
  heldOut: number[][],
  smoothing: number,
): { model: DiscreteModel; score: number } {
  const scored = (model: DiscreteModel): { model: DiscreteModel; score: number } => ({
    model,
    score: sum(heldOut.map((sequence) => logLikelihood(model, marked(model, sequence)))),
  });
  const sequences = examples.map((example) => marked(start, example));
  let best = scored(start);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const next = scored(baumWelch(best.model, sequences, smoothing).model);
    if (!(next.score > best.score + 1e-3 * heldOut.length)) break;
    best = next;
  }
  return best;
}

/** Learns one class's model from its own examples alone. */
export function learnModel(layout: Layout, examples: number[][], training: Training, random: Random): DiscreteModel {
  const begin = (from: number[][]): DiscreteModel =>
    training.start === "random" ? randomStart(layout, random) : countBasedStart(layout, from);
  if (!training.baumWelch) return begin(examples);
  const { kept, aside } = setAside(examples, HELD_OUT, random);
  const smoothing = (PSEUDO_COUNTS * kept.length) / Math.max(...layout.map(({ count }) => count));
  const tries = Array.from({ length: training.start === "random" ? RANDOM_STARTS : 1 }, () =>
    improve(begin(kept), kept, aside.length > 0 ? aside : kept, smoothing),
  );
  return bestOf(tries, ({ score }) => score).model;
}
