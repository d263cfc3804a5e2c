import type { GreyImage } from "#core/image/grey";
import type { Point } from "#core/result";

/** A line through the middle of the small letters. A line that is `ignored` is neither text nor background. */
export interface MarkedLine {
  middle: Point[];
  size: number;
  kind: "hand" | "print" | "ignored";
}

export interface MarkedPage {
  image: GreyImage;
  lines: MarkedLine[];
  /** Whether there may be unmarked writing away from the lines. */
  partial: boolean;
  heldOut: boolean;
}
