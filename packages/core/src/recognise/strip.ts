import { sampleBand } from "../image/band.ts";
import type { GreyImage } from "../image/grey.ts";
import { histogramQuantile } from "../numeric/statistics.ts";

/** What the network sees, in pixels. Changing any of these needs a new network. */
export const STRIP = {
  height: 32,
  baseline: 22,
  xHeight: 12,
  /** Strips are wider than true to scale, so that thin letters get frames of their own. */
  stretch: 1.125,
  frameWidth: 4,
} as const;

/** Where a line lies in an image, in its pixels. */
export interface LinePath {
  left: number;
  right: number;
  xHeight: number;
  baseline: (x: number) => number;
  /** Widens the strip further. Training varies it, to stand for narrow and wide type. */
  stretch?: number;
  /** The paper's grey along the line, where stains or shadows change it. */
  paper?: (x: number) => number;
}

/** A level line at the standard size, with paper at 0 and ink at 255. */
export interface Strip extends GreyImage {
  /** Source pixels for each column. */
  step: number;
  /** How much of the paper's light the ink took away, from 0 to 1. */
  contrast: number;
}

/** Grey levels. Fainter marks are not stretched to full contrast, or paper grain would become ink. */
const LEAST_CONTRAST = 40;

export function cutStrip(image: GreyImage, path: LinePath, paper = 255): Strip {
  const stepY = path.xHeight / STRIP.xHeight;
  const step = stepY / (STRIP.stretch * (path.stretch ?? 1));
  const frames = Math.max(1, Math.ceil((path.right - path.left) / step / STRIP.frameWidth));
  const top = (x: number): number => path.baseline(x) - STRIP.baseline * stepY;
  const size = { width: frames * STRIP.frameWidth, height: STRIP.height };
  const strip = sampleBand(image, { left: path.left, stepX: step, stepY, top, ...size }, paper);
  const paperAlong = path.paper;
  if (paperAlong) evenOut(strip, (column) => paperAlong(path.left + column * step));
  return { ...strip, step, contrast: stretchContrast(strip) };
}

/** Darkens each column to the line's darkest paper. */
function evenOut({ data, width }: GreyImage, paperAt: (column: number) => number): void {
  const papers = Array.from({ length: width / STRIP.frameWidth }, (_, frame) =>
    paperAt((frame + 0.5) * STRIP.frameWidth),
  );
  const lightest = papers.reduce((a, b) => Math.max(a, b));
  const darkest = Math.max(
    lightest / 2,
    papers.reduce((a, b) => Math.min(a, b)),
  );
  if (darkest >= 0.95 * lightest) return;
  const gains = Int32Array.from(papers, (paper) => (256 * darkest) / Math.max(paper, darkest));
  for (let row = 0; row < data.length; row += width) {
    for (let x = 0; x < width; x++) data[row + x] = (data[row + x] * gains[(x / STRIP.frameWidth) | 0]) >> 8;
  }
}

function stretchContrast({ data, width }: GreyImage): number {
  const counts = new Int32Array(256);
  const end = (STRIP.baseline + 2) * width;
  for (let i = (STRIP.baseline - STRIP.xHeight - 4) * width; i < end; i += 3) counts[data[i]]++;
  const paper = histogramQuantile(counts, 0.7);
  const depth = paper - histogramQuantile(counts, 0.015);
  const contrast = Math.max(LEAST_CONTRAST, depth);
  const table = new Uint8ClampedArray(256);
  for (let grey = 0; grey < paper; grey++) table[grey] = (255 * (paper - grey)) / contrast;
  for (let i = 0; i < data.length; i++) data[i] = table[data[i]];
  return depth / Math.max(1, paper);
}
