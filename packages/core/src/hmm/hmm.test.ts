import { describe, expect, test } from "vitest";
import { argMax, bestOf } from "../numeric/choose.ts";
import { Random } from "../numeric/random.ts";
import { sum } from "../numeric/statistics.ts";
import { normalised } from "../recognise/glyphs/letter-pairs.ts";
import { viterbi } from "./algorithms.ts";
import { baumWelch, type DiscreteModel, emissionsOf, expectation, stateChances } from "./baum-welch.ts";
import { decode } from "./decoders.ts";
import { logLikelihood, measureModels, predictions } from "./measures.ts";
import { spellingTopology, unroll } from "./model.ts";

const SYMBOLS = 3;
const upTo = (count: number) => Array.from({ length: count }, (_, i) => i);

/** Some moves and emissions are forbidden, but never a whole row. */
function randomModel(random: Random, states = random.integer(1, 4)): DiscreteModel {
  const row = (length: number) => {
    const sure = random.integer(0, length - 1);
    return normalised(upTo(length).map((i) => (i === sure || random.chance(0.8) ? random.between(0.01, 1) : 0)));
  };
  const moves = upTo(states).flatMap((from) => row(states).map((probability, to) => ({ from, to, probability })));
  return {
    start: row(states),
    end: upTo(states).map(() => random.between(0.1, 1)),
    moves: moves.filter((move) => move.probability > 0),
    symbols: upTo(states).map(() => row(SYMBOLS)),
  };
}

function sequencesOf(kinds: number, length: number): number[][] {
  return length === 0 ? [[]] : sequencesOf(kinds, length - 1).flatMap((rest) => upTo(kinds).map((i) => [...rest, i]));
}

function everyPath(model: DiscreteModel, sequence: number[]) {
  const move = (from: number, to: number) => model.moves.find((m) => m.from === from && m.to === to)?.probability ?? 0;
  return sequencesOf(model.start.length, sequence.length).map((states) => ({
    states,
    chance: states.reduce(
      (p, state, t) => p * (t ? move(states[t - 1], state) : model.start[state]) * model.symbols[state][sequence[t]],
      model.end[states[states.length - 1]],
    ),
  }));
}

const total = (paths: { chance: number }[]) => sum(paths.map((path) => path.chance));
const cases = upTo(150).map((seed) => {
  const random = new Random(seed);
  const model = randomModel(random);
  const sequence = upTo(random.integer(1, 5)).map(() => random.integer(0, SYMBOLS - 1));
  return { model, sequence, emissions: emissionsOf(model, sequence), paths: everyPath(model, sequence) };
});
const possible = cases.filter(({ paths }) => total(paths) > 0);

describe("against every path of a short sequence", () => {
  test("the forward pass gives their sum, and -Infinity when there is none", () => {
    expect(possible.length).toBeLessThan(cases.length);
    for (const { model, sequence, paths } of cases) {
      expect(logLikelihood(model, sequence)).toBeCloseTo(Math.log(total(paths)), 9);
    }
  });

  test("forward-backward gives each state's and each move's share", () => {
    for (const { model, sequence, emissions, paths } of possible) {
      const { occupancy, moves } = expectation(model, sequence.length, emissions);
      const states = model.start.length;
      occupancy.forEach((chance, at) => {
        const through = paths.filter((path) => path.states[Math.floor(at / states)] === at % states);
        expect(chance).toBeCloseTo(total(through) / total(paths), 9);
      });
      model.moves.forEach(({ from, to }, i) => {
        const times = (path: number[]) => path.filter((state, t) => state === to && path[t - 1] === from).length;
        expect(moves[i]).toBeCloseTo(sum(paths.map((path) => path.chance * times(path.states))) / total(paths), 9);
      });
    }
  });

  test("Viterbi finds the best, variable elimination the best marginals, and Bayes the best of each step alone", () => {
    let disagreements = 0;
    for (const { model, sequence, emissions, paths } of possible) {
      const prior = normalised(model.end);
      const run = (decoder: Parameters<typeof decode>[0]) =>
        decode(decoder, { ...model, prior }, sequence.length, emissions).map(({ state }) => state);
      const best = bestOf(paths, (path) => path.chance).chance;
      expect(paths.find((path) => `${path.states}` === `${run("viterbi")}`)?.chance).toBeCloseTo(best, 12);
      expect(viterbi(unroll(model, sequence.length, emissions)).logProbability).toBeCloseTo(Math.log(best), 9);
      const marginals = (t: number) => prior.map((_, state) => total(paths.filter((path) => path.states[t] === state)));
      expect(run("elimination")).toEqual(sequence.map((_, t) => argMax(marginals(t))));
      expect(run("bayes")).toEqual(sequence.map((_, t) => argMax(prior.map((p, state) => p * emissions(t, state)))));
      disagreements += Number(`${run("viterbi")}` !== `${run("elimination")}`);
    }
    expect(disagreements).toBeGreaterThan(0);
  });

  test("a prediction is the chance of the longer sequence over that of its beginning", () => {
    for (const { model, sequence } of possible) {
      const open = { ...model, end: model.end.map(() => 1) };
      predictions(model, sequence)[sequence.length - 1].forEach((chance, next) => {
        expect(chance).toBeCloseTo(total(everyPath(open, [...sequence, next])) / total(everyPath(open, sequence)), 9);
      });
    }
  });

  test("the model of a known text sums the frame labellings that spell it", () => {
    const random = new Random(1);
    const chances = upTo(5).map(() => normalised(upTo(SYMBOLS).map(() => random.next())));
    for (const labels of [[1], [1, 2], [1, 1], [2, 1, 2], [1, 1, 1], [1, 1, 1, 1]]) {
      const spelling = sequencesOf(SYMBOLS, 5).filter(
        (path) => `${path.filter((c, t) => c && c !== path[t - 1])}` === `${labels}`,
      );
      const expected = sum(spelling.map((path) => path.reduce((p, c, t) => p * chances[t][c], 1)));
      const topology = spellingTopology(labels);
      const { logLikelihood } = stateChances(topology, 5, (t, state) => chances[t][topology.classes[state]]);
      expect(logLikelihood).toBeCloseTo(Math.log(expected), 9);
    }
  });
});

test("scaling keeps a long sequence from underflowing", () => {
  const coin = { start: [1], end: [1], moves: [{ from: 0, to: 0, probability: 1 }], symbols: [[0.5, 0.5]] };
  expect(logLikelihood(coin, new Array(5000).fill(0))).toBeCloseTo(5000 * Math.log(0.5), 6);
});

test("the two measures leave out the markers", () => {
  const moves = [0, 1, 2].map((from) => ({ from, to: from + 1, probability: 1 }));
  const symbols = [
    [0, 0, 1, 0],
    [0.8, 0.2, 0, 0],
    [0.3, 0.7, 0, 0],
    [0, 0, 0, 1],
  ];
  const model = { start: [1, 0, 0, 0], end: [0, 0, 0, 1], moves, symbols };
  const measures = measureModels([{ model, sequence: [2, 0, 0, 3] }]);
  expect(measures.logLikelihood).toBeCloseTo(Math.log(0.8 * 0.3) / 2);
  expect(measures.predicted).toBe(0.5);
});

describe("Baum-Welch", () => {
  test("without smoothing never lowers the likelihood, and keeps forbidden entries at 0", () => {
    let gain = 0;
    for (const seed of upTo(40)) {
      const random = new Random(seed);
      const start = randomModel(random, 3);
      const drawn = upTo(12).map(() => upTo(random.integer(2, 8)).map(() => random.integer(0, SYMBOLS - 1)));
      const sequences = drawn.filter((sequence) => logLikelihood(start, sequence) > Number.NEGATIVE_INFINITY);
      let round = baumWelch(start, sequences);
      for (let i = 0; i < 12; i++) {
        const next = baumWelch(round.model, sequences);
        expect(next.logLikelihood).toBeGreaterThanOrEqual(round.logLikelihood - 1e-9);
        gain += next.logLikelihood - round.logLikelihood;
        round = next;
      }
      for (const [state, row] of baumWelch(start, sequences, 0.5).model.symbols.entries()) {
        expect(sum(row)).toBeCloseTo(1, 9);
        expect(row.map((p) => p === 0)).toEqual(start.symbols[state].map((p) => p === 0));
      }
    }
    expect(gain).toBeGreaterThan(40);
  });

  test("counts the symbols of a state that is certain, and leaves a state that is never visited", () => {
    const moves = [0, 1].map((state) => ({ from: state, to: state, probability: 1 }));
    const model = {
      start: [1, 0],
      end: [1, 1],
      moves,
      symbols: [
        [0.5, 0.5],
        [0.9, 0.1],
      ],
    };
    expect(
      baumWelch(model, [
        [0, 1],
        [1, 1],
      ]).model.symbols,
    ).toEqual([
      [0.25, 0.75],
      [0.9, 0.1],
    ]);
  });
});
