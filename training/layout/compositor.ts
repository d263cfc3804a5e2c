/** Sets running text, headings, lists, verse and tables in the columns of a generated page. */
import type { ZoneType } from "#core/arrange/zones";
import { inventStyle, measureTable, setTable } from "#core/learn/render/table";
import { inventTable } from "#core/learn/render/table-content";
import type { Random } from "#core/numeric/random";
import { overlap, type Rect } from "#core/regions/boxes";
import { type BoxSheet, X } from "./box-sheet.ts";

export type Measure = Pick<Rect, "left" | "right">;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export class Compositor {
  readonly random: Random;
  readonly words: string[];
  /** In x-heights. */
  readonly leading: number;
  /** Scales the leading of whole blocks. */
  closeness = 1;
  private readonly indent: number;
  private readonly spacing: number;
  private readonly isJustified: boolean;
  /** What is left of a paragraph that a column's end broke off. */
  private rest: string[] = [];

  /** @param paragraphs Running text in one language. */
  constructor(
    readonly sheet: BoxSheet,
    private readonly paragraphs: string[],
  ) {
    const { random, isTypewritten } = sheet;
    this.random = random;
    this.leading = isTypewritten ? random.pick([2.4, 3.6, 4.8]) : random.between(1.9, random.pick([2.6, 3.3]));
    const style = random.pick(["indent", "indent", "indent", "space", "both", "hanging"]);
    this.indent = style === "space" ? 0 : random.between(1.6, isTypewritten ? 10 : 4) * (style === "hanging" ? -1 : 1);
    this.spacing = style === "space" || style === "both" ? random.between(0.4, 1) * this.leading : 0;
    this.isJustified = !isTypewritten && random.chance(0.8);
    const sample = Array.from({ length: 25 }, () => random.pick(paragraphs)).join(" ");
    this.words = sample.toLowerCase().match(/\p{L}{3,11}/gu) ?? ["word"];
    if (random.chance(0.7)) this.rest = this.paragraph().slice(2);
  }

  private paragraph(): string[] {
    return this.random
      .pick(this.paragraphs)
      .split(" ")
      .filter((word) => word && word.length < 22)
      .slice(0, 220);
  }

  phrase(least: number, most: number): string {
    const words = this.paragraph().concat(this.paragraph(), this.words.slice(0, most));
    return capitalised(
      words
        .slice(0, this.random.integer(least, most))
        .join(" ")
        .replace(/[^\p{L} ']/gu, "")
        .trim() || "A",
    );
  }

  title(least: number, most: number): string {
    const text = this.phrase(least, most);
    const cased = this.random.pick([text, text.toUpperCase(), text.split(" ").map(capitalised).join(" ")]);
    return this.random.chance(0.25) ? `${cased}.` : cased;
  }

  /** A headline that was written to fit its measure. */
  titleFilling({ left, right }: Measure, size: number): string {
    const tries = Array.from({ length: 6 }, () => this.take(this.title(12, 14).split(" "), right - left, size, false));
    return tries.reduce((a, b) => (this.sheet.lineWidth(b) > this.sheet.lineWidth(a) ? b : a));
  }

  /** Takes as many words as fit, and the start of one more if that may be broken. */
  private take(words: string[], width: number, size: number, hyphenates: boolean): string {
    const { sheet } = this;
    let [count, used] = [0, -sheet.space(size)];
    while (count < words.length && (count === 0 || used + sheet.space(size) + sheet.width(words[count], size) <= width))
      used += sheet.space(size) + sheet.width(words[count++], size);
    const taken = words.splice(0, count);
    const room = Math.min(Math.floor((width - used) / (1.2 * size)) - 1, (words[0]?.length ?? 0) - 3);
    if (hyphenates && room >= 2 && /^\p{L}+$/u.test(words[0].slice(0, room + 1))) {
      taken.push(`${words[0].slice(0, room)}-`);
      words[0] = words[0].slice(room);
    }
    return taken.join(" ");
  }

  /** Sets a whole text as one block, and gives the y below it. */
  block(
    type: ZoneType,
    text: string,
    measure: Measure,
    top: number,
    size: number,
    align: number | "justify",
    indent = 0,
  ): number {
    this.sheet.begin(type);
    const words = text.split(" ").filter(Boolean);
    const leading =
      size > 1.3 * X
        ? this.random.between(1.9, 2.6)
        : Math.min(this.leading, 3) * this.closeness * this.random.between(0.95, 1);
    let y = top;
    for (let first = true; words.length > 0; first = false, y += leading * size) {
      const left = measure.left + Math.max(0, first ? indent : -indent);
      const line = this.take(words, measure.right - left, size, type !== "heading");
      const foot = y + 0.7 * leading * size;
      if (align === "justify")
        this.sheet.line(line, left, foot, size, words.length > 0 && this.isJustified ? measure.right : undefined);
      else this.sheet.aligned(line, { left, right: measure.right }, foot, size, align, type === "heading");
    }
    return y;
  }

  sentence(most: number): string {
    return `${this.phrase(Math.ceil(most / 4), most)}.`;
  }

  /** Ends the story, so that the next column begins a paragraph. */
  endStory(): void {
    this.rest = [];
  }

  /** Sets one paragraph, or as much as the column holds, around whatever is in its way. */
  private prose(column: Rect, top: number, obstacles: Rect[]): number {
    const { sheet, leading } = this;
    let isFirst = this.rest.length === 0;
    if (isFirst) this.rest = this.paragraph();
    sheet.begin("paragraph");
    let y = top;
    for (; this.rest.length > 0 && y + leading * X <= column.bottom; y += leading * X) {
      let { left, right } = column;
      for (const box of obstacles) {
        if (overlap(box.top, box.bottom, y, y + leading * X) <= 0 || overlap(box.left, box.right, left, right) <= 0)
          continue;
        if (box.left - left > right - box.right) right = box.left - 2 * X;
        else left = box.right + 2 * X;
      }
      if (right - left < 13 * X) {
        sheet.begin("paragraph");
        continue;
      }
      left += Math.max(0, isFirst ? this.indent : -this.indent) * X;
      const line = this.take(this.rest, right - left, X, this.isJustified);
      sheet.line(line, left, y + 0.7 * leading * X, X, this.isJustified && this.rest.length > 0 ? right : undefined);
      isFirst = false;
    }
    return y + this.spacing * X;
  }

  verse(measure: Measure, top: number, bottom: number, count = this.random.pick([2, 4, 4, 6, 8, 14])): number {
    const { sheet, random, leading } = this;
    const most = Math.max(3, Math.min(random.integer(3, 9), Math.floor((measure.right - measure.left) / (7 * X))));
    const step = random.pick([0, 0, 2.5 * X]);
    sheet.begin("paragraph");
    let y = top;
    for (let i = 0; i < count && y + leading * X < bottom; i++, y += leading * X) {
      const left = measure.left + (i % 2) * step;
      const text = this.take(this.phrase(most - 1, most).split(" "), measure.right - left - X, X, false);
      sheet.line(text + random.pick([",", ",", ".", ";", "", "", "!"]), left, y + 0.7 * leading * X);
    }
    return y;
  }

  /** Items with a number or a bullet that hangs beside them. */
  private list(column: Rect, top: number): number {
    const { sheet, random, leading } = this;
    const mark = random.pick([
      (i: number) => `${i}.`,
      (i: number) => `(${i})`,
      () => "•",
      (i: number) => `${"abcdefghijkl"[i - 1]})`,
      (i: number) => `${i}`,
      () => "—",
    ]);
    const left = column.left + random.between(3.5, 10) * X;
    const [isRunning, isShort] = [random.chance(0.2), random.chance(0.3)];
    const running = Array.from({ length: 12 }, () => this.paragraph()).flat();
    let y = top;
    for (let i = 1, count = random.integer(2, 12); i <= count && y + 5 * leading * X < column.bottom; i++) {
      if (i === 1 || !(isRunning || isShort)) sheet.begin("paragraph");
      sheet.line(mark(i), column.left, y + 0.7 * leading * X);
      const most = Math.ceil((column.right - left) / ((isShort ? 7 : 2.2) * X));
      const words = (isRunning ? this.take(running, column.right - left, X, false) : this.sentence(most)).split(" ");
      for (; words.length > 0; y += leading * X)
        sheet.line(this.take(words, column.right - left, X, false), left, y + 0.7 * leading * X);
      y += isRunning ? 0 : this.spacing * X;
    }
    return y;
  }

  /** The entries of a directory: names and figures, justified so loosely that their spaces may line up. */
  private entries(column: Rect, top: number): number {
    const { sheet, random, leading } = this;
    const name = (): string => capitalised(random.pick(this.words));
    const hanging = random.between(2, 4) * X * random.pick([1, -1]);
    let y = top;
    while (y + 4 * leading * X < column.bottom && random.chance(0.9)) {
      const words =
        `${name()}, ${name()}${random.pick([",", "."])} ${this.phrase(1, 9)}. ${random.integer(1, 999)}.`.split(" ");
      sheet.begin("paragraph");
      for (let first = true; words.length > 0; first = false, y += leading * X) {
        const left = column.left + Math.max(0, first ? -hanging : hanging);
        const line = this.take(words, (column.right - left) * random.between(0.8, 1), X, true);
        sheet.line(
          line,
          left,
          y + 0.7 * leading * X,
          X,
          words.length > 0 || random.chance(0.1) ? column.right : undefined,
        );
      }
    }
    return y;
  }

  /** Sets a table if one fits, and gives the y below it. */
  table(column: Rect, top: number, rows = this.random.integer(2, 18)): number {
    const { sheet, random } = this;
    const pen = sheet.pen(X * random.pick([1, 1, 0.85]));
    for (let columns = random.integer(2, 9); columns >= 2; columns--) {
      const [content, style] = [inventTable(random, this.words, rows, columns), inventStyle(random)];
      style.gap *= random.pick([0.65, 1, 1, 2.5]);
      // A table that fills the measure has its figures far from its words.
      const spare = column.right - column.left - (measureTable(content, style, pen).xs.at(-1) ?? 0);
      if (spare > 0 && random.chance(0.35)) style.slack += (0.99 * spare) / pen.xHeight;
      const { xs, ys } = measureTable(content, style, pen);
      const slack = column.right - column.left - xs[xs.length - 1];
      if (slack < 0 || top + ys[ys.length - 1] + 12 * X > column.bottom) continue;
      let y = top + random.between(0, 2.5) * X;
      if (random.chance(0.3)) {
        const text = `Table ${random.integer(1, 30)}. ${this.phrase(1, 5)}`;
        y = this.block("caption", text, column, y, pen.xHeight, random.pick([0, 0.5])) + random.between(0.5, 2) * X;
      }
      sheet.begin("table");
      const left =
        column.left +
        random.pick([0, 0.5 * slack, ((-style.gap * X) / 2) * Number(column.right - column.left > 60 * X)]);
      return setTable(content, style, pen, left, y).bottom + random.between(0.5, 3) * X;
    }
    return top;
  }

  private subheading(column: Rect, top: number): number {
    const { random, leading } = this;
    const size = X * random.pick([1, 1, 1.1, 1.25, 1.5, 1.9]);
    const most = Math.max(2, Math.floor((column.right - column.left) / (7 * size)));
    const text = random.chance(0.15)
      ? `${random.pick(["CHAPTER ", "§ ", "Art. ", ""])}${random.pick(["IV", "XII", "7", "23"])}.`
      : this.title(1, most);
    const y = this.block(
      "heading",
      text,
      column,
      top + random.between(0.4, 2) * leading * X,
      size,
      random.pick([0, 0.5, 0.5]),
    );
    return y + random.between(0, 1) * leading * X;
  }

  /** Fills a column, and gives the y below the last line. `variety` is the chance that a paragraph gives way to something else. */
  fill(column: Rect, variety: number, obstacles: Rect[] = []): number {
    const { random, leading } = this;
    let y = column.top;
    while (y + leading * X <= column.bottom) {
      const isClear = obstacles.every(
        (box) => box.bottom < y || overlap(box.left, box.right, column.left, column.right) <= 0,
      );
      if (this.rest.length === 0 && isClear && y + 9 * leading * X < column.bottom && random.chance(variety)) {
        const kind = random.pick(["heading", "heading", "heading", "verse", "list", "list", "entries", "table"]);
        if (kind === "heading") y = this.subheading(column, y);
        if (kind === "verse") y = this.verse({ ...column, left: column.left + 5 * X }, y + X, column.bottom) + X;
        if (kind === "entries") y = this.entries(column, y);
        if (kind === "list") y = this.list(column, y);
        if (kind === "table") y = this.table(column, y);
      }
      y = this.prose(column, y, obstacles);
    }
    return y;
  }
}
