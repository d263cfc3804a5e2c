/** What a page's known ink says of the lines and patches that were found on it. All boxes are in the page's own pixels. */

import { distance } from "fastest-levenshtein";
import { comparableForm } from "#core/learn/evaluate/errors";
import { bestOf } from "#core/numeric/choose";
import { sum } from "#core/numeric/statistics";
import { areaOf, type Rect, sharedArea } from "#core/regions/boxes";
import { spell } from "../prepare/scans.ts";
import type { Known } from "./pages.ts";

/** The least edit distance from a text to any stretch of another. */
function distanceWithin(text: string, whole: string): number {
  let row = new Array<number>(whole.length + 1).fill(0);
  for (let i = 0; i < text.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < whole.length; j++)
      next.push(Math.min(row[j] + Number(text[i] !== whole[j]), row[j + 1] + 1, next[j] + 1));
    row = next;
  }
  return Math.min(...row);
}

const touches = (a: Rect, b: Rect): boolean => sharedArea(a, b) > 0.3 * Math.min(areaOf(a), areaOf(b));

/** Transcribers space their punctuation freely, and mark raised and struck letters. A lone x has no case to be seen. */
const folded = (text: string): string =>
  comparableForm(
    spell(text.length < 3 ? text.toLowerCase() : text)
      .replace(/[¬⸗]/g, "-")
      .replace(/[\^<>⟦⟧]/g, ""),
  ).replace(/ ?([^\p{L}\p{N} ]) ?/gu, "$1");

/** The share of a reading that is wrong, 1 when no text lies there, and undefined when the page cannot say. */
export function errorShare(text: string, words: Rect[], known: Known[]): number | undefined {
  const read = folded(text);
  const under = words.map((word) => known.filter((item) => touches(word, item.box)));
  const written = under.map((items) => items.filter(({ role }) => role === "word"));
  if (!written.flat().some(({ line }) => line)) {
    const truth = folded([...new Set(written.flat())].map((item) => item.text).join(" "));
    const share = Math.min(1, distance(read, truth) / Math.max(1, read.length));
    return share > 0.5 && under.flat().some(({ role }) => role === "overprint") ? undefined : share;
  }
  const lines = written.flatMap((items, i) =>
    items.length > 0 ? [bestOf(items, ({ box }) => sharedArea(box, words[i])).line] : [],
  );
  const truth = folded([...new Set(lines)].map((line) => line?.text).join(" "));
  // Any letter or two can be found somewhere in a long line.
  if (read.length < 4 && truth.length > read.length + 5) return undefined;
  return distanceWithin(read, truth) / Math.max(1, read.length);
}

/** The writing that the words leave uncovered. */
export function unreadOf(known: Known[], words: Rect[]): Known[] {
  return known.filter(({ role, box, line }) => {
    if (role === "picture" || role === "overprint") return false;
    return sum(words.map((word) => sharedArea(word, box))) < (line ? 0.2 : 0.6) * areaOf(box);
  });
}

export interface PatchTruth {
  writing: number;
  picture: number;
  characters: number;
}

/** Undefined for a patch that is partly one thing and partly another. */
export function patchTruth(patch: Rect, unread: Known[], known: Known[]): PatchTruth | undefined {
  const shareOf = (items: Known[]): number => sum(items.map(({ box }) => sharedArea(box, patch))) / areaOf(patch);
  const inside = unread.filter(({ box }) => sharedArea(box, patch) > 0);
  const characters = sum(inside.map(({ text, box }) => (text.length * sharedArea(box, patch)) / areaOf(box)));
  const [writing, picture] = [shareOf(inside), shareOf(known.filter(({ role }) => role === "picture"))];
  const isSpeck = inside.every(({ box }) => patch.bottom - patch.top < 0.35 * (box.bottom - box.top));
  if (!isSpeck && (writing > 0.5 || (writing > 0.15 && characters >= 0.7 && picture < 0.3)))
    return { writing: 1, picture: 0, characters };
  if (writing > 0.05 || characters > 0.7 || shareOf(known.filter(({ role }) => role === "overprint")) > 0.3)
    return undefined;
  return { writing: 0, picture: Number(picture > 0.5), characters: 0 };
}
