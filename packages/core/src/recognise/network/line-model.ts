import { Trellis } from "../../hmm/trellis.ts";
import { COST_STEP, type Ngram, ngramSymbol } from "../language/ngram.ts";
import { type Frames, RIVALS } from "./frames.ts";

/** A class is tried at a frame when the network gives it this chance. */
const LEAST_EMISSION = 0.002;
/** States are dropped below this share of the best one, or past this number. */
const BEAM = 2e-4;
const MOST_STATES = 12;
/** The states that one step can reach. */
const REACHED = MOST_STATES * RIVALS;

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

function caseOf(character: string): number {
  return character !== character.toLowerCase() ? 1 : character !== character.toUpperCase() ? 0 : -1;
}

/**
 * The character HMMs chained into a model of any line. A state is a class of the network with the n-gram's
 * context. Only the states that the emissions make likely are ever built.
 */
export class LineModel {
  private readonly trellis = new Trellis();
  private readonly symbols: Int32Array;
  /** 0 for a small letter, 1 for a capital, -1 for the rest. */
  private readonly cases: Int32Array;
  private readonly transitions: Float64Array;
  /** The states of two steps, one in each half. */
  private readonly contexts = new Int32Array(2 * REACHED);
  private readonly classes = new Int32Array(2 * REACHED);
  private readonly scores = new Float64Array(2 * REACHED);
  /** The context that the last `transition` led to. */
  private context = 0;

  /** @param weight The power to which the n-gram's probabilities are raised. */
  constructor(
    alphabet: string,
    private readonly ngram: Ngram | undefined,
    weight: number,
  ) {
    this.symbols = Int32Array.of(0, ...[...alphabet].map(ngramSymbol));
    this.cases = Int32Array.of(-1, ...[...alphabet].map(caseOf));
    this.transitions = new Float64Array(512).map((_, steps) => Math.exp(weight * (USUAL_COST - steps * COST_STEP)));
  }

  /** Step t + 1 is frame t, and an arc's label is the class of the character that it begins, or 0. Valid until the next call. */
  expand(frames: Frames): Trellis {
    const { ngram } = this;
    const trellis = this.trellis.clear();
    ngram?.cost(0, 32);
    this.contexts[0] = 4 * (ngram?.context ?? 0);
    this.classes[0] = 0;
    this.scores[0] = 1;
    for (let frame = 0; frame < frames.count; frame++) this.step(frames, frame);
    const last = trellis.firstNode[frames.count];
    trellis.beginStep();
    const end = trellis.addNode();
    for (let node = last; node < end; node++) trellis.addArc(node, end, 1, 0);
    return trellis;
  }

  /** Adds the states that a frame's likely classes lead to. */
  private step({ labels, chances }: Frames, frame: number): void {
    const { trellis, contexts, classes, scores } = this;
    const firstNode = trellis.firstNode[frame];
    const nextNode = trellis.nodeCount;
    const first = (frame & 1) * REACHED;
    const end = first + nextNode - firstNode;
    const start = REACHED - first;
    const least = end - first > MOST_STATES ? this.leastKept(first, end) : BEAM;
    trellis.beginStep();
    let stop = start;
    let best = 0;
    for (let state = first, used = 0; state < end && used < MOST_STATES; state++) {
      if (scores[state] < least) continue;
      used++;
      for (let at = RIVALS * frame, last = at + RIVALS; at < last; at++) {
        if (chances[at] < LEAST_EMISSION && at > last - RIVALS) break;
        const label = labels[at];
        const begun = label === classes[state] ? 0 : label;
        this.context = contexts[state];
        const weight = begun === 0 ? chances[at] : chances[at] * this.transition(label);
        let next = start;
        while (next < stop && (contexts[next] !== this.context || classes[next] !== label)) next++;
        if (next === stop) {
          trellis.addNode();
          contexts[stop] = this.context;
          classes[stop] = label;
          scores[stop++] = 0;
        }
        trellis.addArc(firstNode + state - first, nextNode + next - start, weight, begun);
        scores[next] += scores[state] * weight;
        if (scores[next] > best) best = scores[next];
      }
    }
    for (let state = start; state < stop; state++) scores[state] /= best;
  }

  private leastKept(first: number, end: number): number {
    return Math.max(BEAM, this.scores.slice(first, end).sort()[end - first - MOST_STATES]);
  }

  /** The weight of beginning a character in `context`, which moves on past it. */
  private transition(label: number): number {
    const { ngram } = this;
    if (!ngram) return 1;
    const before = this.context & 3;
    const kind = this.cases[label];
    const spelling = Math.min(COST_CAP / COST_STEP, ngram.cost(this.context >> 2, this.symbols[label]));
    this.context =
      4 * ngram.context + (kind < 0 ? NO_LETTER : kind === 0 ? SMALL : before >= CAPITAL ? CAPITALS : CAPITAL);
    return this.transitions[(spelling + (kind < 0 ? 0 : CASE_COSTS[2 * before + kind] / COST_STEP)) | 0];
  }
}
