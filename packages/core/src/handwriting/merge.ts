/** Decides between the print and the handwriting recogniser where both have read the same ink. */

import type { Patch } from "../audit/audit.ts";
import type { GreyImage } from "../image/grey.ts";
import { rectAfterTurn, rectBeforeTurn } from "../image/view.ts";
import { heightAt } from "../lines/baseline.ts";
import { bandOf, type TextLine } from "../lines/text-line.ts";
import { mean, median, sum } from "../numeric/statistics.ts";
import type { Language } from "../recognise/language/language.ts";
import type { ReadLine, ReadWord } from "../recognise/read-line.ts";
import { enclose, overlap, type Rect } from "../regions/boxes.ts";

export interface Handwriting {
  lines: ReadLine[];
  /** Lines that were read too poorly to give. */
  illegible: ReadLine[];
  /** The print recogniser's words that were made of handwriting. */
  misread: Set<ReadWord>;
  /** That of the handwriting. */
  language?: Language;
}

export const NO_HANDWRITING: Handwriting = { lines: [], illegible: [], misread: new Set() };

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

/** A printed line of this many characters and this mean confidence is beyond doubt, as are its words of that confidence. */
const FIRM = { characters: 15, confidence: 0.7 };

export function firmWords(printed: ReadLine[]): Set<ReadWord> {
  const isFirm = ({ text, words }: ReadLine): boolean =>
    text.length >= FIRM.characters && mean(words.map(({ confidence }) => confidence)) > FIRM.confidence;
  return new Set(
    printed.filter(isFirm).flatMap(({ words }) => words.filter(({ confidence }) => confidence > FIRM.confidence)),
  );
}

/** The lines without some of their words. */
export function withoutWords(lines: ReadLine[], dropped: Set<ReadWord>): ReadLine[] {
  if (dropped.size === 0) return lines;
  return lines.flatMap((line) => {
    const words = line.words.filter((word) => !dropped.has(word));
    if (words.length === line.words.length) return [line];
    if (words.length === 0) return [];
    const text = words.map((word) => word.text).join(" ");
    return [{ ...line, words, text, left: words[0].left, right: words[words.length - 1].right }];
  });
}

/** In x-heights: how far a line's loops and flourishes reach from its middle, and the widest that one of them is. */
const FLOURISH = { reach: 2.4, width: 3.5 };

/** In x-heights, and the handwritten lines that make a page handwritten. */
const NARROWEST_WORD = 1.3;
const LINES_OF_A_PAGE = 8;
/** In x-heights, from one letter to the next. */
const PITCH = 1.3;

/** The patches that are not the loops, dots and flourishes of these lines. With `all`, nor any other ink of theirs. */
function clearOf<T extends Rect>(lines: ReadLine[], patches: T[], page: Omit<GreyImage, "data">, all = false): T[] {
  const belongs = (patch: Rect, { left, right, baseline, xHeight, turn }: ReadLine): boolean => {
    const box = rectAfterTurn(patch, turn, page);
    const [x, y] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
    if (x < left - xHeight || x > right + xHeight || (!all && box.right - box.left > FLOURISH.width * xHeight))
      return false;
    return Math.abs(heightAt(baseline, x) - xHeight / 2 - y) < FLOURISH.reach * xHeight;
  };
  return lines.length === 0 ? patches : patches.filter((patch) => !lines.some((line) => belongs(patch, line)));
}

/** A patch for each line that is known to be writing and was not read. */
function asPatches(lines: ReadLine[], page: Omit<GreyImage, "data">): Patch[] {
  return lines.map((line) => {
    const { left, right, xHeight, turn } = line;
    const { top, bottom } = enclose([bandOf(line, left), bandOf(line, right)]);
    const box = rectBeforeTurn({ left, right, top: top - xHeight, bottom: bottom + xHeight / 2 }, turn, page);
    const characters = (right - left) / (PITCH * xHeight);
    return {
      ...box,
      ground: 255,
      ink: 0,
      writing: 1,
      picture: 0,
      characters,
      blocks: 0,
      features: { isFaint: 0, wordsOnPage: 1 },
    };
  });
}

/** The patches that are left for the second reading, which reads only print. */
export function beyondHandwriting(
  { lines, illegible }: Handwriting,
  patches: Patch[],
  page: Omit<GreyImage, "data">,
): Patch[] {
  return clearOf([...lines, ...illegible], patches, page, true);
}

/** The audit's patches without the flourishes of handwriting that was read, and with the lines that could not be. */
export function withIllegible(
  { lines, illegible }: Handwriting,
  patches: Patch[],
  page: Omit<GreyImage, "data">,
): Patch[] {
  // The audit expects print, and takes folds and blots for letters. They are narrower than any handwritten word.
  const narrowest = lines.length >= LINES_OF_A_PAGE ? NARROWEST_WORD * median(lines.map(({ xHeight }) => xHeight)) : 0;
  const wide = patches.filter(({ left, right, writing }) => right - left >= narrowest || writing < 0.3);
  return [...clearOf(illegible, clearOf(lines, wide, page), page, true), ...asPatches(illegible, page)];
}
