/** The word classifiers on running text, where a forced match would destroy names and old spellings. */
import { distance } from "fastest-levenshtein";
import { grouped } from "../../../numeric/choose.ts";
import { Random } from "../../../numeric/random.ts";
import type { WordClassifier } from "../../../settings.ts";
import { wordHash } from "../../language/dictionary.ts";
import type { GlyphWord } from "../read.ts";
import type { ForwardClassifier } from "./classifier.ts";
import { classifyWord, learnWord, ViterbiWordClassifier } from "./words.ts";

export interface Lexicon {
  /** The small letters. */
  letters: string;
  /** In small letters; commonest first, and then alphabetically. */
  words: string[];
  /** Row i counts the letters that were read for letter i, on glyphs that the classifier was not trained on. */
  confusions: number[][];
}

/** A word read with more confidence than this is left alone. */
const DOUBTFUL = 0.9;
/** A correction may change one letter in this many. */
const LETTERS_FOR_AN_EDIT = 4;
const MOST_EDITS = 2;
const MOST_RIVALS = 20;
const PLAIN = /^([^\p{L}\d]*)(\p{Ll}+)([^\p{L}\d-]*)$/u;

/** Corrects doubtful plain words to a near dictionary word, and keeps what was read as `raw`. */
export function corrector(
  { letters, words, confusions }: Lexicon,
  kind: WordClassifier,
): (word: GlyphWord) => GlyphWord {
  if (kind === "none") return (word) => word;
  const known = new Set(words);
  const byLength = grouped(words, (word) => word.length);
  const viterbi = new ViterbiWordClassifier(words, letters, confusions);
  const models = new Map<string, ForwardClassifier[0]>();
  const modelOf = (word: string): ForwardClassifier[0] => {
    // Seeded by the word, so that a page reads the same whatever was read before it.
    const training = { start: "counts", baumWelch: false, examples: 100 } as const;
    const model = models.get(word) ?? learnWord(word, letters, training, new Random(wordHash(word)));
    models.set(word, model);
    return model;
  };
  return (word) => {
    const [, before, body, after] = PLAIN.exec(word.text) ?? [];
    if (!body || known.has(body) || word.chances.reduce((a, b) => a * b) > DOUBTFUL) return word;
    const edits = Math.min(MOST_EDITS, Math.floor(body.length / LETTERS_FOR_AN_EDIT));
    const lengths = edits === 0 ? [] : [0, -1, 1].map((change) => body.length + change);
    const rivals = lengths.flatMap((length) => byLength.get(length)?.filter((w) => distance(w, body) <= edits) ?? []);
    if (rivals.length === 0) return word;
    const chosen =
      kind === "viterbi"
        ? viterbi.classify(body, rivals)
        : classifyWord(rivals.slice(0, MOST_RIVALS).map(modelOf), body, letters);
    return { ...word, text: before + chosen + after, raw: word.text };
  };
}
