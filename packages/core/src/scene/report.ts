import { heightAt } from "../lines/baseline.ts";
import { searchOf } from "../lines/find-lines.ts";
import type { Group } from "../lines/search.ts";
import { median } from "../numeric/statistics.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import type { Rect } from "../regions/boxes.ts";
import type { Geometry } from "../report/geometry.ts";
import { reportLine } from "../report/report-line.ts";
import type { Line, Point } from "../result.ts";
import { type Placed, paragraphsOf } from "./paragraphs.ts";
import type { Proposal } from "./propose.ts";
import type { Spelling } from "./spell.ts";

/** A word as a piece of a line, in the photograph's pixels. */
export interface SceneWord extends ReadLine {
  box: Rect;
}

/** In x-heights. Words of one row that lie further apart are on different signs, or in different columns. */
const WIDEST_SPACE = 5;

/** @param counted Groups whose energy another word already carries. It gains this word's. */
export function sceneWord(proposal: Proposal, spelling: Spelling, counted: Set<Group>): SceneWord {
  const { box, row, channel, glyphs } = proposal;
  const { scale } = channel.octave;
  const baseline = proposal.baseline.map(([x, y]): Point => [x * scale, y * scale]);
  const xHeight = proposal.xHeight * scale;
  const groups = row.groups.filter((group) => !counted.has(group)).sort((a, b) => b.members.length - a.members.length);
  for (const group of groups) counted.add(group);
  // On a slope, the box's top lies over the higher end of the baseline and its foot under the lower.
  const feet = [box.left, box.right].map((x) => heightAt(baseline, x));
  const { left, right } = box;
  const ascent = Math.max(xHeight, Math.min(...feet) - box.top);
  const descent = Math.max(0, box.bottom - Math.max(...feet));
  const { text, raw, confidence, errors } = spelling;
  const { posterior, contrast } = proposal.reading;
  const line = { left, right, baseline, xHeight, glyphs: glyphs.length, search: searchOf(groups, scale) };
  const words = [{ text, raw, confidence, errors, left, right, ascent, descent }];
  return { ...line, turn: 0, box, words, text, posterior, contrast, foundXHeight: xHeight };
}

/** Puts words in reading order, row by row: paragraphs, of lines, of words. */
export function arrangeWords(words: SceneWord[]): SceneWord[][][] {
  const middleOf = ({ box }: SceneWord): number => (box.left + box.right) / 2;
  const slopeOf = ({ baseline, left, right }: SceneWord): number =>
    (heightAt(baseline, right) - heightAt(baseline, left)) / (right - left);
  const skew = median(words.filter((word) => word.glyphs > 2).map(slopeOf)) || 0;
  const placed = words.map((word): SceneWord & Placed => {
    const { baseline, xHeight } = word;
    const y = heightAt(baseline, middleOf(word)) - xHeight / 2;
    return { ...word, level: y - skew * middleOf(word) };
  });
  return paragraphsOf(placed.sort((a, b) => a.level - b.level)).map((paragraph) =>
    paragraph.flatMap((row) => {
      const lines = [[row[0]]];
      for (let i = 1; i < row.length; i++) {
        if (row[i].left - row[i - 1].right > WIDEST_SPACE * row[i].xHeight) lines.push([]);
        lines[lines.length - 1].push(row[i]);
      }
      return lines;
    }),
  );
}

/** A line of the result. Its words keep the boxes of their own ink, which on a slope are tighter than a strip's. */
export function reportSceneLine(words: SceneWord[], block: number, geometry: Geometry): Line {
  const line = reportLine(words, block, geometry);
  const corners = words.map(({ box }) => geometry.corners(box));
  return {
    ...line,
    box: geometry.box([...line.polygon, ...corners.flat()]),
    words: line.words.map((word, i) => ({ ...word, box: geometry.box(corners[i]) })),
  };
}
