import type { Rect } from "../regions/boxes.ts";
import type { Direction, LineEnergy, Point } from "../result.ts";
import { heightAt } from "./baseline.ts";

/** Degrees clockwise. */
export type Turn = 0 | 90 | 180 | 270;

/** What a line finder gives. Lengths are pixels of the prepared page, after that has been turned by the line's `turn`. */
export interface TextLine {
  /** The direction of writing, as the turn that stands the line upright. It is 0 for all but sideways and inverted lines. */
  turn: Turn;
  /** The ends of its ink. */
  left: number;
  right: number;
  /** At least two points, from left to right. Its end segments run on. */
  baseline: Point[];
  xHeight: number;
  /** A polygon around it, from a finder that knows one. */
  outline?: Point[];
  /** How many letters, or runs of touching ones, it was built from. It is 0 when the finder does not count them. */
  glyphs: number;
  /** From the energy search: the text direction and size of the line's largest group, and the energy of all its groups. */
  search?: { direction: Direction; linked: number; energy: LineEnergy };
}

/** The band of a line's small letters, at its height at x. */
export function bandOf({ left, right, baseline, xHeight }: TextLine, x = (left + right) / 2): Rect {
  const bottom = heightAt(baseline, x);
  return { left, right, top: bottom - xHeight, bottom };
}
