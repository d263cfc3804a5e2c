/** Renders photographs of signs: coloured shapes and lettering, under uneven light, with a camera's blur and noise. */

import { blur } from "#core/learn/render/degrade";
import { PageComposer, type TextStyle } from "#core/learn/render/page";
import { blankSheet, type Sheet } from "#core/learn/render/sheet";
import { Random } from "#core/numeric/random";
import { enclose, type Rect } from "#core/regions/boxes";
import type { Point } from "#core/result";
import type { SceneImage } from "#core/scene/picture";

export type Paint = [red: number, green: number, blue: number];

export interface LetteredWord extends Rect {
  text: string;
  glyphs: Rect[];
}

export class Photographer {
  /** What was lettered, with the box of each word's ink. */
  readonly words: LetteredWord[] = [];
  private readonly planes: Sheet[];

  constructor(
    wall: Paint,
    readonly width = 640,
    readonly height = 480,
  ) {
    this.planes = wall.map((value) => ({ width, height, ink: blankSheet(width, height).ink.fill(value) }));
  }

  /** Paints the pixels of a box for which `cover` gives true, or a share. */
  paint(colour: Paint, cover: (x: number, y: number) => number | boolean, box?: Rect): void {
    const { width, height, planes } = this;
    const { left, top, right, bottom } = box ?? { left: 0, top: 0, right: width, bottom: height };
    for (let y = Math.max(0, Math.ceil(top)); y < Math.min(height, bottom); y++) {
      for (let x = Math.max(0, Math.ceil(left)), at = y * width + x; x < Math.min(width, right); x++, at++) {
        const share = Math.min(1, Number(cover(x, y)));
        for (let k = 0; k < 3 && share > 0; k++) planes[k].ink[at] += share * (colour[k] - planes[k].ink[at]);
      }
    }
  }

  plate(colour: Paint, left: number, top: number, right: number, bottom: number): void {
    this.paint(colour, () => true, { left, top, right, bottom });
  }

  /** Letters a line. `drop` lowers it at each x, for a slope or an arch. */
  letter(text: string, colour: Paint, at: Point, style: TextStyle, drop = (_: number): number => 0): LetteredWord[] {
    const page = new PageComposer(this.width, this.height);
    page.line(text, ...at, style);
    // Sign writers use heavier strokes than books do.
    blur(page.sheet, 1);
    const inkAt = (x: number, y: number): number => page.sheet.ink[Math.round(y - drop(x)) * this.width + x] ?? 0;
    this.paint(colour, (x, y) => 1.7 * inkAt(x, y));
    const glyphs = page.lines[0].glyphs.map((glyph) => {
      const by = drop((glyph.left + glyph.right) / 2);
      return { ...glyph, top: glyph.top + by, bottom: glyph.bottom + by };
    });
    const words = text.split(" ").map((word) => {
      const own = glyphs.splice(0, word.length);
      return { text: word, glyphs: own, ...enclose(own) };
    });
    this.words.push(...words);
    return words;
  }

  /** @param shade The share of the light that is lost at the right edge. */
  shoot(shade = 0.2): SceneImage {
    const { width, height } = this;
    const random = new Random(1);
    const data = new Uint8ClampedArray(3 * width * height);
    for (const [k, plane] of this.planes.entries()) {
      blur(plane, 1);
      for (let at = 0; at < width * height; at++)
        data[3 * at + k] = plane.ink[at] * (1 - (shade * (at % width)) / width) + random.between(-4, 4);
    }
    return { width, height, data: new Uint8Array(data.buffer) };
  }
}
