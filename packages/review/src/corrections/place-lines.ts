/** Finds the place of each corrected line in a reading, which may be a later one than was corrected. */
import { isDeepStrictEqual } from "node:util";
import { centreOf, cornersOf, distanceTo } from "@galley/core/blocks";
import type { Block, Box, Line, Word } from "@galley/core/result";
import type { ReadPage } from "@galley/formats/result";
import type { Correction } from "./record.ts";
import { partOf, sharedLength, shareRow, textOf, uprightBox } from "./shapes.ts";

/** A line as it stands. One that was struck out has no text. */
export interface CorrectedLine extends Line {
  /** Of the correction that it comes from. */
  key?: string;
  checked?: boolean;
}

/** A block with its lines. Their own block numbers mean nothing until the page is put together again. */
export interface Zone {
  block: Block;
  lines: CorrectedLine[];
}

/** In heights of an added line: how far from its neighbour it may lie and still join that line's block. */
const SAME_BLOCK_GAP = 1.5;
/** A gap across counts this much more than a gap down, so that an added line stays in its own column. */
const ACROSS_WEIGHT = 10;

export const holdsCentre = (box: Box, other: Box): boolean => distanceTo(box, centreOf(other)) === 0;
const coincide = (a: Word, b: Word): boolean => holdsCentre(a.box, b.box) || holdsCentre(b.box, a.box);

export function paragraphAt(box: Box): Block {
  return { type: "paragraph", box, polygon: cornersOf(box) };
}

/** Lines that the reading lacks go beside the nearest line: in its block if that is close, and else in their own. */
function insert(zones: Zone[], added: CorrectedLine[], page: ReadPage): void {
  const { box } = added[0];
  const own = uprightBox(page, box);
  const around = zones.filter(({ block, lines }) => lines.length > 0 && holdsCentre(block.box, box));
  const neighbours = (around.length ? around : zones).flatMap((zone) =>
    zone.lines.map((line, index) => {
      const other = uprightBox(page, line.box);
      const [across, down] = ([0, 1] as const).map((axis) => Math.max(0, -sharedLength(own, other, axis)));
      const isInRow = shareRow(page, box, line.box) && sharedLength(own, other, 0) < Math.min(own[2], other[2]) / 2;
      const axis = isInRow ? 0 : 1;
      const isAfter = centreOf(own)[axis] > centreOf(other)[axis];
      // A word that was missed at the end of a line belongs to it, and a line of the next column does not.
      const isWithin = isInRow && (around.length > 0 || (across < own[3] && own[2] < other[2] / 2));
      const cost = isWithin
        ? across / own[3]
        : ACROSS_WEIGHT * across + Math.abs(centreOf(own)[1] - centreOf(other)[1]);
      return { zone, index: index + Number(isAfter), isAfter, gap: isWithin ? 0 : Math.hypot(across, down), cost };
    }),
  );
  const alone = { block: paragraphAt(box), lines: added };
  if (neighbours.length === 0) return void zones.push(alone);
  const { zone, index, isAfter, gap } = neighbours.reduce((best, one) => (one.cost < best.cost ? one : best));
  const isClose = gap <= SAME_BLOCK_GAP * own[3] && zone.block.type !== "table";
  const isAmid = index > 0 && index < zone.lines.length && zone.block.type !== "table";
  if (around.length > 0 || isClose || isAmid) zone.lines.splice(index, 0, ...added);
  else zones.splice(zones.indexOf(zone) + Number(isAfter), 0, alone);
}

/** Puts a correction in place of the words that it covers. The rest of a line that has grown stays beside it. */
export function placeCorrection(zones: Zone[], key: string, correction: Correction, page: ReadPage): void {
  const { read, drawn, spared } = correction;
  const free = zones.flatMap((zone) => zone.lines).filter((line) => !line.key);
  const same = read.map((old) =>
    free.find((line) => line.box[0] === old.box[0] && isDeepStrictEqual(line.polygon, old.polygon)),
  );
  const sought = read.flatMap((old, i) => (same[i] ? [] : old.words));
  const covers = (word: Word): boolean =>
    sought.some((other) => coincide(word, other)) ||
    (drawn.some((area) => holdsCentre(area, word.box)) && !spared.some((other) => holdsCentre(other, word.box)));
  const [typed, first] = [correction.lines, read].map((lines) => lines.map((line) => line.text).join(" "));
  // Words that the first reading missed may have been typed in.
  const wasTyped = (test: (text: string) => boolean): boolean => test(typed) && !test(first);

  const waiting: CorrectedLine[] = correction.lines.map((line) => ({ ...line, key }));
  for (const zone of zones) {
    zone.lines = zone.lines.flatMap((line) => {
      if (same.includes(line)) return waiting.splice(0);
      const [from, to] = [line.words.findIndex(covers), line.words.findLastIndex(covers)];
      if (line.key || from < 0) return [line];
      const [before, after] = [line.words.slice(0, from), line.words.slice(to + 1)];
      const rest = (words: Word[], isTyped: boolean): Line[] => (words.length && !isTyped ? [partOf(line, words)] : []);
      const starts = wasTyped((text) => text.startsWith(`${textOf(before)} `));
      const ends = wasTyped((text) => text.endsWith(` ${textOf(after)}`));
      return [...rest(before, starts), ...waiting.splice(0), ...rest(after, ends)];
    });
  }
  if (waiting.length) insert(zones, waiting, page);
}
