import { groupBy } from "../numeric/statistics.ts";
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

const entries = new WeakMap<Topology["moves"], ReturnType<typeof groupBy>>();

const reused = new Trellis();

/** Lays a model out over `length` observations, until the next call. State s at step t is node 1 + t * states + s. */
export function unroll({ start, end, moves }: Topology, length: number, emissions: Emissions): Trellis {
  const states = start.length;
  const into =
    entries.get(moves) ??
    groupBy(
      Int32Array.from(moves, (move) => move.to),
      states,
    );
  entries.set(moves, into);
  const trellis = reused.clear();
  // Arcs are laid only from states that some path reaches.
  let [reached, reachedBefore] = [new Uint8Array(states), new Uint8Array(states)];
  for (let step = 0; step < length; step++) {
    trellis.beginStep();
    const first = trellis.nodeCount;
    [reached, reachedBefore] = [reachedBefore.fill(0), reached];
    for (let state = 0; state < states; state++) {
      const node = trellis.addNode();
      const score = emissions(step, state);
      if (score === 0) continue;
      if (step === 0 && start[state] > 0) {
        trellis.addArc(0, node, start[state] * score, NO_MOVE);
        reached[state] = 1;
      }
      for (let at = into.start[state]; at < into.start[state + 1]; at++) {
        const { from, probability } = moves[into.items[at]];
        if (!reachedBefore[from]) continue;
        trellis.addArc(first - states + from, node, probability * score, into.items[at]);
        reached[state] = 1;
      }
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
