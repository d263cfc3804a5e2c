/** The paper's experiments on single characters. */

import { measureModels } from "../../../hmm/measures.ts";
import { setAside } from "../../../numeric/choose.ts";
import type { Random } from "../../../numeric/random.ts";
import type { Ink } from "../../../recognise/glyphs/binarise.ts";
import { classify, type ForwardClassifier, learnClassifier } from "../../../recognise/glyphs/slices/classifier.ts";
import { marked, STARTS, type Training } from "../../../recognise/glyphs/slices/left-to-right.ts";
import { FEATURE_SETS, FEATURES, type Features, layoutOf } from "../../../recognise/glyphs/slices/observe.ts";
import { mapEach, observeAll, percent, type Table } from "./material.ts";

type Sequences = Map<string, number[][]>;

export const COUNTED: Training = { start: "counts", baumWelch: false };
const TESTED = 0.1;
const SWEPT = { slices: [3, 5, 7, 11, 15, 20], factors: [1.3, 4.6, 15, 35] };
const SHARES = [0.03, 0.1, 0.25, 0.5, 1];

/** Sets a share of each letter's examples aside, at random. */
export function splitEach(all: Sequences, share: number, random: Random): { kept: Sequences; aside: Sequences } {
  const parts = mapEach(all, (own) => setAside(own, share, random));
  return { kept: mapEach(parts, ({ kept }) => kept), aside: mapEach(parts, ({ aside }) => aside) };
}

function accuracy(classifier: ForwardClassifier, test: Sequences): number {
  const verdicts = [...test].flatMap(([label, own]) => own.map((one) => classify(classifier, one)[0].label === label));
  return percent(verdicts.filter(Boolean).length, verdicts.length);
}

export function starts(glyphs: Map<string, Ink[]>, random: Random): Table {
  const rows = FEATURE_SETS.flatMap((set) => {
    const { kept, aside } = splitEach(observeAll(glyphs, FEATURES[set]), TESTED, random);
    return STARTS.flatMap((start) =>
      [false, true].map((baumWelch) => {
        const classifier = learnClassifier(kept, layoutOf(FEATURES[set]), { start, baumWelch }, random);
        const { logLikelihood, predicted } = measureModels(
          classifier.flatMap(({ label, model }) =>
            (aside.get(label) ?? []).map((one) => ({ model, sequence: marked(model, one) })),
          ),
        );
        const measures = [Number(logLikelihood.toFixed(3)), percent(predicted, 1)];
        return [set, start, baumWelch ? "after" : "before", accuracy(classifier, aside), ...measures];
      }),
    );
  });
  return {
    name: "starts",
    title: "Both starts, before and after Baum-Welch",
    columns: [
      "features",
      "start",
      "Baum-Welch",
      "characters right, %",
      "log-likelihood a symbol",
      "next symbol right, %",
    ],
    rows,
  };
}

export function sweep(glyphs: Map<string, Ink[]>, set: Features["set"], random: Random): Table {
  const trial = (features: Features): number => {
    const { kept, aside } = splitEach(observeAll(glyphs, features), TESTED, random);
    return accuracy(learnClassifier(kept, layoutOf(features), COUNTED, random), aside);
  };
  return {
    name: `sweep-${set}`,
    title: `Characters right (%) by N and C, ${set} features`,
    columns: ["N", ...SWEPT.factors.map((factor) => `C = ${factor}`)],
    rows: SWEPT.slices.map((slices) => [slices, ...SWEPT.factors.map((factor) => trial({ set, slices, factor }))]),
    plot: true,
  };
}

export function charactersBySize(glyphs: Map<string, Ink[]>, random: Random): Table {
  const splits = FEATURE_SETS.map((set) => ({ set, ...splitEach(observeAll(glyphs, FEATURES[set]), TESTED, random) }));
  const [{ length: most }] = splits[0].kept.values();
  const rows = [...new Set(SHARES.map((share) => Math.ceil(share * most)))].map((size) => [
    size,
    ...splits.map(({ set, kept, aside }) => {
      const fewer = mapEach(kept, (own) => own.slice(0, size));
      return accuracy(learnClassifier(fewer, layoutOf(FEATURES[set]), COUNTED, random), aside);
    }),
  ]);
  const columns = ["examples a letter", ...FEATURE_SETS];
  return { name: "characters-by-size", title: "Characters right (%) by training size", columns, rows, plot: true };
}
