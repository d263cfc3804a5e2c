import { hash } from "node:crypto";
import type { RecogniserSettings } from "@galley/core/settings";
import type { Result } from "@galley/formats/result";
import type { Format, OutputOptions } from "@galley/formats/write/options";

/** Everything that a user can choose and that changes what is read. All of it enters the fingerprint. */
export interface RecognitionSettings extends RecogniserSettings {
  language?: string;
  mode?: "page" | "scene";
}

/** Which files are written, and where. None of it enters the fingerprint. */
export interface Delivery {
  out: string;
  formats: Format[];
  output: OutputOptions;
}

/** What a run or a batch asks for. */
export interface Plan extends Delivery {
  settings: RecognitionSettings;
  /** Read again what is already done. */
  force: boolean;
}

/** The code and the models that do the reading. */
export interface EngineIdentity {
  version: string;
  /** A digest of the engine's code. */
  build: string;
  /** A digest of the model folder. */
  models: string;
}

/** Galley's own files under the output folder: batch records, and the finished pages of unfinished documents. */
export const STATE_FOLDER = "_galley";

export function shortDigest(...parts: unknown[]): string {
  return hash("sha256", JSON.stringify(parts)).slice(0, 16);
}

export function provenance(
  { version, build, models }: EngineIdentity,
  settings: RecognitionSettings,
): Result["engine"] {
  const chosen = Object.entries(settings).filter(([, value]) => value !== undefined);
  chosen.sort(([a], [b]) => (a < b ? -1 : 1));
  return { version, models, settings: Object.fromEntries(chosen), fingerprint: shortDigest(build, models, chosen) };
}
