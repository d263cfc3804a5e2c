import type { Random } from "../../numeric/random.ts";
import type { Face, Glyph } from "./face.ts";
import { type Sheet, stamp } from "./sheet.ts";

/** A stretch of text in one style. Lengths other than `xHeight` are in x-heights. */
export interface Run {
  text: string;
  face: Face;
  xHeight: number;
  /** Added after each letter. */
  tracking?: number;
  /** Width of a space; the face's own when absent. */
  space?: number;
  /** Lifts the run off the baseline. */
  raise?: number;
  ligatures?: boolean;
}

/** A glyph, with its pen position relative to the start of the line's baseline. */
export interface Sort {
  text: string;
  glyph: Glyph;
  x: number;
  y: number;
}

export interface SetLine {
  sorts: Sort[];
  width: number;
}

/** How unevenly the type strikes: deviations of position, in pixels, and of ink. */
export interface Wear {
  shift: number;
  ink: number;
}

const CLUSTERS = /ff[il]?|f[il]|ſ[ſit]|c[hk]|tz|./gu;

export function typeset(runs: Run[]): SetLine {
  const sorts: Sort[] = [];
  let x = 0;
  for (const { text, face, xHeight, tracking = 0, space, raise = 0, ligatures } of runs) {
    for (const cluster of ligatures ? (text.match(CLUSTERS) ?? []) : text) {
      const glyph = face.glyph(cluster, xHeight);
      if (cluster !== " ") sorts.push({ text: cluster, glyph, x, y: -raise * xHeight });
      x += cluster === " " && space !== undefined ? space * xHeight : glyph.advance + tracking * xHeight;
    }
  }
  return { sorts, width: x };
}

export function printLine(sheet: Sheet, line: SetLine, at: [number, number], wear: Wear, random: Random): void {
  for (const { glyph, x, y } of line.sorts) {
    const strength = Math.max(0.45, 1 + random.normal(wear.ink));
    const left = at[0] + x + random.normal(wear.shift);
    stamp(sheet, glyph, left, at[1] + y + random.normal(wear.shift), strength, random.normal(1.5 * wear.ink));
  }
}
