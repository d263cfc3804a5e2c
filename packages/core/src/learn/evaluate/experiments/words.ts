/** The paper's experiments on words. */

import type { Random } from "../../../numeric/random.ts";
import type { Ink } from "../../../recognise/glyphs/binarise.ts";
import { classify, learnClassifier } from "../../../recognise/glyphs/slices/classifier.ts";
import { STARTS } from "../../../recognise/glyphs/slices/left-to-right.ts";
import { FEATURE_SETS, FEATURES, layoutOf } from "../../../recognise/glyphs/slices/observe.ts";
import { classifyWord, learnWord, misspell, ViterbiWordClassifier } from "../../../recognise/glyphs/slices/words.ts";
import { confusionCounts } from "../../train/slices.ts";
import { COUNTED, splitEach } from "./characters.ts";
import { mapEach, observeAll, percent, type Table } from "./material.ts";

const SHORT_LIST = 20;
const TRIALS = 10;
/** Training sizes, as multiples of the number of samples. */
const SIZES = [0.25, 1, 2, 4, 8, 16];

/** The forward word classifier on a short list, tried on fresh misspellings. */
export function wordsBySize(dictionary: string[], letters: string, samples: number, random: Random): Table {
  const words = dictionary.filter((word) => word.length > 3).slice(0, SHORT_LIST);
  const tests = words.flatMap((word) =>
    Array.from({ length: samples / 2 }, () => [word, misspell(word, letters, random)]),
  );
  const trainings = [COUNTED, ...STARTS.map((start) => ({ start, baumWelch: true }))];
  const rows = SIZES.map((size) => Math.ceil(size * samples)).map((examples) => [
    examples,
    ...trainings.map((training) => {
      const classifier = words.map((word) => learnWord(word, letters, { ...training, examples }, random));
      return percent(
        tests.filter(([word, read]) => classifyWord(classifier, read, letters) === word).length,
        tests.length,
      );
    }),
  ]);
  return {
    name: "words-by-size",
    title: `Misspelt words put right (%) by training size, ${words.length} words`,
    columns: ["examples a word", "counts", "counts, Baum-Welch", "random, Baum-Welch"],
    rows,
    plot: true,
  };
}

/** Each word is spelt with glyphs that neither the classifier nor its confusion matrix has seen. */
export function wordCorrection(glyphs: Map<string, Ink[]>, dictionary: string[], random: Random): Table {
  const letters = [...glyphs.keys()].join("");
  const forward = dictionary.map((word) => learnWord(word, letters, { ...COUNTED, examples: 100 }, random));
  const rows = FEATURE_SETS.map((set) => {
    const { kept, aside } = splitEach(observeAll(glyphs, FEATURES[set]), 0.3, random);
    const { kept: confused, aside: test } = splitEach(aside, 0.5, random);
    const classifier = learnClassifier(kept, layoutOf(FEATURES[set]), COUNTED, random);
    const viterbi = new ViterbiWordClassifier(dictionary, letters, confusionCounts(classifier, confused));
    const readAs = mapEach(test, (own) => own.map((one) => classify(classifier, one)[0].label));
    const spelt = (word: string): string => word.replace(/./gu, (letter) => random.pick(readAs.get(letter) ?? []));
    const trials = dictionary.flatMap((word) => Array.from({ length: TRIALS }, () => [word, spelt(word)]));
    const right = (correct: (read: string) => string): number =>
      percent(trials.filter(([word, read]) => correct(read) === word).length, trials.length);
    return [
      set,
      right((read) => read),
      right((read) => viterbi.classify(read)),
      right((read) => classifyWord(forward, read, letters)),
    ];
  });
  return {
    name: "word-correction",
    title: `Words right (%), ${dictionary.length} words and ${TRIALS} trials of each`,
    columns: ["features", "uncorrected", "Viterbi classifier", "forward classifier"],
    rows,
  };
}
