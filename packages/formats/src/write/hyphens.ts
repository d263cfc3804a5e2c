import type { Line, Word } from "@galley/core/result";

export interface BrokenPart {
  part: 1 | 2;
  whole: string;
}

/** After these, a hyphen stands for a part that two words share, as in "Ein- und Ausgang". */
const CONJUNCTION = /^(und|oder|bzw\.?|and|or)$/;
/** Compounds that are written with a hyphen wherever they fall. */
const COMPOUND =
  /^((self|well|half|ill|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)-(?!ish|less|ing|ness|u|e[dgs]|iber|icit|iter)\p{L}{3,}|\p{L}+-(in-law|même|mêmes|t-il|t-elle|t-on)|peut-être)$/iu;

const bare = (text: string): string => text.replace(/^\P{L}+|\P{L}+$/gu, "").toLowerCase();

export const endsInHyphen = (text: string): boolean => /\p{L}[-¬⸗\u00ad]$/u.test(text);

/** The words of some lines, as evidence of how a broken one is spelt. */
export function vocabulary(lines: Line[]): Set<string> {
  return new Set(lines.flatMap((line) => line.words.map((word) => bare(word.text))));
}

/** The word that a hyphen breaks between the end of `line` and `second`, if it does break one. */
export function wholeWord(line: Line, second: string, known: Set<string>): string | undefined {
  const first = line.words.at(-1)?.text ?? "";
  if (!endsInHyphen(first) || !/^\p{L}/u.test(second)) return undefined;
  const [solid, hyphenated] = ["", "-"].map((joint) => first.slice(0, -1) + joint + second);
  if (known.has(bare(solid))) return solid;
  if (CONJUNCTION.test(second) && (second !== "or" || line.hardHyphen)) return undefined;
  // Anglo-Saxon keeps its hyphen.
  const changesCase = /\p{Ll}.$/u.test(first) && /^\p{Lu}/u.test(second);
  const isTrue = line.hardHyphen || changesCase || known.has(bare(hyphenated)) || COMPOUND.test(bare(hyphenated));
  return isTrue ? hyphenated : solid;
}

/** Finds the words that a hyphen breaks across lines, given the lines of running text in reading order. */
export function brokenWords(lines: Line[]): Map<Word, BrokenPart> {
  const parts = new Map<Word, BrokenPart>();
  const known = vocabulary(lines);
  for (const [i, line] of lines.entries()) {
    const first = line.words.at(-1);
    const second = lines[i + 1]?.words[0];
    if (!first || !second || parts.has(first)) continue;
    // A capital in another block is more likely a heading or a footnote than the rest of the word.
    if (lines[i + 1].block !== line.block && !/^\p{Ll}/u.test(second.text)) continue;
    const whole = wholeWord(line, second.text, known);
    if (whole) parts.set(first, { part: 1, whole }).set(second, { part: 2, whole });
  }
  return parts;
}
