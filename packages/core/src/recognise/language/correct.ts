import type { DecodedWord } from "../network/decode.ts";
import type { Dictionary } from "./dictionary.ts";

/** A dictionary word replaces a reading only if the ink makes it at least this likely, relative to that reading. */
const LEAST_ODDS = 0.25;
/** A plain word: small letters, with marks at most around it. Names, numbers and broken words are never touched. */
const PLAIN = /^[^\p{L}\d]*(\p{Ll}{3,})[^\p{L}\d-]*$/u;

/** The spelling to report for a word: its likeliest, or a close rival that the dictionary knows. */
export function chooseSpelling(
  { text, spellings }: DecodedWord,
  dictionary: Dictionary | undefined,
): { text: string; raw?: string } {
  if (spellings.size < 2) return { text };
  // Viterbi follows one alignment; the sums over all of them may favour another spelling.
  const ranked = [...spellings]
    .filter(([spelling]) => spelling !== "" && !spelling.includes(" "))
    .sort((a, b) => b[1] - a[1]);
  const [likeliest, chance] = ranked[0] ?? [text, 0];
  const plain = PLAIN.exec(likeliest);
  if (!dictionary || !plain || dictionary.has(plain[1])) return { text: likeliest };
  const rival = ranked.find(([spelling, other]) => {
    const body = PLAIN.exec(spelling)?.[1];
    return other >= LEAST_ODDS * chance && body !== undefined && dictionary.has(body);
  });
  return rival ? { text: rival[0], raw: likeliest } : { text: likeliest };
}
