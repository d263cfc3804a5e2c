import type { GreyImage } from "../../image/grey.ts";
import { Random } from "../../numeric/random.ts";
import type { Rect } from "../../regions/boxes.ts";
import { type Impression, impress } from "./degrade.ts";
import type { Face } from "./face.ts";
import { blankSheet, disc, rectangle, type Sheet, stamp } from "./sheet.ts";
import { printLine, type SetLine, typeset, type Wear } from "./typeset.ts";

export interface TextStyle {
  face: Face;
  /** Pixels; the rest are in x-heights. */
  xHeight: number;
  leading?: number;
  tracking?: number;
  ragged?: boolean;
}

export interface PrintedLine {
  text: string;
  xHeight: number;
  glyphs: (Rect & { text: string })[];
}

const CLEAN: Impression = { blur: 1, level: 0.45, hardness: 2, grain: 0.05, patches: 0.04 };

/** Sets pages for samples, fixtures and training, and remembers what it printed where. */
export class PageComposer {
  readonly sheet: Sheet;
  readonly lines: PrintedLine[] = [];
  wear: Wear = { shift: 0.15, ink: 0.02 };

  constructor(
    width: number,
    height: number,
    private readonly random = new Random(1),
  ) {
    this.sheet = blankSheet(width, height);
  }

  /** The lines in the order that they were printed. */
  get text(): string {
    return this.lines.map((line) => line.text).join("\n");
  }

  /** Prints one line from x, or centred on x, and gives the x where it ends. */
  line(text: string, x: number, baseline: number, style: TextStyle, centred = false): number {
    const set = this.set(text, style);
    const left = centred ? x - set.width / 2 : x;
    this.print(text, set, left, baseline, style.xHeight);
    return left + set.width;
  }

  /** Flows a paragraph into a box until the text or the box ends, and gives the y below it. */
  paragraph(text: string, box: Rect, style: TextStyle, indent = 0): number {
    const { xHeight, leading = 2.7 } = style;
    const words = text.split(" ");
    let top = box.top;
    for (
      let left = box.left + indent * xHeight;
      words.length > 0 && top + leading * xHeight <= box.bottom;
      left = box.left
    ) {
      const widthOf = (count: number): number => this.set(words.slice(0, count).join(" "), style, 0.6).width;
      let count = 1;
      while (count < words.length && widthOf(count + 1) <= box.right - left) count++;
      const slack =
        count < words.length && count > 1 && !style.ragged ? (box.right - left - widthOf(count)) / (count - 1) : 0;
      const line = words.splice(0, count).join(" ");
      this.print(line, this.set(line, style, 0.6 + slack / xHeight), left, top + 1.8 * xHeight, xHeight);
      top += leading * xHeight;
    }
    return top;
  }

  rule({ left, top, right, bottom }: Rect): void {
    stamp(this.sheet, rectangle(right - left, bottom - top), left, top);
  }

  /** A picture of rolling tones, screened into dots `pitch` pixels apart. */
  halftone({ left, top, right, bottom }: Rect, pitch: number): void {
    const dots = Array.from({ length: 16 }, (_, tone) => disc((0.72 * pitch * tone) / 15));
    const [a, b, c] = [0, 1, 2].map(() => this.random.between(4, 14) / (right - left));
    for (let y = top, row = 0; y < bottom; y += 0.87 * pitch, row++) {
      for (let x = left + ((row % 2) * pitch) / 2; x < right; x += pitch) {
        const tone = 0.5 + 0.3 * Math.sin(a * x + 2 * Math.sin(b * y)) + 0.2 * Math.cos(c * (x + 2 * y));
        stamp(this.sheet, dots[Math.round(15 * tone)], x, y);
      }
    }
  }

  /** Inks the page. Nothing more can be set afterwards. */
  finish(impression = CLEAN): GreyImage {
    return impress(this.sheet, impression, this.random);
  }

  private set(text: string, { face, xHeight, tracking = 0, ragged }: TextStyle, space?: number): SetLine {
    const own = ragged || space === undefined ? face.glyph(" ", xHeight).advance / xHeight : space;
    return typeset([{ text, face, xHeight, tracking, space: own + 2.5 * Math.max(0, tracking) }]);
  }

  private print(text: string, set: SetLine, x: number, baseline: number, xHeight: number): void {
    printLine(this.sheet, set, [x, baseline], this.wear, this.random);
    const glyphs = set.sorts.map(({ text: letter, glyph, x: pen }) => {
      const [left, top] = [x + pen + glyph.left, baseline + glyph.top];
      return { text: letter, left, top, right: left + glyph.width, bottom: top + glyph.height };
    });
    this.lines.push({ text, xHeight, glyphs });
  }
}
