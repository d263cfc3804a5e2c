import type { Format, OutputOptions } from "@galley/formats";

/** Which files are written, and where. None of it enters the fingerprint. */
export interface Delivery {
  out: string;
  formats: Format[];
  output: OutputOptions;
}

/** Galley's own files under the output folder: batch records, and the finished pages of unfinished documents. */
export const STATE_FOLDER = "_galley";
