import type { DiscreteModel } from "../../../hmm/baum-welch.ts";
import { logLikelihood } from "../../../hmm/measures.ts";
import type { Random } from "../../../numeric/random.ts";
import { learnModel, marked, type Training } from "./left-to-right.ts";
import type { Layout } from "./observe.ts";

export interface Ranked {
  label: string;
  logLikelihood: number;
}

/** One model for each label. */
export type ForwardClassifier = { label: string; model: DiscreteModel }[];

export function learnClassifier(
  examples: Map<string, number[][]>,
  layout: Layout,
  training: Training,
  random: Random,
): ForwardClassifier {
  return [...examples].map(([label, own]) => ({ label, model: learnModel(layout, own, training, random) }));
}

/** Scores `@ O $` under every model, and gives the labels from best to worst. */
export function classify(classifier: ForwardClassifier, sequence: number[]): Ranked[] {
  return classifier
    .map(({ label, model }) => ({ label, logLikelihood: logLikelihood(model, marked(model, sequence)) }))
    .sort((a, b) => b.logLikelihood - a.logLikelihood || 0);
}

/** Scores only the path that visits each state once, for all the models together: a quick guide to the full scores. */
export function straightPathScorer(classifier: ForwardClassifier): (sequence: number[]) => Float32Array {
  const classes = classifier.length;
  const kinds = classifier[0].model.symbols[0].length;
  const columns: (Float32Array | undefined)[] = [];
  return (sequence) => {
    const scores = new Float32Array(classes);
    sequence.forEach((symbol, place) => {
      const at = place * kinds + symbol;
      columns[at] ??= Float32Array.from(classifier, ({ model }) => Math.log(model.symbols[place + 1][symbol]));
      const column = columns[at];
      for (let i = 0; i < classes; i++) scores[i] += column[i];
    });
    return scores;
  };
}
