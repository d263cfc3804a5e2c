import type { Writing } from "../settings.ts";
import type { Language } from "./language/language.ts";
import type { Calibration } from "./network/confidence.ts";
import type { Search } from "./network/line-model.ts";
import type { Network } from "./network/network.ts";
import type { Skimming } from "./network/skim.ts";
import type { StripGeometry } from "./network/strip.ts";

/** An entry of a model's `recognisers.json`. */
export interface RecogniserEntry {
  /** What the names of its files begin with. */
  prefix: string;
  strip: StripGeometry;
  /** The power to which the n-gram's probabilities are raised. */
  ngramWeight: number;
  /** By default, the search that suits print. */
  search?: Search;
  /** Whether letters that look alike in several scripts are one class. */
  sharesLookAlikes: boolean;
  /** The codes of the model's languages that it reads; all of them when absent. */
  languages?: string[];
}

/** A network with all that is needed to read one kind of writing. */
export interface LineRecogniser extends Omit<RecogniserEntry, "languages"> {
  writing: Writing;
  alphabet: string;
  network: Network;
  /** For pages: the same, behind the skimmer if it has one that fits. */
  skimming: Skimming;
  languages: Language[];
  calibration: Calibration;
}
