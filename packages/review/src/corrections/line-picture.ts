/** Whether the picture of a corrected line shows its text, and how far it must reach to do so. */
import { boxAround, cornersOf } from "@galley/core/blocks";
import { mean, sum } from "@galley/core/numeric";
import type { Box, Line, Word } from "@galley/core/result";
import diff from "fast-diff";
import { isDoubtful } from "../catalogue/scale.ts";
import { type Frame, shareRow, suppliedPoint, textOf, uprightBox } from "./shapes.ts";

/** Characters in a stretch of a line as long as it is high. Narrow print has 4, and a tall hand's box may hold 7. */
const MOST_DENSITY = 8;
/** Characters that may be added to the first or last word, and that the picture is then widened for. */
const MOST_OVERHANG = 3;
/** A reading with a lower mean confidence, as of a hard hand, says nothing about what the picture shows. */
const TELLING = 0.5;

export type LinePicture = { box: Box } | { reason: string };

const lettersIn = (text: string): number => text.replace(/[^\p{L}\p{N}]/gu, "").length;

/** The characters that were added before the first stretch that both texts share. Whole words count without limit. */
function overhang(parts: diff.Diff[]): number {
  const shared = parts.findIndex(([kind]) => kind === diff.EQUAL);
  const changed = (wanted: number): string => parts.find(([kind], i) => i < shared && kind === wanted)?.[1] ?? "";
  const [added, gone] = [changed(diff.INSERT), changed(diff.DELETE)];
  // A misreading may well be a few characters shorter than the print that it covers.
  if (gone && added.length - gone.length <= MOST_OVERHANG) return 0;
  return /\s/.test(added) && lettersIn(added) > 0 ? Number.POSITIVE_INFINITY : added.length - gone.length;
}

/**
 * @param read What the engine read there, which its outline fits. It is empty where someone drew the line.
 * @param frame Turns this line upright.
 */
export function linePicture({ box, words, text }: Line, read: Word[], frame: Frame): LinePicture {
  const starts = words.map((word) => uprightBox(frame, word.box)[0]);
  const turnsBack = (word: Word, i: number): boolean =>
    i > 0 && starts[i] < starts[i - 1] && !shareRow(frame, word.box, words[i - 1].box);
  if (words.some(turnsBack)) return { reason: "it spans more than one printed line" };
  const [left, top, width, height] = uprightBox(frame, box);
  if (text.length > MOST_DENSITY * (width / height + 1)) return { reason: "its text is too long for its outline" };
  // Whoever has retyped much of a line has read the rest too, which is not so of one who mended a single word.
  const expectedErrors = sum(words.filter(isDoubtful).map((word) => 1 - word.confidence));
  const typed = words.filter((word) => word.confidence === 1 && !read.some((old) => old.text === word.text));
  if (expectedErrors > Math.max(1, typed.length)) return { reason: "several of its words are still in doubt" };
  if (read.length === 0 || mean(read.map((word) => word.confidence)) < TELLING) return { box };

  const first = textOf(read);
  const parts = diff(first, text, undefined, true);
  const [before, after] = [overhang(parts), overhang(parts.toReversed())];
  if (Math.max(before, after) > MOST_OVERHANG) return { reason: "words were typed that lie outside its outline" };
  if (text.length > 1.5 * first.length + 2 * MOST_OVERHANG) return { reason: "its text is too long for its outline" };
  const wasDropped = (word: Word): boolean =>
    !isDoubtful(word) && lettersIn(word.text) > 1 && !text.includes(word.text);
  if (lettersIn(first) - lettersIn(text) > 1 && words.length < read.length && read.some(wasDropped))
    return { reason: "words that it shows were taken out" };
  const same = sum(parts.map(([kind, { length }]) => (kind === diff.EQUAL ? length : 0)));
  if (read.length > 2 && !read.some(isDoubtful) && same < first.length / 3)
    return { reason: "its text is unlike what was clearly read there" };

  const pitch = width / first.length;
  const widened: Box = [left - before * pitch, top, width + (before + after) * pitch, height];
  return { box: boxAround(cornersOf(widened).map((corner) => suppliedPoint(corner, frame))) };
}
