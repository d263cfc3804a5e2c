import type { LineFinder, Models } from "../models/load.ts";

/** The hidden units of a network of the character filter's kind. It gives log-odds. */
export type Units = number[][];

/** What finds words in photographs: `scene.json` in a model folder, which gives it its version and checksum. */
export interface SceneModel extends LineFinder {
  /** Whether a word ends between two glyphs. */
  spacer: Units;
  /** How well a proposed word's box will match a true one: on its own evidence, and then beside its rivals. */
  verifier: Units;
  arbiter: Units;
  /** How many of the search's three passes run. Fewer serve only to measure what each contributes. */
  passes?: number;
}

const parsed = new WeakMap<Models, SceneModel>();

/** @throws ModelError */
export function sceneModel(models: Models): SceneModel {
  const model: SceneModel = parsed.get(models) ?? JSON.parse(models.part("scene.json").toString());
  parsed.set(models, model);
  return model;
}
