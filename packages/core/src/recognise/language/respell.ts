import type { DecodedWord } from "../network/decode.ts";
import { BEYOND_LATIN, lineSpeller, type Script } from "./scripts.ts";

/** Turns the shared classes of a line's words, and of their rival spellings, into the letters of each word's script. */
export function inOwnScripts(words: DecodedWord[], usual: Script = "Latn"): DecodedWord[] {
  const texts = words.map(({ text }) => text);
  const isLatin = ({ text, spellings }: DecodedWord): boolean =>
    !BEYOND_LATIN.test(spellings.size > 1 ? [...spellings.keys()].join("") : text);
  if (usual === "Latn" && words.every(isLatin)) return words;
  const spell = lineSpeller(texts, usual);
  return words.map((word, i) => {
    const spellings = new Map<string, number>();
    for (const [classes, chance] of word.spellings) {
      const spelling = spell(classes, i);
      spellings.set(spelling, (spellings.get(spelling) ?? 0) + chance);
    }
    return { ...word, text: spell(word.text, i), spellings };
  });
}
