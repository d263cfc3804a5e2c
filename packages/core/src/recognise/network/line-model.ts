import { Trellis } from "../../hmm/trellis.ts";
import type { Language } from "../language/language.ts";
import { COST_STEP, type Ngram, ngramSymbol } from "../language/ngram.ts";
import { canBeIn, inScript, SCRIPTS } from "../language/scripts.ts";
import { type Frames, RIVALS } from "./frames.ts";

/** A class is tried at a frame when the network gives it this chance. */
const LEAST_EMISSION = 0.002;

export interface Search {
  /** States are dropped below this share of the best one, or past this number. */
  beam: number;
  states: number;
  /** Nats that each character gets back, so that the n-gram does not favour leaving characters out. */
  refund: number;
}

const SEARCH: Search = { beam: 2e-4, states: 12, refund: 2.6 };

/** Nats. No character costs more than the cap, so names and foreign words stay readable. */
const COST_CAP = 9;
/** Nats: the cap for figures and signs, of which running text says little. */
const SIGN_CAP = 7;
/** Nats: for changing script between words and within one, and for a letter in a script that has no n-gram. */
const SWITCH_COSTS = [2, 7];
const UNMODELLED_COST = 2.9;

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

/** How the classes are priced while the text is in one script. */
interface ScriptModel {
  ngram: Ngram | undefined;
  /** For each class: its n-gram symbol, and the index of the script that it leads to. */
  symbols: Int32Array;
  leadsTo: Int32Array;
  /** The n-gram's context after a space. */
  start: number;
}

type Priced = Pick<Language, "script" | "ngram">;

/** One for each script, in the order of the languages. A network with no shared classes has a single one. */
function scriptModels(alphabet: string, languages: Priced[], sharesLookAlikes: boolean): ScriptModel[] {
  const scripts = [...new Set([...languages.map(({ script }) => script), ...SCRIPTS])].slice(
    0,
    sharesLookAlikes ? 3 : 1,
  );
  const classes = [" ", ...alphabet];
  const homes = classes.map((letter) => scripts.map((script) => sharesLookAlikes && canBeIn(letter, script)));
  return scripts.map((script, own) => {
    const ngram = languages.find((language) => language.script === script)?.ngram;
    ngram?.cost(0, 32);
    return {
      ngram,
      start: ngram?.context ?? 0,
      symbols: Int32Array.from(classes, (letter) => ngramSymbol(sharesLookAlikes ? inScript(letter, script) : letter)),
      leadsTo: Int32Array.from(homes, (fits) => (fits[own] || !fits.includes(true) ? own : fits.indexOf(true))),
    };
  });
}

/**
 * The character HMMs chained into a model of any line. A state is a class of the network with a context: the n-gram's,
 * times 16, plus 4 times the script, plus the letter case. Only the states that the emissions make likely are ever built.
 */
export class LineModel {
  private readonly trellis = new Trellis();
  private readonly scripts: ScriptModel[];
  private readonly isPriced: boolean;
  /** 0 for a small letter, 1 for a capital, -1 for the rest. */
  private readonly cases: Int32Array;
  private readonly transitions: Float64Array;
  /** The states of two steps, one in each half. */
  private readonly contexts: Int32Array;
  private readonly classes: Int32Array;
  private readonly scores: Float64Array;
  /** The context that the last `transition` led to. */
  private context = 0;

  /**
   * @param languages At most one for each script. Lines begin in the script of the first.
   * @param weight The power to which the n-grams' probabilities are raised.
   */
  constructor(
    alphabet: string,
    languages: Priced[],
    weight: number,
    sharesLookAlikes = false,
    private readonly search = SEARCH,
  ) {
    this.scripts = scriptModels(alphabet, languages, sharesLookAlikes);
    this.isPriced = languages.length > 0;
    this.cases = Int32Array.of(-1, ...[...alphabet].map(caseOf));
    this.contexts = new Int32Array(2 * RIVALS * search.states);
    this.classes = new Int32Array(this.contexts.length);
    this.scores = new Float64Array(this.contexts.length);
    this.transitions = new Float64Array(512).map((_, steps) => Math.exp(weight * (search.refund - steps * COST_STEP)));
  }

  /** Step t + 1 is frame t, and an arc's label is the class of the character that it begins, or 0. Valid until the next call. */
  expand(frames: Frames): Trellis {
    const trellis = this.trellis.clear();
    this.contexts[0] = 16 * this.scripts[0].start;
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
    const { beam, states } = this.search;
    const first = (frame & 1) * RIVALS * states;
    const end = first + nextNode - firstNode;
    const start = RIVALS * states - first;
    const least = end - first > states ? this.leastKept(first, end) : beam;
    trellis.beginStep();
    let stop = start;
    let best = 0;
    for (let state = first, used = 0; state < end && used < states; state++) {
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
    return Math.max(this.search.beam, this.scores.slice(first, end).sort()[end - first - this.search.states]);
  }

  /** The weight of beginning a character in `context`, which moves on past it. */
  private transition(label: number): number {
    if (!this.isPriced) return 1;
    const before = this.context & 3;
    const from = (this.context >> 2) & 3;
    const script = this.scripts[from].leadsTo[label];
    const { ngram, symbols, start } = this.scripts[script];
    const kind = this.cases[label];
    let steps = UNMODELLED_COST / COST_STEP;
    let node = 0;
    if (ngram) {
      const cap = (kind < 0 && symbols[label] !== 32 ? SIGN_CAP : COST_CAP) / COST_STEP;
      steps = Math.min(cap, ngram.cost(script === from ? this.context >> 4 : start, symbols[label]));
      node = ngram.context;
    }
    if (script !== from) steps += SWITCH_COSTS[before === NO_LETTER ? 0 : 1] / COST_STEP;
    this.context =
      16 * node + 4 * script + (kind < 0 ? NO_LETTER : kind === 0 ? SMALL : before >= CAPITAL ? CAPITALS : CAPITAL);
    return this.transitions[(steps + (kind < 0 ? 0 : CASE_COSTS[2 * before + kind] / COST_STEP)) | 0];
  }
}
