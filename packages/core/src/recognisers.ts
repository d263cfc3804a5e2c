/** The choice of recogniser and decoder. All but the default are loaded only when they are asked for. */
import type { GreyImage } from "./image/grey.ts";
import type { Models } from "./models/load.ts";
import type { Language } from "./recognise/language.ts";
import type { Look, Reading } from "./recognise/line-reader.ts";

/** The first of each list is the default. */
export const RECOGNISERS = ["hybrid", "slices", "cells"] as const;
export const DECODERS = ["viterbi", "elimination", "bayes"] as const;
export const WORD_CLASSIFIERS = ["viterbi", "forward", "none"] as const;

export type Recogniser = (typeof RECOGNISERS)[number];
export type Decoder = (typeof DECODERS)[number];
export type WordClassifier = (typeof WORD_CLASSIFIERS)[number];

export interface RecogniserSettings {
  recogniser?: Recogniser;
  decoder?: Decoder;
  /** How `slices` corrects words. */
  wordClassifier?: WordClassifier;
}

/**
 * Reads a line again, given the hybrid's reading of it, the look behind that reading and the page's language.
 * The new reading has no words when this recogniser sees none.
 */
export type Reread = (image: GreyImage, look: Look, reading: Reading, language?: Language) => Reading;

async function open(
  models: Models,
  { recogniser, decoder, wordClassifier }: Required<RecogniserSettings>,
): Promise<Reread | undefined> {
  if (recogniser === "slices")
    return (await import("./slices/recogniser.ts")).openSlices(models, decoder, wordClassifier);
  if (recogniser === "cells") return (await import("./cells/recogniser.ts")).openCells(models, decoder);
  return decoder === "viterbi" ? undefined : (await import("./hmm/frame-decoders.ts")).frameDecoder(models, decoder);
}

const opened = new WeakMap<Models, Map<string, ReturnType<typeof open>>>();

/** Undefined for the hybrid with Viterbi, whose reading stands as it is. Each is opened once. @throws ModelError */
export function openRecogniser(models: Models, settings: RecogniserSettings): Promise<Reread | undefined> {
  const { recogniser = "hybrid", decoder = "viterbi", wordClassifier = "viterbi" } = settings;
  const known = opened.get(models) ?? new Map();
  const key = [recogniser, decoder, wordClassifier].join();
  if (!known.has(key)) opened.set(models, known.set(key, open(models, { recogniser, decoder, wordClassifier })));
  return known.get(key);
}
