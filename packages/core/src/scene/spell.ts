import { sum } from "../numeric/statistics.ts";
import type { Reading, ReadWord } from "../recognise/line-reader.ts";
import type { Proposal } from "./propose.ts";
import { lettersOf } from "./read-run.ts";

export type Spelling = Omit<ReadWord, "box">;

/** What the edge of a frame or a neighbour reads as, at a word's ends. */
const STRAY_ENDS = /^[^\p{L}\d£$€#("]+|[^\p{L}\d.,:!?%)"]+$/gu;

/** A reading as one word. Spaces in it are only wide lettering, since its gaps have been judged. */
function asOneWord({ words }: Reading): Spelling {
  const parts = words.filter((word) => lettersOf(word.text) !== "");
  const join = (texts: string[]): string => texts.join("").replace(STRAY_ENDS, "");
  return {
    text: join(parts.map((word) => word.text)),
    ...(parts.some((word) => word.raw) && { raw: join(parts.map((word) => word.raw ?? word.text)) }),
    confidence: Math.min(1, ...parts.map((word) => word.confidence)),
    errors: sum(parts.map((word) => word.errors)),
  };
}

/** Several channels see most words. Each reading votes with its confidence, and the surest of the winners is taken. */
export function spell(repeats: Proposal[], read: (proposal: Proposal) => Reading): Spelling | undefined {
  const spellings = repeats.map((proposal) => asOneWord(read(proposal))).filter(({ text }) => text !== "");
  const key = ({ text }: Spelling): string => lettersOf(text).toLowerCase();
  const votes = new Map<string, number>();
  for (const spelling of spellings)
    votes.set(key(spelling), (votes.get(key(spelling)) ?? 0) + spelling.confidence ** 2);
  const support = (spelling: Spelling): number => votes.get(key(spelling)) ?? 0;
  return spellings.sort((a, b) => support(b) - support(a) || b.confidence - a.confidence)[0];
}
