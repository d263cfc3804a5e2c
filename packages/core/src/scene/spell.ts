import { sum } from "../numeric/statistics.ts";
import type { Dictionary } from "../recognise/language/dictionary.ts";
import type { LineEmissions, LineReader, LineReading, StripWord } from "../recognise/line-reader.ts";
import type { Patch } from "./patch.ts";
import type { Proposal } from "./propose.ts";
import { lettersOf } from "./read-run.ts";

export type Spelling = Omit<StripWord, "box">;

/** What the edge of a frame or a neighbour reads as, at a word's ends. */
const STRAY_ENDS = /^[^\p{L}\d£$€#("]+|[^\p{L}\d.,:!?%)"]+$/gu;
/** A word is cut again, in these ways, unless its readings agree and are this sure. */
const SURE = 0.9;
const CUTS = [
  { size: 0.84, stretch: 1 },
  { size: 1.18, stretch: 1.18 },
  { size: 1, stretch: 1.3 },
  { size: 1, stretch: 0.8 },
];
/** How many of a word's proposals are cut again. */
const RECUT = 2;

/** A reading as one word. Spaces in it are only wide lettering, since its gaps have been judged. */
function asOneWord({ words }: LineReading): Spelling {
  const parts = words.filter((word) => lettersOf(word.text) !== "");
  const join = (texts: string[]): string => texts.join("").replace(STRAY_ENDS, "");
  return {
    text: join(parts.map((word) => word.text)),
    ...(parts.some((word) => word.raw) && { raw: join(parts.map((word) => word.raw ?? word.text)) }),
    confidence: parts.reduce((chance, word) => chance * word.confidence, 1),
    errors: sum(parts.map((word) => word.errors)),
  };
}

function keyOf({ text }: Spelling): string {
  return lettersOf(text).toLowerCase();
}

/** Each reading votes with its confidence, twice if it is a known word, and the surest of the winners is taken. */
export function elect(spellings: Spelling[], dictionary: Dictionary | undefined): Spelling | undefined {
  const votes = new Map<string, number>();
  for (const spelling of spellings) {
    // The network is surest when it leaves a hard letter out, so length counts too.
    const weight = spelling.confidence ** 2 * keyOf(spelling).length ** 4 * (dictionary?.has(keyOf(spelling)) ? 2 : 1);
    votes.set(keyOf(spelling), (votes.get(keyOf(spelling)) ?? 0) + weight);
  }
  const support = (spelling: Spelling): number => votes.get(keyOf(spelling)) ?? 0;
  return spellings.filter(keyOf).sort((a, b) => support(b) - support(a) || b.confidence - a.confidence)[0];
}

/** In the faces of signs, I and l are one shape and so are O and 0. The dictionary can tell which was meant. */
export function settleTwins(spelling: Spelling, dictionary: Dictionary | undefined): Spelling {
  const { text } = spelling;
  const isKnown = (word: string): boolean => dictionary?.has(lettersOf(word)) ?? false;
  if (!/\p{L}.*\p{L}/u.test(text) || lettersOf(text).length < 3 || isKnown(text)) return spelling;
  const known = [
    text.replace(/^l/, "I"),
    text.replace(/(?<=\p{L})I(?=\p{Ll})|(?<=\p{Ll})I/gu, "l"),
    /\p{Ll}/u.test(text.replaceAll("l", "")) ? text : text.replaceAll("l", "I").replaceAll("0", "O"),
  ].find(isKnown);
  return known ? { ...spelling, text: known, raw: spelling.raw ?? text } : spelling;
}

/** The readings of a word: one from each channel that saw it, and more when those leave doubt. */
export async function spellingsOf(
  repeats: Proposal[],
  reader: LineReader,
  read: (patch: Patch, emissions: LineEmissions) => LineReading,
): Promise<Spelling[]> {
  const spellings = repeats.map(({ patch, emissions }) => asOneWord(read(patch, emissions)));
  if (new Set(spellings.map(keyOf)).size === 1 && spellings.some((one) => one.confidence >= SURE)) return spellings;
  for (const { patch, emissions } of repeats.slice(0, RECUT)) {
    const { path } = emissions;
    for (const { size, stretch } of CUTS) {
      const recut = { ...path, xHeight: size * path.xHeight, stretch: stretch * (path.stretch ?? 1) };
      spellings.push(asOneWord(read(patch, await reader.emit(recut, false, patch))));
    }
  }
  return spellings;
}
