/** Opens the chosen recogniser and decoder. All but the default are loaded only when they are asked for. */
import type { Models } from "../models/load.ts";
import type { RecogniserSettings } from "../settings.ts";
import type { Reread } from "./reread.ts";

async function open(
  models: Models,
  { recogniser, decoder, wordClassifier }: Required<Omit<RecogniserSettings, "writing">>,
): Promise<Reread | undefined> {
  if (recogniser === "slices")
    return (await import("./glyphs/slices/recogniser.ts")).openSlices(models, decoder, wordClassifier);
  if (recogniser === "cells") return (await import("./glyphs/cells/recogniser.ts")).openCells(models, decoder);
  return decoder === "viterbi"
    ? undefined
    : (await import("./network/frame-decoders.ts")).frameDecoder(models, decoder);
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
