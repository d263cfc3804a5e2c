import { Trellis } from "../hmm/trellis.ts";
import type { Frames } from "./network.ts";
import { COST_STEP, type Ngram, ngramSymbol } from "./ngram.ts";

/** A class is tried at a frame when the network gives it this chance. */
const LEAST_EMISSION = 0.002;
/** States are dropped below this share of the best one, or past this number. */
const BEAM = 2e-4;
const MOST_STATES = 12;
const MOST_CLASSES = 6;

/** Nats. No character costs more than the cap, so names and foreign words stay readable; each gets the usual cost back. */
const COST_CAP = 9;
const USUAL_COST = 2.6;

/** What came before, for letter case: no letter, a small letter, one capital, or several. */
const NO_LETTER = 0;
const SMALL = 1;
const CAPITAL = 2;
const CAPITALS = 3;
/** Nats, for a small letter and for a capital after each of those. */
const CASE_COSTS = [0, 0, 0, 5, 0, 1.5, 3.5, 0];

/**
 * The character HMMs chained into a model of any line. A state is a class of the network with the n-gram's
 * context. Only the states that the emissions make likely are ever built.
 */
export class LineModel {
  private readonly trellis = new Trellis();
  private readonly symbols: number[];
  /** 0 for a small letter, 1 for a capital, -1 for the rest. */
  private readonly cases: number[];
  private readonly transitions: Float64Array;
  private readonly likely = new Int32Array(MOST_CLASSES);
  private contexts = new Int32Array(MOST_STATES * MOST_CLASSES);
  private classes = this.contexts.slice();
  private scores = new Float64Array(this.contexts.length);
  private nextContexts = this.contexts.slice();
  private nextClasses = this.contexts.slice();
  private nextScores = this.scores.slice();

  /** @param weight The power to which the n-gram's probabilities are raised. */
  constructor(
    alphabet: string,
    private readonly ngram: Ngram | undefined,
    weight: number,
  ) {
    this.symbols = [0, ...[...alphabet].map(ngramSymbol)];
    this.cases = [-1, ...[...alphabet].map((c) => (/\p{Lu}/u.test(c) ? 1 : /\p{Ll}/u.test(c) ? 0 : -1))];
    this.transitions = new Float64Array(512).map((_, steps) => Math.exp(weight * (USUAL_COST - steps * COST_STEP)));
  }

  /** Step t + 1 is frame t, and an arc's label is the class of the character that it begins, or 0. Valid until the next call. */
  expand(frames: Frames): Trellis {
    const { ngram, likely, symbols, cases, transitions } = this;
    const trellis = this.trellis.clear();
    ngram?.cost(0, 32);
    this.contexts[0] = 4 * (ngram?.context ?? 0);
    this.classes[0] = 0;
    this.scores[0] = 1;
    let states = 1;
    let first = 0;
    for (let frame = 0; frame < frames.count; frame++) {
      const { contexts, classes, scores, nextContexts, nextClasses, nextScores } = this;
      const tried = this.likelyClasses(frames, frame);
      const least = states > MOST_STATES ? scores.slice(0, states).sort()[states - MOST_STATES] : 0;
      trellis.beginStep();
      const nextFirst = trellis.nodeCount;
      let nextStates = 0;
      let best = 0;
      for (let state = 0, used = 0; state < states && used < MOST_STATES; state++) {
        if (scores[state] < BEAM || scores[state] < least) continue;
        used++;
        for (let i = 0; i < tried; i++) {
          const label = likely[i];
          const begins = label !== 0 && label !== classes[state];
          let weight = frames.chances[frame * frames.classes + label];
          let context = contexts[state];
          if (begins && ngram) {
            const before = context & 3;
            const kind = cases[label];
            const spelling = Math.min(COST_CAP / COST_STEP, ngram.cost(context >> 2, symbols[label]));
            weight *= transitions[(spelling + (kind < 0 ? 0 : CASE_COSTS[2 * before + kind] / COST_STEP)) | 0];
            context =
              4 * ngram.context + (kind < 0 ? NO_LETTER : kind === 0 ? SMALL : before >= CAPITAL ? CAPITALS : CAPITAL);
          }
          let next = 0;
          while (next < nextStates && (nextContexts[next] !== context || nextClasses[next] !== label)) next++;
          if (next === nextStates) {
            nextStates++;
            trellis.addNode();
            nextContexts[next] = context;
            nextClasses[next] = label;
            nextScores[next] = 0;
          }
          trellis.addArc(first + state, nextFirst + next, weight, begins ? label : 0);
          nextScores[next] += scores[state] * weight;
          best = Math.max(best, nextScores[next]);
        }
      }
      for (let state = 0; state < nextStates; state++) nextScores[state] /= best;
      this.swap();
      states = nextStates;
      first = nextFirst;
    }
    trellis.beginStep();
    const end = trellis.addNode();
    for (let state = 0; state < states; state++) trellis.addArc(first + state, end, 1, 0);
    return trellis;
  }

  /** Fills `likely`, best first, and says how many there are. */
  private likelyClasses({ chances, classes }: Frames, frame: number): number {
    const { likely } = this;
    const row = frame * classes;
    const least = Math.min(LEAST_EMISSION, 0.9 / classes);
    let count = 0;
    for (let label = 0, rest = 1; label < classes && rest >= least; label++) {
      const chance = chances[row + label];
      rest -= chance;
      if (chance < least || (count === MOST_CLASSES && chance <= chances[row + likely[count - 1]])) continue;
      if (count < MOST_CLASSES) count++;
      let at = count - 1;
      for (; at > 0 && chances[row + likely[at - 1]] < chance; at--) likely[at] = likely[at - 1];
      likely[at] = label;
    }
    return count;
  }

  private swap(): void {
    const { contexts, classes, scores } = this;
    this.contexts = this.nextContexts;
    this.classes = this.nextClasses;
    this.scores = this.nextScores;
    this.nextContexts = contexts;
    this.nextClasses = classes;
    this.nextScores = scores;
  }
}
