/** Touching and broken letters: every way to join fragments into characters, and the choice among them. */
import { viterbi } from "../../hmm/algorithms.ts";
import { Trellis } from "../../hmm/trellis.ts";
import type { Piece } from "./boundaries.ts";
import { BAND } from "./prepare.ts";

/** The fragments `from` to `to - 1`, taken as one character. */
export interface Join extends Piece {
  from: number;
  to: number;
}

/** Pixels. */
const WIDEST = 2.4 * BAND.xHeight;
const WIDEST_BREAK = 0.2 * BAND.xHeight;
const MOST_FRAGMENTS = 5;

/** In order of their first fragment. */
export function joinsOf(fragments: Piece[]): Join[] {
  return fragments.flatMap(({ left, right }, from) => {
    const joins = [{ left, right, from, to: from + 1 }];
    for (let last = from + 1; last < Math.min(fragments.length, from + MOST_FRAGMENTS); last++) {
      const next = fragments[last];
      if (next.right - left > WIDEST || next.left - fragments[last - 1].right > WIDEST_BREAK) break;
      joins.push({ left, right: next.right, from, to: last + 1 });
    }
    return joins;
  });
}

/** The joins that cover all the fragments with the highest total worth. */
export function bestJoins(joins: Join[], worth: (join: Join) => number): Join[] {
  const best: { total: number; last?: Join }[] = [{ total: 0 }];
  for (const join of joins) {
    const total = best[join.from].total + worth(join);
    if (!best[join.to] || total > best[join.to].total) best[join.to] = { total, last: join };
  }
  const chosen: Join[] = [];
  for (let last = best[best.length - 1].last; last; last = best[last.from].last) chosen.push(last);
  return chosen.reverse();
}

/** The likeliest join for each of `length` known characters; none when they cannot be made to fit. */
export function alignJoins(joins: Join[], length: number, chance: (place: number, join: number) => number): Join[] {
  const trellis = new Trellis();
  const fragments = joins.at(-1)?.to ?? 0;
  let nodes = new Map([[0, 0]]);
  for (let place = 0; place < length; place++) {
    const [before, left] = [nodes, length - place - 1];
    nodes = new Map();
    trellis.beginStep();
    for (const [index, { from, to }] of joins.entries()) {
      const source = before.get(from);
      if (source === undefined || fragments - to < left || fragments - to > left * MOST_FRAGMENTS) continue;
      const target = nodes.get(to) ?? trellis.addNode();
      nodes.set(to, target);
      trellis.addArc(source, target, chance(place, index), index);
    }
  }
  return Array.from(viterbi(trellis).arcs, (arc) => joins[trellis.label[arc]]);
}
