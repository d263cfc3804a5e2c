import { paragraphsOf } from "../arrange/blocks.ts";
import type { Placed } from "../arrange/placed.ts";
import { heightAt } from "../lines/baseline.ts";
import type { Group } from "../lines/search.ts";
import { median } from "../numeric/statistics.ts";
import { STRIP } from "../recognise/network/strip.ts";
import type { Rect } from "../regions/boxes.ts";
import type { Geometry } from "../report/geometry.ts";
import { reportLine } from "../report/report-line.ts";
import type { Line, Point } from "../result.ts";
import type { ReadLine } from "../verify/verify.ts";
import type { Proposal } from "./propose.ts";
import type { Spelling } from "./spell.ts";

/** A word as a piece of a line, in the photograph's pixels. */
export interface SceneWord extends ReadLine {
  box: Rect;
}

/** In x-heights. Words of one row that lie further apart are on different signs, or in different columns. */
const WIDEST_SPACE = 5;

function enlarged(group: Group, scale: number): Group {
  const { slope, top, bottom } = group.direction;
  const both = ([a, b]: [number, number]): [number, number] => [a * scale, b * scale];
  return { ...group, direction: { slope, top: both(top), bottom: both(bottom) } };
}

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
  const stripRow = (y: number): number => STRIP.baseline + (y / xHeight) * STRIP.xHeight;
  const inStrip = {
    left: 0,
    right: ((box.right - box.left) / xHeight) * STRIP.xHeight,
    top: stripRow(Math.min(-xHeight, box.top - Math.min(...feet))),
    bottom: stripRow(Math.max(0, box.bottom - Math.max(...feet))),
  };
  const ends = { left: box.left, right: box.right, xHeight };
  return {
    box,
    candidate: {
      ...ends,
      baseline,
      members: [...glyphs.keys()],
      groups: groups.map((group) => enlarged(group, scale)),
    },
    reading: {
      ...proposal.reading,
      path: { ...ends, baseline: (x) => heightAt(baseline, x) },
      step: xHeight / STRIP.xHeight,
      words: [{ ...spelling, box: inStrip }],
      text: spelling.text,
    },
  };
}

/** Puts words in reading order, row by row: paragraphs, of lines, of words. */
export function arrangeWords(words: SceneWord[]): SceneWord[][][] {
  const middleOf = ({ box }: SceneWord): number => (box.left + box.right) / 2;
  const slopeOf = ({ candidate: { baseline, left, right } }: SceneWord): number =>
    (heightAt(baseline, right) - heightAt(baseline, left)) / (right - left);
  const skew = median(words.filter((word) => word.candidate.members.length > 2).map(slopeOf)) || 0;
  const placed = words.map((word): SceneWord & Placed => {
    const { left, right, baseline, xHeight } = word.candidate;
    const { text } = word.reading;
    const y = heightAt(baseline, middleOf(word)) - xHeight / 2;
    return { ...word, left, right, y, level: y - skew * middleOf(word), xHeight, text, letters: text.length };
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
  const line = reportLine(words, block, geometry, 1);
  const corners = words.map(({ box }) => geometry.corners(box, 1));
  return {
    ...line,
    box: geometry.box([...line.polygon, ...corners.flat()]),
    words: line.words.map((word, i) => ({ ...word, box: geometry.box(corners[i]) })),
  };
}
