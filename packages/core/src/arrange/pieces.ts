/** The units that arranging starts from: lines, cut wherever two texts might meet. */
import { heightAt } from "../lines/baseline.ts";
import { median } from "../numeric/statistics.ts";
import type { Rect } from "../regions/boxes.ts";
import type { Point } from "../result.ts";
import { Frame, middleX } from "./frame.ts";
import type { PageLayout } from "./page-layout.ts";
import { findRules, type Rules } from "./rules.ts";
import { shapeOf, type TextShape } from "./text-shape.ts";

/** As much of a line that was read as arranging needs. */
export interface BoxLine {
  baseline: Point[];
  xHeight: number;
  words: { text: string; left: number; right: number }[];
  initial?: Rect & { text: string };
}

/** The band of the small letters of some words, in the level frame. */
export interface Piece extends Rect {
  size: number;
  /** The baseline at its two ends, which differ where the page is bent. */
  feet: [number, number];
  text: string;
  shape: TextShape;
  /** The line's index and a range of its words. Ink that was not read has a line of -1 and no text. */
  line: number;
  from: number;
  to: number;
}

/** What every step of arranging needs to know about the page. */
export interface Sheet {
  frame: Frame;
  rules: Rules;
  /** In the level frame. */
  pictures: Rect[];
  width: number;
  height: number;
  /** The x-height of most of the text. */
  size: number;
  /** What tells a form from running text: the shares of lines that carry a sentence on, and that hold a label's colon. */
  prose: number;
  labels: number;
  /** Horizontal rules to each line. */
  ruling: number;
}

/** In a line's x-heights: a gap that may part two texts, and one that may do so in a headline. */
const WIDE_GAP = 1.7;
const HEADLINE_GAP = 0.8;
/** In the page's x-heights: how near a rule must come to a gap in a headline, or beside it, to point at it. */
const RULE_REACH = 5;

export function sheetOf(lines: BoxLine[], layout: PageLayout): Sheet {
  const frame = new Frame(layout);
  const sizes = lines.flatMap(({ xHeight, words }) => words.map(() => xHeight));
  const size = median(sizes) || layout.xHeight;
  const { width, height } = layout;
  const rules = findRules(layout, frame);
  const share = (count: number): number => count / Math.max(1, lines.length);
  const prose = share(lines.filter(({ words }) => words.length > 3 && /^\p{Ll}/u.test(words[0].text)).length);
  const labels = share(lines.filter(({ words }) => words.slice(0, 4).some(({ text }) => text.endsWith(":"))).length);
  const pictures = layout.pictures.map((box) => frame.rect(box));
  return { frame, rules, pictures, width, height, size, prose, labels, ruling: share(rules.horizontal.length) };
}

function pieceOf(source: BoxLine, line: number, from: number, to: number, frame: Frame): Piece {
  const { baseline, xHeight: size, words } = source;
  const initial = from === 0 ? source.initial : undefined;
  const [start, end] = [words[from].left, words[to - 1].right];
  const level = (x: number): number => frame.y(x, heightAt(baseline, x));
  const bottom = level((start + end) / 2);
  const text =
    (initial?.text ?? "") +
    words
      .slice(from, to)
      .map((word) => word.text)
      .join(" ");
  const left = frame.x(initial?.left ?? start, heightAt(baseline, start));
  const right = Math.max(left + 1, frame.x(end, heightAt(baseline, end)));
  const feet: Piece["feet"] = [level(start), level(end)];
  return { left, top: bottom - size, right, bottom, size, feet, text, shape: shapeOf(text), line, from, to };
}

/** The words of a line that may begin another text. */
function cutsOf({ baseline, xHeight, words }: BoxLine, { frame, rules, size }: Sheet): number[] {
  if (words.length < 2) return [];
  const gaps = words.slice(1).map((word, i) => word.left - words[i].right);
  const isHeadline = xHeight > 1.25 * size;
  const wide = isHeadline ? Math.max(HEADLINE_GAP * xHeight, 1.5 * median(gaps)) : Number.POSITIVE_INFINITY;
  const y = heightAt(baseline, words[0].left);
  const foot = frame.y(words[0].left, y);
  const reach = isHeadline ? RULE_REACH * size : 0;
  const ruled = rules.verticalAt.within(foot - xHeight - reach, foot + reach).map(middleX);
  const cuts: number[] = [];
  for (const [i, gap] of gaps.entries()) {
    const from = frame.x(words[i].right, y);
    if (
      gap > Math.min(WIDE_GAP * xHeight, wide) ||
      ruled.some((x) => x > from - 0.2 * size && x < from + gap + 0.2 * size)
    )
      cuts.push(i + 1);
  }
  return cuts;
}

export function piecesOf(lines: BoxLine[], sheet: Sheet): Piece[] {
  return lines.flatMap((line, index) => {
    if (line.words.length === 0) return [];
    const ends = [...cutsOf(line, sheet), line.words.length];
    return ends.map((to, i) => pieceOf(line, index, ends[i - 1] ?? 0, to, sheet.frame));
  });
}
