import type { GreyImage } from "../image/grey.ts";
import type { Language } from "./language/language.ts";
import type { LineEmissions, LineReading } from "./line-reader.ts";

/**
 * Reads a line again, given the hybrid's reading of it, the emissions behind that reading and the page's language.
 * The new reading has no words when this recogniser sees none.
 */
export type Reread = (
  image: GreyImage,
  emissions: LineEmissions,
  reading: LineReading,
  language?: Language,
) => LineReading;
