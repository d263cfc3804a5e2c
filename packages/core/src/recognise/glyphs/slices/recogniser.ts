import { logLikelihood } from "../../../hmm/measures.ts";
import type { Models } from "../../../models/load.ts";
import { unpack } from "../../../models/packed.ts";
import type { Decoder, WordClassifier } from "../../../settings.ts";
import type { Reread } from "../../reread.ts";
import { chainOf, type LetterPairs } from "../letter-pairs.ts";
import { type Preparation, prepareLine } from "../prepare.ts";
import { asReading, type GlyphReader, JUNK, readGlyphs } from "../read.ts";
import { type ForwardClassifier, straightPathScorer } from "./classifier.ts";
import { corrector, type Lexicon } from "./correct.ts";
import { marked } from "./left-to-right.ts";
import { type Features, observer } from "./observe.ts";

export const SLICES_PART = "slices.bin";

export interface SlicesModel {
  preparation: Preparation;
  features: Features;
  letterPairs: LetterPairs;
  /** In the order of the alphabet, which begins with the space. */
  classifier: ForwardClassifier;
  lexicon: Lexicon;
}

/** The improved features tell of the same ink several times over, so they count for less against the letter pairs. */
const EMISSION_WEIGHT = { literal: 1, improved: 0.4 };
/** The classes that get a forward pass, of those that the straight path ranks first. */
const SHORTLIST = 6;

function slicesReader({ preparation, features, letterPairs, classifier }: Omit<SlicesModel, "lexicon">): GlyphReader {
  const observe = observer(features);
  const straight = straightPathScorer(classifier);
  const weight = EMISSION_WEIGHT[features.set];
  const characters = [...classifier.keys()].filter((i) => i !== JUNK);
  return {
    alphabet: classifier.map(({ label }) => label).join(""),
    preparation,
    chain: chainOf(letterPairs),
    pieceCost: 4,
    score(ink, piece, final) {
      const sequence = observe(ink, piece);
      const rough = straight(sequence);
      if (!final) return rough.map((score) => weight * score);
      const scores = rough.map(() => Number.NEGATIVE_INFINITY);
      const ranked = characters.toSorted((a, b) => rough[b] - rough[a]);
      // The literal features rank too poorly for a shortlist, and their models are small.
      for (const i of features.set === "literal" ? ranked : ranked.slice(0, SHORTLIST)) {
        const { model } = classifier[i];
        scores[i] = weight * logLikelihood(model, marked(model, sequence));
      }
      return scores;
    },
  };
}

export function openSlices(models: Models, decoder: Decoder, wordClassifier: WordClassifier): Reread {
  const model = unpack<SlicesModel>(models.part(SLICES_PART));
  const reader = slicesReader(model);
  const correct = corrector(model.lexicon, wordClassifier);
  return (image, _, reading) =>
    asReading(readGlyphs(prepareLine(image, reading.path, model.preparation), reader, decoder).map(correct), reading);
}
