/** The choices of recogniser and decoder. */

/** The first of each list is the default. */
export const RECOGNISERS = ["hybrid", "slices", "cells"] as const;
export const DECODERS = ["viterbi", "elimination", "bayes"] as const;
export const WORD_CLASSIFIERS = ["viterbi", "forward", "none"] as const;
/** Neither is the default: each line goes to the recogniser that suits it. */
export const WRITINGS = ["print", "hand"] as const;

export type Writing = (typeof WRITINGS)[number];
export type Recogniser = (typeof RECOGNISERS)[number];
export type Decoder = (typeof DECODERS)[number];
export type WordClassifier = (typeof WORD_CLASSIFIERS)[number];

export interface RecogniserSettings {
  recogniser?: Recogniser;
  decoder?: Decoder;
  /** Reads every line as print, or as handwriting. */
  writing?: Writing;
  /** How `slices` corrects words. */
  wordClassifier?: WordClassifier;
}
