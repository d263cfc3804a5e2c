import type { TextLine } from "../lines/text-line.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import type { Rect } from "../regions/boxes.ts";
import type { Frame } from "./frame.ts";

/** A line to be read from some parts of the page alone, so that no rule, leader or neighbour shows in its strip. */
export interface Cutting {
  line: TextLine;
  /** In the page's pixels, from left to right. A part is moved left by its `shift`, which closes the gaps of a comb. */
  parts: (Rect & { shift: number })[];
}

export type ReadCutting = (cutting: Cutting) => Promise<ReadLine>;

/** A level line from `left` to `right` in the level frame. */
export function levelLine(
  frame: Frame,
  { left, right }: Pick<Rect, "left" | "right">,
  baseline: number,
  xHeight: number,
  glyphs: number,
): TextLine {
  const ends = [frame.toPage(left, baseline), frame.toPage(right, baseline)];
  return { turn: 0, left: ends[0][0], right: ends[1][0], baseline: ends, xHeight, glyphs };
}

/** Some of a line's words, as a line. */
export function partOf(line: ReadLine, from: number, to: number): ReadLine {
  if (to - from === line.words.length) return line;
  const words = line.words.slice(from, to);
  const text = words.map((word) => word.text).join(" ");
  const [left, right] = [
    from > 0 ? words[0].left : line.left,
    to < line.words.length ? words[words.length - 1].right : line.right,
  ];
  // The search's energy is counted once, with the first part.
  const whole = from === 0 ? {} : { initial: undefined, search: undefined };
  return {
    ...line,
    ...whole,
    outline: undefined,
    left,
    right,
    words,
    text,
    glyphs: Math.ceil((line.glyphs * text.length) / line.text.length),
  };
}

/** The lines without some of their words. */
export function without(lines: ReadLine[], isGone: (line: number, word: number) => boolean): ReadLine[] {
  return lines.flatMap((line, l) => {
    const parts: ReadLine[] = [];
    for (let from = 0, to = 0; to <= line.words.length; to++) {
      if (to < line.words.length && !isGone(l, to)) continue;
      if (to > from) parts.push(partOf(line, from, to));
      from = to + 1;
    }
    return parts;
  });
}
