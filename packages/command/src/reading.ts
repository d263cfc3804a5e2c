/** The options that change what is read, shared by `ocr`, `submit` and `eval`. */

import { DECODERS, RECOGNISERS, WORD_CLASSIFIERS, WRITINGS } from "@galley/core/settings";
import { EXISTING_TEXT_CHOICES } from "@galley/formats";
import type { RecognitionSettings } from "@galley/jobs";
import { UsageError } from "@galley/storage";
import { type Command, Option } from "commander";

const MODES = ["page", "scene"] as const;

export interface ReadingFlags extends Omit<RecognitionSettings, "language"> {
  lang?: string;
}

export function withReadingOptions(command: Command): Command {
  const choice = (flags: string, what: string, names: readonly string[]): Option =>
    new Option(flags, `${what} (default: ${names[0]})`).choices(names);
  return command
    .option("--lang <code>", "the language of every page (default: found for each page)", (code) => code.toLowerCase())
    .addOption(choice("--mode <mode>", "scanned pages, or photographs", MODES))
    .addOption(
      new Option("--writing <kind>", "read every line as this (default: chosen for each line)").choices(WRITINGS),
    )
    .addOption(choice("--existing-text <choice>", "what to do with a PDF's own text", EXISTING_TEXT_CHOICES))
    .addOption(choice("--recogniser <name>", "what reads the lines", RECOGNISERS))
    .addOption(choice("--decoder <name>", "how its scores become text", DECODERS))
    .addOption(choice("--word-classifier <name>", "how slices corrects words", WORD_CLASSIFIERS));
}

/** The library's callers come here with no parser before them, so the name is checked again. */
function checked<T extends string>(chosen: T | undefined, names: readonly T[]): T | undefined {
  if (chosen !== undefined && !names.includes(chosen))
    throw new UsageError(`"${chosen}" is not one of ${names.join(", ")}`);
  return chosen;
}

function unlessFirst<T extends string>(chosen: T | undefined, names: readonly T[]): T | undefined {
  return checked(chosen, names) === names[0] ? undefined : chosen;
}

/** A default is left out, so that naming it gives the same fingerprint as not naming it. */
export function settingsOf({
  lang,
  mode,
  recogniser,
  decoder,
  wordClassifier,
  writing,
  existingText,
}: ReadingFlags): RecognitionSettings {
  if (wordClassifier && recogniser !== "slices")
    throw new UsageError("--word-classifier goes with --recogniser slices");
  if (
    writing === "hand" &&
    (unlessFirst(mode, MODES) || unlessFirst(recogniser, RECOGNISERS) || unlessFirst(decoder, DECODERS))
  )
    throw new UsageError("--writing hand goes with the default --mode, --recogniser and --decoder");
  return {
    language: lang,
    mode: unlessFirst(mode, MODES),
    existingText: unlessFirst(existingText, EXISTING_TEXT_CHOICES),
    recogniser: unlessFirst(recogniser, RECOGNISERS),
    decoder: unlessFirst(decoder, DECODERS),
    wordClassifier: unlessFirst(wordClassifier, WORD_CLASSIFIERS),
    writing: checked(writing, WRITINGS),
  };
}
