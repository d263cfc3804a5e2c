import { pack } from "../../models/packed.ts";
import { CELLS_PART } from "../../recognise/glyphs/cells/recogniser.ts";
import { PREPARATION, type Preparation } from "../../recognise/glyphs/prepare.ts";
import type { Training } from "../../recognise/glyphs/slices/left-to-right.ts";
import { FEATURES, type Features } from "../../recognise/glyphs/slices/observe.ts";
import { SLICES_PART } from "../../recognise/glyphs/slices/recogniser.ts";
import { trainCells } from "../train/cells.ts";
import { harvestGlyphs } from "../train/harvest.ts";
import { trainSlices } from "../train/slices.ts";
import type { Learnt, Lesson } from "./hybrid.ts";

export interface GlyphOptions extends Partial<Preparation>, Partial<Training> {
  features?: Features["set"];
  slices?: number;
  factor?: number;
}

/** The defaults, with those of the chosen values that are given. */
function withDefaults<T extends object>(defaults: T, chosen: Partial<T>): T {
  return Object.fromEntries(
    Object.entries(defaults).map(([key, value]) => [key, chosen[key as keyof T] ?? value]),
  ) as T;
}

/** Trains `slices`, `cells` or both from nothing. Undefined when no glyph could be told apart. */
export function learnGlyphs(
  { lines, text, random, progress }: Omit<Lesson, "models">,
  recognisers: ("slices" | "cells")[],
  options: GlyphOptions,
): Learnt | undefined {
  const features = withDefaults(FEATURES[options.features ?? "improved"], options);
  // The literal features cannot tell a letter from half of one, so they keep the paper's own cuts.
  const cutting = features.set === "literal" ? "boundaries" : PREPARATION.cutting;
  const preparation = withDefaults({ ...PREPARATION, cutting }, options);
  const harvest = harvestGlyphs(lines, preparation, random, (share) => progress("glyphs", share));
  if (harvest.samples.size === 0) return undefined;
  progress("characters", 0);
  const parts: Learnt["parts"] = {};
  if (recognisers.includes("cells")) parts[CELLS_PART] = pack(trainCells(harvest, text, random));
  if (recognisers.includes("slices")) {
    const training = withDefaults<Training>({ start: "counts", baumWelch: true }, options);
    parts[SLICES_PART] = pack(trainSlices(harvest, text, { ...training, features }, random));
  }
  const seen = new Set(lines.flatMap((line) => [...line.text]));
  return {
    parts,
    added: [...harvest.samples.keys()].join("").trim(),
    unlearnt: [...seen].filter((character) => !harvest.samples.has(character)).join(""),
  };
}
