import { hash } from "node:crypto";
import type { RecogniserSettings } from "@galley/core/settings";
import type { ExistingTextChoice, Format } from "@galley/formats";
import type { Result } from "@galley/formats/result";
import type { Delivery } from "@galley/storage";

/** Everything that a user can choose and that changes what is read. All of it enters the fingerprint. */
export interface RecognitionSettings extends RecogniserSettings {
  language?: string;
  existingText?: ExistingTextChoice;
  mode?: "page" | "scene";
}

/** An ALTO or PAGE file that gives the blocks of a source, or of one of its pages. */
export interface LayoutFile {
  uri: string;
  page?: number;
  bytes: Uint8Array;
  sha256: string;
}

/** What a run or a batch asks for. */
export interface Plan extends Delivery {
  /** `layout` is the digest of one source's `layoutFiles`. */
  settings: RecognitionSettings & { layout?: string };
  /** Where ALTO or PAGE files give the sources' blocks. */
  layout?: string;
  /** Only in the plan for one source. */
  layoutFiles?: LayoutFile[];
  /** Read again what is already done. */
  force: boolean;
  /** The formats to write for each folder as a volume, once its pages are done. */
  volume?: Format[];
  /** The pages to read of each source, where not all are wanted. */
  pages?: [first: number, last: number][];
}

export function selectedPages({ pages = [[1, Infinity]] }: Pick<Plan, "pages">, pageCount: number): number[] {
  const isWanted = (number: number): boolean => pages.some(([first, last]) => number >= first && number <= last);
  return Array.from({ length: pageCount }, (_, i) => i + 1).filter(isWanted);
}

/** The code and the models that do the reading. */
export interface EngineIdentity {
  version: string;
  /** A digest of the engine's code. */
  build: string;
  /** A digest of the model folder. */
  models: string;
}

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

/** The file that describes a page. */
export function layoutFileOf({ layoutFiles }: Plan, number: number): LayoutFile | undefined {
  return layoutFiles?.find(({ page }) => page === undefined || page === number);
}
