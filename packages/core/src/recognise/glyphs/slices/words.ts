/** The paper's two word classifiers. Both take the letters that the character classifier read. */

import { type DiscreteModel, emissionsOf } from "../../../hmm/baum-welch.ts";
import { bestPath } from "../../../hmm/decoders.ts";
import type { Random } from "../../../numeric/random.ts";
import { normalised } from "../letter-pairs.ts";
import { classify, type ForwardClassifier } from "./classifier.ts";
import { learnModel, marked, type Training } from "./left-to-right.ts";

/** Chances, at each place of a misspelt example. */
const WRONG = 0.1;
const MISSING = 0.03;
const EXTRA = 0.03;
const EXTRA_IS_NEIGHBOUR = 0.7;
/** What a count of zero becomes in the Viterbi classifier. */
const UNSEEN = 1e-10;

export function misspell(word: string, letters: string, random: Random): string {
  return [...word]
    .map((letter, i) => {
      const kept = random.chance(MISSING) ? "" : random.chance(WRONG) ? random.pick(letters) : letter;
      if (!random.chance(EXTRA)) return kept;
      return kept + random.pick(random.chance(EXTRA_IS_NEIGHBOUR) ? word.slice(i, i + 2) : letters);
    })
    .join("");
}

function symbolsOf(text: string, letters: string): number[] {
  return [...text].map((letter) => letters.indexOf(letter)).filter((symbol) => symbol >= 0);
}

export interface WordTraining extends Training {
  /** Misspellings for each word. */
  examples: number;
}

/** One word's model for the forward word classifier: a state for each letter, trained on misspellings. */
export function learnWord(word: string, letters: string, training: WordTraining, random: Random): ForwardClassifier[0] {
  const layout = [...word].map(() => ({ first: 0, count: letters.length }));
  const examples = Array.from({ length: training.examples }, () => symbolsOf(misspell(word, letters, random), letters));
  // No path fits an example with fewer letters than half the states.
  const usable = examples.filter((example) => 2 * example.length >= word.length);
  return { label: word, model: learnModel(layout, usable, training, random) };
}

export function classifyWord(classifier: ForwardClassifier, read: string, letters: string): string {
  return classify(classifier, symbolsOf(read, letters))[0].label;
}

/** Mismatches over the shorter length, plus the difference in length. */
export function hamming(a: string, b: string): number {
  let distance = Math.abs(a.length - b.length);
  for (let i = Math.min(a.length, b.length) - 1; i >= 0; i--) distance += Number(a.charCodeAt(i) !== b.charCodeAt(i));
  return distance;
}

/** One model for a whole dictionary: a state for each letter, and one each for the start and the end. */
export class ViterbiWordClassifier {
  readonly model: DiscreteModel;

  /**
   * @param words Commonest first and otherwise in alphabetical order, which is how ties are broken.
   * @param confusions Row i counts what the character classifier read when it was shown letter i.
   */
  constructor(
    private readonly words: string[],
    private readonly letters: string,
    confusions: number[][],
  ) {
    const [start, end] = [letters.length, letters.length + 1];
    const only = (wanted: number): number[] => Array.from({ length: end + 1 }, (_, i) => Number(i === wanted));
    const pairs = only(-1).map(() => only(-1));
    for (const word of words) {
      const states = [start, ...symbolsOf(word, letters), end];
      for (let i = 1; i < states.length; i++) pairs[states[i - 1]][states[i]]++;
    }
    pairs[end][start] = 1;
    const chances = (counts: number[]): number[] => normalised(counts.map((count) => count || UNSEEN));
    this.model = {
      start: only(start),
      end: only(end),
      moves: pairs.flatMap((row, from) => chances(row).map((probability, to) => ({ from, to, probability }))),
      symbols: [...confusions.map((row) => [...chances(row), 0, 0]), only(start), only(end)],
    };
  }

  /** The likeliest true letters behind a reading, which need not be a word. */
  decode(read: string): string {
    const { model, letters } = this;
    const sequence = marked(model, symbolsOf(read, letters));
    const states = bestPath(model, sequence.length, emissionsOf(model, sequence)).slice(1, -1);
    return states.map((state) => letters[state]).join("");
  }

  /** The word at least Hamming distance from those letters. */
  classify(read: string, among = this.words): string {
    const decoded = this.decode(read);
    return among.reduce((best, word) => (hamming(word, decoded) < hamming(best, decoded) ? word : best));
  }
}
