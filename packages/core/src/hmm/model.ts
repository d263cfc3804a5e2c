import { Trellis } from "./trellis.ts";

/** The states of a hidden Markov model and the moves between them. Moves that are not listed are forbidden. */
export interface Topology {
  /** For each state, the chance of starting in it (π) and the weight of ending in it. */
  start: number[];
  end: number[];
  moves: { from: number; to: number; probability: number }[];
}

/** The score of a state at a step, counted from 0: a table look-up, a template match or a network's output. */
export type Emissions = (step: number, state: number) => number;

/** An arc's label when it starts or ends a path; other arcs carry the index of their move. */
export const NO_MOVE = -1;

/** Lays a model out over `length` observations. State s at step t is node 1 + t * states + s. */
export function unroll({ start, end, moves }: Topology, length: number, emissions: Emissions): Trellis {
  const states = start.length;
  const trellis = new Trellis();
  for (let step = 0; step < length; step++) {
    trellis.beginStep();
    const first = trellis.nodeCount;
    for (let state = 0; state < states; state++) trellis.addNode();
    const scores = start.map((_, state) => emissions(step, state));
    if (step === 0) {
      for (const [state, chance] of start.entries()) trellis.addArc(0, first + state, chance * scores[state], NO_MOVE);
      continue;
    }
    for (const [index, { from, to, probability }] of moves.entries()) {
      if (scores[to] > 0) trellis.addArc(first - states + from, first + to, probability * scores[to], index);
    }
  }
  trellis.beginStep();
  const last = trellis.addNode();
  if (length > 0)
    for (const [state, weight] of end.entries()) trellis.addArc(last - states + state, last, weight, NO_MOVE);
  return trellis;
}

/**
 * The left-to-right model of a known text, as the emission network is trained (CTC): a state for each
 * character, with an optional blank state before and after. `classes` gives each state's emission class.
 */
export function spellingTopology(labels: number[]): Topology & { classes: number[] } {
  const classes = [0, ...labels.flatMap((label) => [label, 0])];
  const moves = classes.flatMap((label, to) => {
    const maySkip = label !== 0 && to > 1 && classes[to - 2] !== label;
    return [to, to - 1, maySkip ? to - 2 : -1]
      .filter((from) => from >= 0)
      .map((from) => ({ from, to, probability: 1 }));
  });
  return {
    classes,
    moves,
    start: classes.map((_, i) => Number(i < 2)),
    end: classes.map((_, i) => Number(i >= classes.length - 2)),
  };
}
