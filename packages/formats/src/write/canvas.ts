import type { Point } from "@galley/core/result";

export type Colour = [red: number, green: number, blue: number];

/** Glyphs 3 wide and 5 high, an octal digit to a row, so that drawing needs no font on the machine. */
const GLYPHS: Record<string, string> = {
  0: "75557",
  1: "26227",
  2: "71747",
  3: "71717",
  4: "55711",
  5: "74717",
  6: "74757",
  7: "71122",
  8: "75757",
  9: "75717",
  "-": "00700",
  ".": "00002",
};

/** Draws lines and figures on RGB pixels. */
export class Canvas {
  constructor(
    readonly data: Uint8Array,
    readonly width: number,
    readonly height: number,
  ) {}

  fill(x: number, y: number, width: number, height: number, colour: Colour): void {
    const [left, top] = [Math.round(x), Math.round(y)];
    for (let row = Math.max(0, top); row < Math.min(this.height, top + height); row++) {
      for (let column = Math.max(0, left); column < Math.min(this.width, left + width); column++) {
        const at = 3 * (row * this.width + column);
        this.data[at] = colour[0];
        this.data[at + 1] = colour[1];
        this.data[at + 2] = colour[2];
      }
    }
  }

  line([x, y]: Point, [toX, toY]: Point, thickness: number, colour: Colour): void {
    const length = Math.max(Math.abs(toX - x), Math.abs(toY - y), 1);
    const steps = Math.min(Math.ceil(length), 2 * (this.width + this.height));
    const reach = (thickness - 1) / 2;
    for (let step = 0; step <= steps; step++) {
      const along = step / steps;
      this.fill(x + along * (toX - x) - reach, y + along * (toY - y) - reach, thickness, thickness, colour);
    }
  }

  /** Writes a number on a white tab that ends at the point, or starts at the page's edge where there is no room. */
  label(figures: string, [right, top]: Point, dot: number, colour: Colour): void {
    const width = (4 * figures.length + 1) * dot;
    const left = Math.max(0, right - width);
    this.fill(left, top, width, 7 * dot, [255, 255, 255]);
    for (const [place, figure] of [...figures].entries()) {
      for (let cell = 0; cell < 15; cell++) {
        const [row, column] = [Math.floor(cell / 3), cell % 3];
        if (!(Number(GLYPHS[figure]?.[row]) & (4 >> column))) continue;
        this.fill(left + (4 * place + column + 1) * dot, top + (row + 1) * dot, dot, dot, colour);
      }
    }
  }
}
