import type { Models } from "@galley/core/models";
import type { PageReading } from "@galley/core/result";
import { type Scan, withExistingText } from "@galley/formats/decode";
import type { RecognitionSettings } from "../plan.ts";

/** A reading with as much of a PDF page's own text as the settings and the model's dictionaries speak for. */
export function withOwnText<T extends PageReading>(
  reading: T,
  scan: Scan | undefined,
  models: Models,
  settings: RecognitionSettings,
): T {
  if (!scan?.existingWords) return reading;
  const own = models.languages.filter(({ code }) => code === reading.language);
  const isKnown = (word: string): boolean =>
    (own.length ? own : models.languages).some(({ dictionary }) => dictionary.has(word));
  return withExistingText(reading, scan.existingWords, settings.existingText ?? "best", isKnown);
}
