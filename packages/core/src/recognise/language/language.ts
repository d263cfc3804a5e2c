import { bestOf } from "../../numeric/choose.ts";
import type { Dictionary } from "./dictionary.ts";
import type { Ngram } from "./ngram.ts";
import { type Script, scriptOf, wordsIn } from "./scripts.ts";

/** A language, or one spelling of it. Its n-gram and dictionary are read from the model when they are first used. */
export interface Language {
  /** Its name in the model, such as `ru-old`. */
  code: string;
  /** The ISO 639 code that results give, such as `ru`. */
  tag: string;
  script: Script;
  /** Nats a character. Text that costs more may be in a near relative, such as Portuguese of Spanish. */
  nativeCost: number;
  /** A very small n-gram, which says whether the large one is worth loading. */
  short?: Ngram;
  readonly ngram: Ngram;
  readonly dictionary: Dictionary;
}

/** Characters that are enough to tell languages apart, and too few to try. */
const SAMPLE = 1200;
export const FEWEST = 12;
/** Nats a character. Text that costs more in every model is in none of their languages. */
const FOREIGN_COST = 3.3;
/** Text above a language's native cost is still taken for it when the dictionary knows this share of its words. */
const KNOWN_SHARE = 0.5;
/** Nats, over the whole sample, within which the short n-grams leave a language in the running, and how many they leave. */
const NEAR = 20;
const FINALISTS = 3;

/** The languages whose large n-grams are worth trying on a text, likeliest first. */
export function shortlist(text: string, languages: Language[]): Language[] {
  const ranked = languages
    .flatMap((language) => (language.short ? [{ language, cost: language.short.meanCost(text) * text.length }] : []))
    .sort((a, b) => a.cost - b.cost);
  const near = ranked.filter(({ cost }) => cost < ranked[0].cost + NEAR).slice(0, FINALISTS);
  return [...near.map(({ language }) => language), ...languages.filter(({ short }) => !short)];
}

/** The language whose n-gram finds the lines' words in a script likeliest, if any finds them likely. By default the script is their commonest. */
export function chooseLanguage(
  lines: string[],
  languages: Language[],
  script = scriptOf(lines.join(" ")) ?? "Latn",
): Language | undefined {
  const words = wordsIn(lines.join(" "), script);
  if (words.length < FEWEST) return undefined;
  const start = Math.max(0, (words.length - SAMPLE) >> 1);
  const sample = words.slice(start, start + SAMPLE);
  const finalists = shortlist(
    sample,
    languages.filter((language) => language.script === script),
  );
  if (finalists.length === 0) return undefined;
  const best = bestOf(finalists, ({ ngram }) => -ngram.meanCost(sample));
  const cost = best.ngram.meanCost(sample);
  const long = words.split(/[ ']/).filter((word) => word.length >= 4);
  const isKnown = long.filter((word) => best.dictionary.has(word)).length >= KNOWN_SHARE * long.length;
  return cost < FOREIGN_COST && (isKnown || cost < best.nativeCost) ? best : undefined;
}

/** The language that a user named. Of several spellings of it, the one that fits the lines best. */
export function namedLanguage(code: string | undefined, lines: string[], languages: Language[]): Language | undefined {
  const spellings = languages.filter((language) => language.code === code || language.tag === code);
  return (spellings.length > 1 ? chooseLanguage(lines, spellings) : undefined) ?? spellings.at(0);
}
