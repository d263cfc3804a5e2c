/** Holds a reading against what was drawn: every word must be read or reported, and nothing read where no word is. */
import { sum } from "../../numeric/statistics.ts";
import { areaOf, type Rect, sharedArea } from "../../regions/boxes.ts";
import type { Box, PageReading } from "../../result.ts";
import type { Drawn } from "./canvas.ts";

export interface Account {
  /** What was drawn, by its fate. A word that was read need not have been read rightly, but those in `exact` were. */
  read: Drawn[];
  exact: Drawn[];
  reported: Drawn[];
  silent: Drawn[];
  /** Words of the reading that lie on no drawn word, each with the kind of thing that it does lie on. */
  invented: { text: string; kind: string }[];
}

const rectOf = ([x, y, width, height]: Box): Rect => ({ left: x, top: y, right: x + width, bottom: y + height });
const thickness = ({ left, top, right, bottom }: Rect): number => Math.min(right - left, bottom - top);

export function accountFor(drawn: Drawn[], { lines, diagnostics }: PageReading): Account {
  const words = lines.flatMap((line) => line.words).map(({ text, box }) => ({ text, box: rectOf(box) }));
  const uncovered = diagnostics.uncovered.map(rectOf);
  const account: Account = { read: [], exact: [], reported: [], silent: [], invented: [] };
  for (const item of drawn.filter(({ role }) => role === "word" || role === "foreign")) {
    const { box, role, text } = item;
    const shareUnder = (boxes: Rect[]): number => sum(boxes.map((other) => sharedArea(other, box))) / areaOf(box);
    // A box far larger than the word is a misreading of something else.
    const over = words.filter(
      (word) => sharedArea(word.box, box) > 0 && thickness(word.box) < 4 * Math.max(12, thickness(box)),
    );
    const read = role === "word" ? shareUnder(over.map((word) => word.box)) : 0;
    if (read > 0.5) account.read.push(item);
    else (read + shareUnder(uncovered) > 0.4 ? account.reported : account.silent).push(item);
    if (read > 0.5 && over.some((word) => word.text === text)) account.exact.push(item);
  }
  for (const { text, box } of words) {
    const under = drawn.filter((item) => sharedArea(item.box, box) > 0.3 * Math.min(areaOf(item.box), areaOf(box)));
    if (!under.some(({ role }) => role === "word" || role === "overprint"))
      account.invented.push({ text, kind: under[0]?.kind ?? "paper" });
  }
  return account;
}
