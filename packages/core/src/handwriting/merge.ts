/** Decides between the print and the handwriting recogniser where both have read the same ink. */
import { heightAt } from "../lines/baseline.ts";
import type { TextLine } from "../lines/text-line.ts";
import { sum } from "../numeric/statistics.ts";
import type { ReadLine, ReadWord } from "../recognise/read-line.ts";
import { overlap } from "../regions/boxes.ts";

/** In sizes of the mapped line: how far its ascenders and descenders, which the search takes for small print, reach from its middle. */
export const REACH = { own: 0.8, loops: 1.9 } as const;

/** The words of printed lines that lie on a mapped line. */
export function wordsOn(line: TextLine, printed: ReadLine[], reach: number): ReadWord[] {
  return printed.flatMap((other) => {
    if (other.turn !== line.turn || overlap(line.left, line.right, other.left, other.right) <= 0) return [];
    return other.words.filter(({ left, right }) => {
      const x = (left + right) / 2;
      const rise = heightAt(line.baseline, x) - line.xHeight / 2 - (heightAt(other.baseline, x) - other.xHeight / 2);
      return (
        x > line.left - line.xHeight / 2 && x < line.right + line.xHeight / 2 && Math.abs(rise) < reach * line.xHeight
      );
    });
  });
}

/** The characters that are expected to be right, less those expected to be wrong. */
export const worthOf = (words: ReadWord[]): number => sum(words.map(({ text, errors }) => text.length - 2 * errors));

/** The share of a line's length that lies under words read with confidence. */
export function surelyRead({ left, right }: TextLine, words: ReadWord[]): number {
  return (
    sum(words.map((word) => word.confidence * Math.max(0, overlap(left, right, word.left, word.right)))) /
    (right - left)
  );
}

/** The lines without some of their words. */
export function withoutWords(lines: ReadLine[], dropped: Set<ReadWord>): ReadLine[] {
  return lines.flatMap((line) => {
    const words = line.words.filter((word) => !dropped.has(word));
    if (words.length === line.words.length) return [line];
    if (words.length === 0) return [];
    const text = words.map((word) => word.text).join(" ");
    return [{ ...line, words, text, left: words[0].left, right: words[words.length - 1].right }];
  });
}
