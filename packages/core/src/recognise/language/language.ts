import type { Dictionary } from "./dictionary.ts";
import type { Ngram } from "./ngram.ts";

export interface Language {
  code: string;
  ngram: Ngram;
  dictionary: Dictionary;
}

/** Characters that are enough to tell languages apart, and too few to try. */
const SAMPLE = 1200;
const FEWEST = 12;
/** Nats a character. Text that costs more in every model is in none of their languages. */
const FOREIGN_COST = 3.3;
/** Above this cost it may be a near relative, such as Portuguese of Spanish, unless the dictionary knows enough of it. */
const NATIVE_COST = 2.2;
const KNOWN_SHARE = 0.5;

/** The language whose n-gram finds a page's text likeliest, if any finds it likely. */
export function chooseLanguage(lines: string[], languages: Language[]): Language | undefined {
  const words =
    lines
      .join(" ")
      .match(/\p{L}[\p{L}' ]*/gu)
      ?.join(" ")
      .replace(/ +/g, " ") ?? "";
  if (words.length < FEWEST) return undefined;
  const start = Math.max(0, (words.length - SAMPLE) >> 1);
  const costs = languages.map(({ ngram }) => ngram.meanCost(words.slice(start, start + SAMPLE)));
  const least = Math.min(...costs);
  const best = languages[costs.indexOf(least)];
  const long = words.split(/[ ']/).filter((word) => word.length >= 4);
  const isKnown = long.filter((word) => best?.dictionary.has(word)).length >= KNOWN_SHARE * long.length;
  return least < FOREIGN_COST && (isKnown || least < NATIVE_COST) ? best : undefined;
}
