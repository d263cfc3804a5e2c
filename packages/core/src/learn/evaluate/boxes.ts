/** Word boxes by the protocol of the ICDAR 2003 Robust Reading competition. */
import { mean } from "../../numeric/statistics.ts";
import { overlap } from "../../regions/boxes.ts";
import type { Box } from "../../result.ts";

export interface BoxScores {
  precision: number;
  recall: number;
  f: number;
}

export interface TrueWord {
  box: Box;
  /** Text that need not be found. Detections that lie mostly inside it do not count either way. */
  ignore?: boolean;
}

function shared(a: Box, b: Box): number {
  const along = (axis: number): number =>
    Math.max(0, overlap(a[axis], a[axis] + a[axis + 2], b[axis], b[axis] + b[axis + 2]));
  return along(0) * along(1);
}

/** The area that two boxes share, over that of the smallest box around both. */
export function boxMatch(a: Box, b: Box): number {
  const span = (axis: number): number =>
    Math.max(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - Math.min(a[axis], b[axis]);
  return shared(a, b) / Math.max(1, span(0) * span(1));
}

function meanBestMatch(boxes: Box[], others: Box[]): number {
  return mean(boxes.map((box) => others.reduce((best, other) => Math.max(best, boxMatch(box, other)), 0))) || 0;
}

/** The scores of one image; undefined when it has no word to find. */
export function scoreBoxes(truth: TrueWord[], detected: Box[]): BoxScores | undefined {
  const wanted = truth.filter((word) => !word.ignore).map((word) => word.box);
  if (wanted.length === 0) return undefined;
  const ignored = truth.filter((word) => word.ignore);
  const counted = detected.filter((found) => !ignored.some(({ box }) => 2 * shared(found, box) > found[2] * found[3]));
  const [precision, recall] = [meanBestMatch(counted, wanted), meanBestMatch(wanted, counted)];
  return { precision, recall, f: (2 * precision * recall) / (precision + recall) || 0 };
}

/** Each score is averaged over the images, so f does not follow from the other two. */
export function meanBoxScores(images: BoxScores[]): BoxScores {
  const average = (key: keyof BoxScores): number => mean(images.map((scores) => scores[key]));
  return { precision: average("precision"), recall: average("recall"), f: average("f") };
}
