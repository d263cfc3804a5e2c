import { heightAt } from "../lines/baseline.ts";
import type { TextLine } from "../lines/text-line.ts";
import type { Rect } from "../regions/boxes.ts";
import type { Writing } from "../settings.ts";
import type { Script } from "./language/scripts.ts";
import type { LineReading } from "./line-reader.ts";

/** A word on its line, in that line's pixels. */
export interface ReadWord {
  text: string;
  raw?: string;
  confidence: number;
  /** The characters expected to be wrong. */
  errors: number;
  left: number;
  right: number;
  /** How far its ink reaches above and below the baseline. */
  ascent: number;
  descent: number;
}

/** A large capital that begins a line. */
export interface Initial extends Rect {
  text: string;
  confidence: number;
  /** Whether it is part of the line's first word. */
  joined: boolean;
}

/** What a recogniser gives: a line with its words. Its `xHeight` is the one at which it read best. */
export interface ReadLine extends TextLine {
  /** From left to right. There are none when nothing was read. */
  words: ReadWord[];
  text: string;
  /** The recogniser's mean posterior for the characters. */
  posterior: number;
  /** How much of the paper's light the ink takes away, from 0 to 1. */
  contrast: number;
  /** The x-height that the line finder gave. */
  foundXHeight: number;
  /** That of most of its letters, if it has any. */
  script?: Script;
  /** The ISO 639 code of the language that it was read with. */
  language?: string;
  writing?: Writing;
  /** It stands outside `words`, `text` and the line's ends. */
  initial?: Initial;
}

/** Carries a reading from its strip to the line that the strip was cut along. */
export function placeReading(
  line: TextLine,
  { path, step, geometry, words, text, posterior, contrast }: LineReading,
): ReadLine {
  const { turn, left, right, baseline, outline, glyphs, search } = line;
  const { xHeight } = path;
  const row = xHeight / geometry.xHeight;
  const placed = words.map(
    ({ text, raw, confidence, errors, box }): ReadWord => ({
      text,
      raw,
      confidence,
      errors,
      left: path.left + box.left * step,
      right: path.left + box.right * step,
      ascent: (geometry.baseline - box.top) * row,
      descent: (box.bottom - geometry.baseline) * row,
    }),
  );
  const found = { turn, left, right, baseline, xHeight, outline, glyphs, search };
  return { ...found, words: placed, text, posterior, contrast, foundXHeight: line.xHeight };
}

export function wordRect({ baseline }: TextLine, { left, right, ascent, descent }: ReadWord): Rect {
  const [first, last] = [heightAt(baseline, left), heightAt(baseline, right)];
  return { left, right, top: Math.min(first, last) - ascent, bottom: Math.max(first, last) + descent };
}
