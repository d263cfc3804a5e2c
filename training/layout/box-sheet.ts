/** A page set as bare boxes, and what the line finder and the recogniser would make of it. */
import type { PageLayout } from "#core/arrange/page-layout";
import type { BoxLine } from "#core/arrange/pieces";
import type { ZoneType } from "#core/arrange/zones";
import type { Pen } from "#core/learn/render/table";
import type { Random } from "#core/numeric/random";
import type { Rect } from "#core/regions/boxes";
import { emptyLayout, type LabelledPage, type TrueBlock, type TrueLine } from "./labelled.ts";

/** The x-height of the body text. Every length on a generated page is in tenths of it. */
export const X = 10;

export interface SetLine {
  words: BoxLine["words"];
  foot: number;
  size: number;
}

const lengthOf = ({ words }: SetLine): number => words.reduce((total, word) => total + word.text.length, 0);

/**
 * Makes lines as faulty as found ones are: sizes are guessed, neighbours run together, long lines break, short ones
 * go unread, and specks pass for letters.
 */
export function asFound(set: SetLine[], layout: PageLayout, random: Random, skew = 0): BoxLine[] {
  const [joins, losses, breaks] = [
    random.pick([0, 0.1, 0.5]),
    random.pick([0, 0.1, 0.5, 0.9, 1]),
    random.pick([0, 0.02, 0.1]),
  ];
  const wobble = random.pick([0.02, 0.04, 0.08]);
  const size = layout.xHeight;
  const level = ({ foot, words }: SetLine): number => Math.round((foot - skew * words[0].left) / (size / 2));
  const found: SetLine[] = [];
  for (const line of set.toSorted((a, b) => level(a) - level(b) || a.words[0].left - b.words[0].left)) {
    const [first, last] = [line.words[0], line.words[line.words.length - 1]];
    const isSign = !/[\p{L}\d]/u.test(line.words.map((word) => word.text).join(""));
    if (
      random.chance(
        isSign ? Math.max(0.8, losses) : lengthOf(line) <= 2 ? losses : lengthOf(line) <= 5 ? losses / 8 : 0.002,
      )
    ) {
      const foot = line.foot;
      if (last.right - first.left < 4 * size)
        layout.letters.push({
          left: first.left,
          right: last.right,
          top: foot - 1.1 * line.size,
          bottom: foot - 0.2 * line.size,
        });
      continue;
    }
    const before = found.at(-1);
    const gap =
      before && level(before) === level(line)
        ? (first.left - before.words[before.words.length - 1].right) / line.size
        : -1;
    const isHeadline = line.size > 1.3 * size;
    const mayJoin =
      before && gap > (isHeadline ? 0.5 : 1.75) && gap < 4 && Math.abs(Math.log(before.size / line.size)) < 0.4;
    if (mayJoin && random.chance(isHeadline ? 0.5 : lengthOf(line) > 20 ? joins / 10 : joins)) {
      before.words = [...before.words, ...line.words];
    } else if (line.words.length > 2 && random.chance(isHeadline ? 0.15 : breaks)) {
      const at = random.integer(1, line.words.length - 2);
      found.push(
        { ...line, words: line.words.slice(0, at) },
        { ...line, words: line.words.slice(at + Number(random.chance(0.4))) },
      );
    } else {
      found.push({ ...line });
    }
  }
  for (let specks = random.pick([0, 0, 20, 150]); specks > 0; specks--) {
    const [left, top] = [random.between(0, layout.width), random.between(0, layout.height)];
    layout.marks.push({
      left,
      top,
      right: left + random.between(0.3, 1.2) * size,
      bottom: top + random.between(0.3, 1.2) * size,
    });
  }
  return found.map((line) => {
    const { words } = line;
    // Without ascenders beside small letters, capitals and figures may be taken for small letters.
    const isEven = !/\p{Ll}/u.test(words.map((word) => word.text).join(""));
    const guess =
      isEven && random.chance(0.15)
        ? random.between(0.8, 1.42)
        : Math.exp(random.normal(wobble * (lengthOf(line) < 8 ? 2 : 1)));
    const foot = line.foot + random.normal(wobble * size);
    const [left, right] = [words[0].left, words[words.length - 1].right + 1];
    return {
      words,
      xHeight: line.size * guess,
      baseline: [
        [left, foot],
        [right, foot + skew * (right - left)],
      ],
    };
  });
}

export class BoxSheet {
  readonly layout = emptyLayout(0, 0, X);
  readonly isTypewritten: boolean;
  private readonly set: SetLine[] = [];
  private readonly truth: TrueLine[] = [];
  private readonly letterWidth: number;
  private block: TrueBlock = {};
  private blocks = 0;

  constructor(
    readonly random: Random,
    typewritten = 0.05,
  ) {
    this.isTypewritten = random.chance(typewritten);
    this.letterWidth = this.isTypewritten ? random.between(1.15, 1.4) : random.between(0.75, 1.15);
  }

  /** Lines that are set from now on belong to a new block, which is read after all earlier ones. */
  begin(type: ZoneType): void {
    this.block = { type, rank: this.blocks++ };
  }

  space(size: number): number {
    return size * this.letterWidth * (this.isTypewritten ? 1.2 : 0.65);
  }

  width(text: string, size = X): number {
    if (this.isTypewritten) return (text.length - 0.2) * size * this.letterWidth;
    const narrow = text.replace(/[^ilftjr.,;:'"!·-]/g, "").length;
    const wide = text.replace(/[^\p{Lu}mw—]/gu, "").length;
    return (text.length - 0.45 * narrow + 0.5 * wide) * size * this.letterWidth * 1.08;
  }

  lineWidth(text: string, size = X): number {
    return text
      .split(" ")
      .reduce((total, word) => total + this.width(word, size) + this.space(size), -this.space(size));
  }

  /** Sets a line, justified to `right` when that is given, and gives the x of its end. */
  line(text: string, left: number, foot: number, size = X, right?: number): number {
    const texts = text.split(" ").filter(Boolean);
    if (texts.length === 0) return left;
    const slack = right && texts.length > 1 ? (right - left - this.lineWidth(text, size)) / (texts.length - 1) : 0;
    let x = left;
    const words = texts.map((word) => {
      const placed = { text: word, left: x, right: x + this.width(word, size) };
      x = placed.right + (this.space(size) + slack) * (this.isTypewritten && /[.:]$/.test(word) ? 1.9 : 1);
      return placed;
    });
    const end = words[words.length - 1].right;
    this.set.push({ words, foot, size });
    this.truth.push({ left, right: end, top: foot - size, bottom: foot, block: this.block, text });
    return end;
  }

  /** @param align 0 sets it flush left, 0.5 centres it and 1 sets it flush right. */
  aligned(
    text: string,
    { left, right }: Pick<Rect, "left" | "right">,
    foot: number,
    size: number,
    align: number,
    mayBeSpaced = false,
  ): number {
    const natural = this.lineWidth(text, size);
    const spaces =
      mayBeSpaced && this.random.chance(size > 3.9 * X ? 0.6 : 0.25)
        ? (text.split(" ").length - 1) * this.random.between(0.5, 2.2) * size
        : 0;
    const width = natural + Math.max(0, Math.min(spaces, right - left - natural));
    const start = left + align * (right - left - width);
    return this.line(text, start, foot, size, start + width);
  }

  rule(left: number, top: number, right: number, bottom: number): void {
    const { horizontal, vertical } = this.layout.rules;
    if (right - left > 6 * X) horizontal.push({ left, top, right, bottom: top + 2 });
    else if (bottom > top) vertical.push({ left, top, right: left + 2, bottom });
  }

  pen(xHeight: number): Pen {
    const readsLeaders = this.random.chance(0.5);
    return {
      xHeight,
      width: (text) => this.lineWidth(text, xHeight),
      text: (text, left, baseline) => void this.line(text, left, baseline, xHeight),
      leader: (left, right) => {
        const text = ".".repeat(Math.max(1, (right - left) / xHeight));
        if (readsLeaders && right > left) this.set[this.set.length - 1].words.push({ text, left, right });
      },
      rule: ({ left, top, right, bottom }) => this.rule(left, top, right, bottom),
      shade: () => {},
    };
  }

  /** No page lies quite flat: its lines fan out and its columns bow. */
  private bend(width: number, height: number): void {
    const [fan, bow] = [this.random.normal(0.008), this.random.normal(0.6 * X)];
    const down = (x: number, y: number): number => fan * (x - width / 2) * (y / height - 0.5);
    const across = (y: number): number => bow * Math.sin((4 * y) / height);
    for (const line of this.set) {
      const [x, y] = [(line.words[0].left + line.words[line.words.length - 1].right) / 2, line.foot];
      for (const word of line.words)
        Object.assign(word, { left: word.left + across(y), right: word.right + across(y) });
      line.foot += down(x, y);
    }
    for (const box of [...this.truth, ...this.layout.rules.horizontal]) {
      const [dx, dy] = [across(box.bottom), down((box.left + box.right) / 2, box.bottom)];
      Object.assign(box, { left: box.left + dx, right: box.right + dx, top: box.top + dy, bottom: box.bottom + dy });
    }
  }

  finish(source: string, name: string, width: number, height: number): LabelledPage {
    const { layout, random, truth } = this;
    Object.assign(layout, { width, height });
    if (random.chance(0.3)) layout.pictures = [];
    if (random.chance(0.4)) this.bend(width, height);
    const lines = asFound(this.set, layout, random);
    return { source, name, isKeptOut: false, lines, layout, truth, mergesParagraphs: false };
  }
}
