/** Settles the characters that a recogniser cannot tell apart in a short strip, by their column and their height. */
import type { ReadLine } from "../../recognise/read-line.ts";
import { heightOf, widthOf } from "../frame.ts";
import { verticalSight } from "../visibility.ts";
import type { Phrase } from "./phrases.ts";
import { charactersOf, withSigns } from "./signs.ts";

const DIGITS: Record<string, string> = {
  O: "0",
  o: "0",
  О: "0",
  о: "0",
  Ο: "0",
  ο: "0",
  I: "1",
  l: "1",
  i: "1",
  "|": "1",
  ı: "1",
};
const LOOKS_LIKE_FIGURE = /^[-−–+$£€.·,]?[\dOoОоΟοIli|ı][\dOoОоΟοIli|ı.,·]*%?$/u;
const FIGURE = /^[-−–+$£€.·]?\d[\d.,·]*%?$/;
const ROMAN = /^[IVXLC]{2,}\.?$/i;

function retyped(line: ReadLine, text: string): ReadLine {
  const texts = text.split(" ");
  const [first, last] = [line.words[0], line.words[line.words.length - 1]];
  const words =
    texts.length === line.words.length
      ? line.words.map((word, i) =>
          word.text === texts[i] ? word : { ...word, text: texts[i], raw: word.raw ?? word.text },
        )
      : [{ ...first, text, raw: line.text, right: last.right }];
  const ends = words.map((word, i) => (i === 0 && word.raw ? { ...word, left: Math.min(word.left, line.left) } : word));
  return { ...line, words: ends, text };
}

export interface CellReading {
  phrase: Phrase;
  line: ReadLine;
}

/** @param column The texts of the other cells in its column. */
function settledText(text: string, phrase: Phrase, column: () => string[]): string {
  const [first] = charactersOf(phrase);
  const isTall = heightOf(first) > 1.25 * phrase.size;
  if (/^[xXхХχ]$/.test(text)) return isTall ? "X" : "x";
  if (
    /^[cosuvwxz]\p{Ll}/u.test(text) &&
    isTall &&
    widthOf(first) < 2.3 * phrase.size &&
    phrase.baseline - first.top > 1.3 * phrase.size
  ) {
    const texts = column();
    return texts.filter((other) => /^\p{Lu}/u.test(other)).length > texts.length / 2
      ? text[0].toUpperCase() + text.slice(1)
      : text;
  }
  if (!LOOKS_LIKE_FIGURE.test(text.replace(/(?<=\d)[- ](?=\d)/, ""))) return text;
  const texts = column();
  const figures = texts.filter((other) => FIGURE.test(other));
  const words = texts.filter((other) => /\p{L}/u.test(other) && !LOOKS_LIKE_FIGURE.test(other)).length;
  // The column's heading is a word, or two.
  if (figures.length === 0 || figures.length < words - 1 || texts.some((other) => ROMAN.test(other))) return text;
  return withSigns(
    text.replace(/./gu, (character) => DIGITS[character] ?? character),
    phrase,
    figures,
  );
}

/** How many cells above and below stand for a column. */
const NEIGHBOURS = 20;

/** The cells' lines, with their doubts settled. */
export function settled(cells: CellReading[]): Map<CellReading, ReadLine> {
  const boxes = cells.map(({ phrase }) => phrase);
  const { before, after } = verticalSight(boxes, (boxes[0]?.size ?? 1) / 2);
  const chain = (from: number, seen: number[][]): string[] => {
    const texts: string[] = [];
    for (let at = seen[from][0]; at !== undefined && texts.length < NEIGHBOURS; at = seen[at][0])
      texts.push(cells[at].line.text);
    return texts;
  };
  return new Map(
    cells.map((cell, i) => {
      const text = settledText(cell.line.text, cell.phrase, () => [...chain(i, before), ...chain(i, after)]);
      return [cell, text === cell.line.text ? cell.line : retyped(cell.line, text)];
    }),
  );
}
