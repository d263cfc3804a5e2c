import type { GreyImage } from "#core/image/grey";
import { measureHand } from "#core/learn/adapt/hand-size";
import { median } from "#core/numeric/statistics";
import type { Point } from "#core/result";
import type { TranscribedLine, TranscribedPage } from "./sources.ts";

export interface MeasuredLine extends TranscribedLine {
  size: number;
  /** False for a line that runs up, down or backwards. Its baseline is left as it was drawn. */
  level: boolean;
}

/** The page's lines with their measured baselines and sizes, in the pixels of `image`. */
export function measureLines(page: TranscribedPage, image: GreyImage): MeasuredLine[] {
  const scale = image.width / page.width;
  const lines = page.lines.map((line) => {
    const drawn = line.baseline.map(([x, y]): Point => [x * scale, y * scale]);
    const [first, last] = [drawn[0], drawn[drawn.length - 1]];
    const level = last[0] - first[0] > 3 + 2.5 * Math.abs(last[1] - first[1]);
    const onward = drawn.filter(([x], i) => drawn.slice(0, i).every(([earlier]) => earlier < x));
    return { ...line, level, baseline: level ? onward : drawn, letters: line.text?.length ?? 0, image, step: 1 };
  });
  const measured = [false, true].flatMap((printed) => {
    const alike = lines.filter((line) => line.level && line.printed === printed);
    if (!alike.some(({ letters }) => letters > 0)) return [];
    return measureHand(alike).map(({ size, shift }, i) => {
      return { ...alike[i], size, baseline: alike[i].baseline.map(([x, y]): Point => [x, y + shift]) };
    });
  });
  if (measured.length === 0) return [];
  const size = median(measured.map((line) => line.size));
  return [...measured, ...lines.filter((line) => !line.level).map((line) => ({ ...line, size }))];
}
