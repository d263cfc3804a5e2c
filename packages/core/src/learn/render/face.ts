import { create, type Font } from "fontkit";
import { type Bitmap, fill, flatten } from "./outline.ts";

export interface Glyph extends Bitmap {
  advance: number;
}

/** A typeface that draws characters, or clusters such as ffi, at any x-height. */
export class Face {
  private readonly font: Font;
  private readonly unitsPerXHeight: number;
  private readonly glyphs = new Map<string, Glyph>();
  private readonly known = new Map<string, boolean>();

  /** @param bytes A TrueType, OpenType or WOFF file. */
  constructor(bytes: Buffer) {
    this.font = create(bytes) as Font;
    // Measured, since many fonts state a wrong x-height or none.
    const small = [...(["xzuvn", "πτκνι"].find((letters) => this.has(letters[0])) ?? "")];
    const tops = small.map((letter) => this.font.glyphForCodePoint(letter.charCodeAt(0)).bbox.maxY);
    this.unitsPerXHeight = tops.sort((a, b) => a - b)[2] ?? this.font.unitsPerEm / 2;
  }

  has(character: string): boolean {
    let known = this.known.get(character);
    if (known === undefined) {
      const glyph = this.font.glyphForCodePoint(character.codePointAt(0) ?? 0);
      known = character === " " || (glyph.id !== 0 && glyph.path.commands.length > 0);
      this.known.set(character, known);
    }
    return known;
  }

  glyph(cluster: string, xHeight: number): Glyph {
    const key = `${xHeight} ${cluster}`;
    const glyph = this.glyphs.get(key) ?? this.draw(cluster, xHeight / this.unitsPerXHeight);
    this.glyphs.set(key, glyph);
    return glyph;
  }

  private draw(cluster: string, scale: number): Glyph {
    const parts =
      cluster.length > 1 ? this.font.layout(cluster).glyphs : [this.font.glyphForCodePoint(cluster.charCodeAt(0))];
    let pen = 0;
    const polygons = parts.flatMap((part) => {
      const outline = flatten(part.path.commands, (x, y) => [(pen + x) * scale, -y * scale]);
      pen += part.advanceWidth;
      return outline;
    });
    return { ...fill(polygons), advance: pen * scale };
  }
}
