/** Finds the baseline and x-height of a line that a user has cut out or outlined. */

import { sampleBand } from "../../image/band.ts";
import type { GreyImage } from "../../image/grey.ts";
import { heightAt } from "../../lines/baseline.ts";
import { bestOf } from "../../numeric/choose.ts";
import { clamp, mean, median, quantile } from "../../numeric/statistics.ts";
import { binarise } from "../../recognise/glyphs/binarise.ts";
import { inkBox } from "../../recognise/glyphs/components.ts";
import { skewOf } from "../../recognise/glyphs/straighten.ts";
import type { LinePath } from "../../recognise/network/strip.ts";
import type { Rect } from "../../regions/boxes.ts";
import type { Point } from "../../result.ts";

export interface LineImage {
  image: GreyImage;
  path: LinePath;
  /** The given image's pixels for each of this one's. */
  step: number;
}

/** Pixels. A line that is taller, or has taller small letters, is shrunk, which bounds the memory that training needs. */
const TALLEST = 112;
const LARGEST_X_HEIGHT = 30;
/** In x-heights: the paper left beside a line's ink. */
const MARGIN = 0.75;
/** In line heights. A shorter line says too little about its skew. */
const LEAST_FOR_SKEW = 6;

/** For each row, the contrast of the upright strokes that cross it. */
function strokeProfile({ data, width, height }: GreyImage): number[] {
  return Array.from({ length: height }, (_, y) => {
    const row = data.subarray(y * width, (y + 1) * width);
    return row.reduce((total, grey, x) => total + Math.abs(grey - (row[x - 1] ?? grey)), 0);
  });
}

/** The run of rows that the most strokes cross. It ends at the baseline. */
function coreRows(edges: number[]): [top: number, bottom: number] {
  const height = edges.length;
  const level = 0.48 * Math.min(...edges) + 0.52 * quantile(edges, 0.85);
  let best = { gain: 0, first: 0, last: height - 1 };
  for (let y = 0, first = 0, gain = 0; y < height; y++) {
    if (gain <= 0) [first, gain] = [y, 0];
    gain += edges[y] - level;
    if (gain > best.gain) best = { gain, first, last: y };
  }
  const beyond = (y: number, step: number): number =>
    clamp((edges[y] - level) / (edges[y] - edges[y + step]) || 0.5, 0, 1);
  return [best.first + 0.5 - beyond(best.first, -1), best.last + 0.5 + beyond(best.last, 1)];
}

/** In a line of mostly capitals and figures, the core is as tall as they are, and small letters show as a step in it. */
function xHeightOf(edges: number[], [top, bottom]: [number, number], text: string): number {
  const [tall, small] = [/[\p{Lu}\d]/gu, /\p{Ll}/gu].map((kind) => text.match(kind)?.length ?? 0);
  if (tall <= 1.3 * small) return bottom - top;
  const rows = [...edges.keys()].filter((y) => Math.abs((bottom - y) / (bottom - top) - 0.7) < 0.13);
  if (small < tall / 3 || rows.length === 0) return 0.7 * (bottom - top);
  return bottom - bestOf(rows, (y) => edges[y] - edges[y - 1]) + 0.5;
}

/** The baseline and x-height of a level line of `text`. */
export function measureLevelLine(image: GreyImage, text: string): { baseline: number; xHeight: number } {
  const edges = strokeProfile(image);
  const core = coreRows(edges);
  return { baseline: core[1], xHeight: Math.max(image.height / 8, 4, xHeightOf(edges, core, text)) };
}

/** Measures an image that holds one line of `text`, dark on light. */
export function locateLine(given: GreyImage, text: string): LineImage {
  const first = locateShrunk(given, text, Math.max(1, given.height / TALLEST));
  const excess = first.path.xHeight / LARGEST_X_HEIGHT;
  return excess > 1 ? locateShrunk(given, text, 1.2 * excess * first.step) : first;
}

function locateShrunk(given: GreyImage, text: string, step: number): LineImage {
  const paper = median(given.data.filter((_, i) => i % 7 === 0));
  const [width, height] = [Math.ceil(given.width / step), Math.round(given.height / step)];
  const sample = (slope: number): GreyImage =>
    sampleBand(
      given,
      { left: 0, stepX: step, stepY: step, width, height, top: (x) => slope * (x - given.width / 2) },
      paper,
    );
  const image = sample(0);
  const ink = binarise(image);
  const slope = width > LEAST_FOR_SKEW * height ? skewOf(ink) : 0;
  const { baseline: middle, xHeight } = measureLevelLine(sample(slope), text);
  const { left, right } = inkBox(ink, 0, width);
  const baseline = (x: number): number => middle + slope * (x - width / 2);
  const margin = MARGIN * xHeight;
  return {
    image,
    step,
    path: { left: left - margin, right: right + margin, margin, xHeight, baseline, paper: () => paper },
  };
}

/** Cuts a line out of a page. With a baseline, the cut follows it and is as tall as the box less the baseline's rise. */
export function cutOutLine(page: GreyImage, box: Rect, baseline: Point[] = []): GreyImage {
  const points = baseline.toSorted((a, b) => a[0] - b[0]).filter(([x], i, all) => x !== all[i - 1]?.[0]);
  const heights = points.map(([, y]) => y);
  const rise = points.length > 1 ? Math.max(...heights) - Math.min(...heights) : 0;
  const height = Math.max(box.bottom - box.top - rise, (box.bottom - box.top) / 4);
  const top = (x: number): number => box.top + (rise > 0 ? heightAt(points, x) - Math.min(...heights) : 0);
  const band = (margin: number, outside: number): GreyImage => {
    const size = { width: Math.ceil(box.right - box.left), height: Math.ceil(height + 2 * margin) };
    return sampleBand(page, { left: box.left, stepX: 1, stepY: 1, top: (x) => top(x) - margin, ...size }, outside);
  };
  // A little more, since outlines often clip accents and tails.
  return band(0.1 * height, mean(band(0, 255).data));
}
