/** Error rates and confusions. */
import diff from "fast-diff";
import { distance } from "fastest-levenshtein";
import { tally } from "../../numeric/choose.ts";
import { sum } from "../../numeric/statistics.ts";
import { foldText } from "../../recognise/alphabet.ts";

export interface Errors {
  characters: number;
  characterErrors: number;
  words: number;
  wordErrors: number;
}

export interface ErrorRates extends Errors {
  cer: number;
  wer: number;
}

export interface Confusion {
  truth: string;
  read: string;
  count: number;
}

/** Longer differences are lost or misplaced text, not one shape taken for another. */
const LONGEST_CONFUSION = 3;

/** Only what no reader can see is evened out: Unicode's composed forms, and the kind and number of spaces. */
export function exactForm(text: string): string {
  return text.normalize("NFC").replace(/\s+/g, " ").trim();
}

/** Also evens out what transcribers key differently: quotes, dashes, long s, spaces at marks, words broken at a line's end. */
export function comparableForm(text: string): string {
  const lines = text.replace(/\u00ad/g, "-").split(/[\r\n\f]+/);
  const joined = lines
    .map(foldText)
    .join("\n")
    .replace(/(?<=\p{L})-\n+/gu, "");
  return exactForm(joined)
    .replace(/[«»„]/g, '"')
    .replace(/[-—]+/g, "-")
    .replace(/ ?(["'-]) ?/g, "$1");
}

/** Spells each distinct word as one code unit, so that the edit distance counts words. */
function wordCodes(texts: string[]): string[] {
  const codes = new Map<string, string>();
  const codeOf = (word: string): string => {
    if (!codes.has(word)) codes.set(word, String.fromCharCode(codes.size));
    return codes.get(word) as string;
  };
  return texts.map((text) => (text.match(/\S+/g) ?? []).map(codeOf).join(""));
}

/** Edit distances from the truth, in characters and in words. */
export function countErrors(truth: string, read: string): Errors {
  const [trueWords, readWords] = wordCodes([truth, read]);
  return {
    characters: truth.length,
    characterErrors: distance(truth, read),
    words: trueWords.length,
    wordErrors: distance(trueWords, readWords),
  };
}

export function errorRates(all: Errors[]): ErrorRates {
  const total = (key: keyof Errors): number => sum(all.map((errors) => errors[key]));
  return {
    characters: total("characters"),
    characterErrors: total("characterErrors"),
    cer: total("characterErrors") / Math.max(1, total("characters")),
    words: total("words"),
    wordErrors: total("wordErrors"),
    wer: total("wordErrors") / Math.max(1, total("words")),
  };
}

/** The short stretches in which a reading differs from the truth, as [truth, read]. Either may be empty. */
export function differences(truth: string, read: string): [string, string][] {
  const stretches: [string, string][] = [["", ""]];
  for (const [kind, text] of diff(truth, read)) {
    if (kind === diff.EQUAL) stretches.push(["", ""]);
    else stretches[stretches.length - 1][kind === diff.DELETE ? 0 : 1] += text;
  }
  return stretches.filter(([a, b]) => a !== b && Math.max(a.length, b.length) <= LONGEST_CONFUSION);
}

export function commonestConfusions(all: [string, string][], most: number): Confusion[] {
  return tally(all.map((pair) => JSON.stringify(pair)))
    .slice(0, most)
    .map(([pair, count]) => {
      const [truth, read] = JSON.parse(pair);
      return { truth, read, count };
    });
}
