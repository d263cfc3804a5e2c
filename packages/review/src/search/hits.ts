/** Where a query's words stand in the text of a page. */
import { fold, GAPS } from "./fold.ts";
import type { Phrase, TextQuery } from "./query.ts";

/** The first and the last word of a hit, counted through the page. */
export type Hit = [first: number, last: number];

/** The text around a hit, in pieces. */
export type Snippet = { text: string; isHit: boolean }[];

/** Words on each side of a snippet's hit. */
const CONTEXT = 7;

function pattern({ spellings, isPrefix }: Phrase): string {
  const spelt = spellings.map((terms) => terms.map((term) => [...term].join("(?:[~^]\\n)?")).join(`[${GAPS}]+`));
  const end = isPrefix ? `(?:[^${GAPS}]|[~^]\\n)*` : `(?![^${GAPS}]|~)`;
  return `(?<![^${GAPS}]|~\\n)(?:${spelt.join("|")})${end}`;
}

/** Makes a function that gives the hits in a `searchableText`, in order. */
export function hitFinder(query: TextQuery): (text: string) => Hit[] {
  if (query.length === 0) return () => [];
  const expression = new RegExp(query.map(pattern).join("|"), "g");
  return (text) => {
    const folded = fold(text);
    let [at, word] = [0, 0];
    const wordAt = (offset: number): number => {
      for (; at < offset; at++) if (folded[at] === " " || folded[at] === "\n") word++;
      return word;
    };
    return [...folded.matchAll(expression)].map(({ index, 0: { length } }) => [wordAt(index), wordAt(index + length)]);
  };
}

/** The stretch in which hits lie thickest, so that words that were sought together are shown together. */
export function snippetOf(text: string, hits: Hit[]): Snippet {
  if (hits.length === 0) return [];
  const crowd = hits.map(([, last], i) => hits.slice(i, i + CONTEXT).filter(([next]) => next <= last + 2).length);
  const [first, last] = hits[crowd.indexOf(crowd.reduce((most, count) => Math.max(most, count)))];
  const words = text.split(/[ \n]/, last + CONTEXT + 2);
  const [from, to] = [Math.max(0, first - CONTEXT), Math.min(words.length, last + CONTEXT + 1)];
  const snippet: Snippet = from > 0 ? [{ text: "…", isHit: false }] : [];
  for (let i = from; i < to; i++) {
    const isHit = hits.some(([start, end]) => i >= start && i <= end);
    const open = snippet.at(-1);
    if (open?.isHit === isHit) open.text += ` ${words[i]}`;
    else snippet.push({ text: words[i], isHit });
  }
  return to < words.length ? [...snippet, { text: "…", isHit: false }] : snippet;
}

/** Each word of the hits, as the index of its line and its place in that line. */
export function wordsOfHits(text: string, hits: Hit[]): [line: number, word: number][] {
  const places = text.split("\n").flatMap((line, i) => line.split(" ").map((_, word): [number, number] => [i, word]));
  return hits.flatMap(([first, last]) => places.slice(first, last + 1));
}
