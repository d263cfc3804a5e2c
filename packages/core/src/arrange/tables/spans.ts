/** A table's words, as printed lines of spans: the runs of words that no column's edge can part. */
import { mean, median } from "../../numeric/statistics.ts";
import type { Rect } from "../../regions/boxes.ts";
import { middleX, sharedX } from "../frame.ts";
import type { BoxLine, Piece, Sheet } from "../pieces.ts";
import { isDots } from "../text-shape.ts";

export interface WordRef {
  line: number;
  word: number;
}

/** The band of some words' small letters, in the level frame. */
export interface Span extends Rect {
  words: WordRef[];
  text: string;
}

/** In x-heights: the least gap between columns in proportional type; in characters, that in typescript. */
const COLUMN_GAP = 1.45;
const TYPED_GAP = 1.85;

/** Figures, and the marks that stand in their place. */
export const isFigure = (text: string): boolean =>
  /^([^\p{L}]+|.|[Dd]o\.?|[^\p{L}]*\d[^\p{L}]*\p{L}{1,2}\.?)$/u.test(text);

function wordsOf(pieces: Piece[], lines: BoxLine[]): Span[] {
  return pieces.flatMap(({ line, from, to, left, feet, size, right }) => {
    if (line < 0) return [];
    const words = lines[line].words.slice(from, to);
    const shift = right - words[words.length - 1].right;
    return words.map((word, i) => {
      const bottom = feet[0] + ((feet[1] - feet[0]) * (word.left + shift - left)) / (right - left);
      const band = { left: word.left + shift, right: word.right + shift, top: bottom - size, bottom };
      return { ...band, text: word.text, words: [{ line, word: from + i }] };
    });
  });
}

/** The width of a character, when all have the same. */
function typedPitch(words: Span[], size: number): number | undefined {
  const pitches = words
    .filter(({ text }) => /^\p{L}{3,}$/u.test(text))
    .map(({ left, right, text }) => (right - left) / (text.length - 0.15));
  const pitch = median(pitches);
  return pitches.length >= 3 && pitch > size && mean(pitches.map((own) => Math.abs(own / pitch - 1))) < 0.035
    ? pitch
    : undefined;
}

/** Follows lines from left to right, so that they may bend. */
function printedLines(words: Span[], size: number): Span[][] {
  const lines: Span[][] = [];
  for (const word of words.toSorted((a, b) => a.left - b.left)) {
    let [best, least] = [-1, 0.8 * size];
    for (const [i, line] of lines.entries()) {
      const last = line[line.length - 1];
      const isNext = last.words[0].line === word.words[0].line;
      const distance = isNext ? -1 : Math.abs(last.bottom - word.bottom);
      if (distance < least && (isNext || sharedX(last, word) < size)) [best, least] = [i, distance];
    }
    if (best < 0) lines.push([word]);
    else lines[best].push(word);
  }
  return lines.sort((a, b) => levelOf(a) - levelOf(b));
}

/** Two dots may stand for nil, and a point may have come apart from its figure. Other dots are leaders. */
function withoutLeaders(line: Span[], size: number): Span[] {
  const isNil = line.every(({ text }) => !isDots(text) || text === "..");
  const isPoint = ({ text, right }: Span, next?: Span): boolean =>
    text.length === 1 && !!next && /^\d/.test(next.text) && next.left - right < 0.7 * size;
  return isNil ? line : line.filter((word, i) => !isDots(word.text) || isPoint(word, line[i + 1]));
}

export const levelOf = (line: Span[]): number => median(line.map((span) => span.bottom));

export function joinSpans(a: Span, b: Span): Span {
  return { ...a, right: Math.max(a.right, b.right), text: `${a.text} ${b.text}`, words: [...a.words, ...b.words] };
}

export function spansOf(pieces: Piece[], lines: BoxLine[], size: number, { rules }: Sheet): Span[][] {
  const words = wordsOf(pieces, lines);
  const pitch = typedPitch(words, size);
  const widest = pitch ? TYPED_GAP * pitch : COLUMN_GAP * size;
  const printed = printedLines(words, size).map((line) => withoutLeaders(line, size));
  return printed
    .filter((line) => line.length > 0)
    .map((line) => {
      const level = levelOf(line) - size / 2;
      const walls = rules.verticalAt.within(level, level).map(middleX);
      const spans = [line[0]];
      for (const [i, word] of line.slice(1).entries()) {
        const isApart =
          word.left - line[i].right > widest || walls.some((x) => x > middleX(line[i]) && x < middleX(word));
        spans.push(isApart ? word : joinSpans(spans.pop() ?? word, word));
      }
      return spans;
    });
}
