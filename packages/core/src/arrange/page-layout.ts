import type { Gutter } from "../lines/gutters.ts";
import type { Rect } from "../regions/boxes.ts";

/** All that arranging knows of a page beside its lines, in the pixels of those lines. */
export interface PageLayout {
  width: number;
  height: number;
  /** That of the body text. */
  xHeight: number;
  /** The slope of the lines, and how far the columns' edges move right for each pixel down. */
  skew: number;
  lean: number;
  gutters: Gutter[];
  /** A skewed or worn rule comes as several pieces. */
  rules: { horizontal: Rect[]; vertical: Rect[] };
  /** Ink too low or odd to be a letter: stops, dashes, specks, and fragments of rules. */
  marks: Rect[];
  pictures: Rect[];
}
