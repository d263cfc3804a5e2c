import { sampleBand } from "../../image/band.ts";
import { type GreyImage, LANES } from "../../image/grey.ts";
import { clamp, histogram, histogramQuantile, quantile } from "../../numeric/statistics.ts";

/** What a network sees, in pixels. Changing any of these needs a new network. */
export interface StripGeometry {
  height: number;
  baseline: number;
  xHeight: number;
  /** Strips may be wider than true to scale, so that thin letters get frames of their own. */
  stretch: number;
  frameWidth: number;
}

/** The geometry for print. */
export const STRIP: StripGeometry = { height: 32, baseline: 22, xHeight: 12, stretch: 1.125, frameWidth: 4 };

/** Where a line lies in an image, in its pixels. */
export interface LinePath {
  left: number;
  right: number;
  /** How far `left` and `right` lie beyond the ink. */
  margin?: number;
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
/** Columns over which the paper is taken as even. */
const EVEN_SPAN = 16;

/** @param scale The path's pixels to one of the image's. */
export function cutStrip(image: GreyImage, path: LinePath, paper = 255, scale = 1, geometry = STRIP): Strip {
  const stepY = path.xHeight / geometry.xHeight;
  const step = stepY / (geometry.stretch * (path.stretch ?? 1));
  const width = geometry.frameWidth * Math.max(1, Math.ceil((path.right - path.left) / step / geometry.frameWidth));
  const { height } = geometry;
  const top = (x: number): number => (path.baseline(x * scale) - geometry.baseline * stepY) / scale;
  const strip = sampleBand(
    image,
    { left: path.left / scale, stepX: step / scale, stepY: stepY / scale, width, height, top },
    paper,
  );
  const paperAlong = path.paper;
  if (paperAlong) evenOut(strip, (column) => paperAlong(path.left + column * step));
  return { width, height, data: strip.data, step, contrast: stretchContrast(strip, geometry) };
}

/** Darkens each column to the line's darkest paper. */
function evenOut({ data, width }: GreyImage, paperAt: (column: number) => number): void {
  const papers: number[] = [];
  for (let x = 0; x < width; x += EVEN_SPAN) papers.push(paperAt(x + EVEN_SPAN / 2));
  const lightest = quantile(papers, 1);
  const darkest = Math.max(lightest / 2, quantile(papers, 0));
  if (darkest >= 0.93 * lightest) return;
  const words = new Int32Array(data.buffer);
  for (let span = 0; span < papers.length; span++) {
    const gain = ((256 * darkest) / Math.max(papers[span], darkest)) | 0;
    darken(words, width >> 2, (span * EVEN_SPAN) >> 2, Math.min(width, (span + 1) * EVEN_SPAN) >> 2, gain);
  }
}

/** Multiplies the words from `first` to `end` of each row by `gain` 256ths, two pixels at a time. */
function darken(words: Int32Array, across: number, first: number, end: number, gain: number): void {
  for (let row = 0; row < words.length; row += across) {
    for (let at = row + first; at < row + end; at++) {
      words[at] =
        ((Math.imul(words[at] & LANES, gain) >> 8) & LANES) | (Math.imul((words[at] >> 8) & LANES, gain) & ~LANES);
    }
  }
}

/** The ink for each grey. */
const inks = new Uint8Array(256);

function tabulate(paper: number, contrast: number): void {
  for (let grey = 0; grey < 256; grey++) inks[grey] = clamp((255 * (paper - grey)) / contrast + 0.5, 0, 255);
}

function toInk(words: Int32Array): void {
  for (let i = 0; i < words.length; i++) {
    const four = words[i];
    words[i] =
      inks[four & 255] | (inks[(four >> 8) & 255] << 8) | (inks[(four >> 16) & 255] << 16) | (inks[four >>> 24] << 24);
  }
}

/** Turns a strip's greys into ink, in place, and gives its contrast. */
export function stretchContrast({ data, width }: GreyImage, { baseline, xHeight }: StripGeometry): number {
  const counts = histogram(data, (baseline - xHeight - 4) * width, (baseline + 2) * width, 5);
  const paper = histogramQuantile(counts, 0.7);
  const depth = paper - histogramQuantile(counts, 0.015);
  tabulate(paper, Math.max(LEAST_CONTRAST, depth));
  toInk(new Int32Array(data.buffer));
  return depth / Math.max(1, paper);
}
