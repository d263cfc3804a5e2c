import { greater, lesser } from "../numeric/branchless.ts";
import { clamp, histogramQuantile } from "../numeric/statistics.ts";
import type { GreyImage } from "./grey.ts";

/** The brightness of the paper across a page, with stains and shadows, on a grid of square cells. */
export interface Paper {
  cell: number;
  columns: number;
  rows: number;
  grey: Float32Array;
  /** Each cell's mean and lightest grey, ink included. */
  mean: Float32Array;
  lightest: Float32Array;
  /** How much of the paper's light the page's usual ink takes away, from 0 to 1. */
  contrast: number;
}

/** Grey levels. Darker surroundings are a scanner's border or a picture, where ratios mean nothing. */
export const DARKEST_PAPER = 48;
/** Ink is never taken to be fainter than this, or grain and show-through would pass for print. */
const LEAST_CONTRAST = 0.22;

/** The darkest, lightest and mean grey of a sample of each cell. */
class Samples {
  readonly darkest: Float32Array;
  readonly lightest: Float32Array;
  readonly mean: Float32Array;

  constructor(
    private readonly image: GreyImage,
    count: number,
    private readonly step: number,
  ) {
    [this.darkest, this.lightest, this.mean] = [0, 1, 2].map(() => new Float32Array(count));
  }

  take(index: number, left: number, top: number, right: number, bottom: number): void {
    const { data, width } = this.image;
    const { step } = this;
    let low = 255;
    let high = 0;
    let total = 0;
    let count = 0;
    for (let row = top * width; row < bottom * width; row += step * width) {
      for (let at = row + left; at < row + right; at += step, count++) {
        const grey = data[at];
        total += grey;
        low = lesser(low, grey);
        high = greater(high, grey);
      }
    }
    this.mean[index] = total / count;
    this.darkest[index] = low;
    // The brightest sample is the paper plus its grain; on bare paper the mean shows by how much.
    this.lightest[index] = high - Math.min(0.04 * high, high - total / count);
  }
}

/** @param cell Pixels. Strokes wider than two cells are taken for dark paper. */
export function measurePaper(image: GreyImage, cell: number): Paper {
  const { width, height } = image;
  const [columns, rows] = [width, height].map((size) => Math.max(1, Math.round(size / cell)));
  const samples = new Samples(image, columns * rows, Math.max(1, (cell / 7) | 0));
  for (let row = 0; row < rows; row++) {
    const bottom = row === rows - 1 ? height : (row + 1) * cell;
    for (let column = 0; column < columns; column++) {
      const right = column === columns - 1 ? width : (column + 1) * cell;
      samples.take(row * columns + column, column * cell, row * cell, right, bottom);
    }
  }
  const { darkest, lightest, mean } = samples;
  const grey = spread(spread(lightest, columns, 1), columns, -1);
  return { cell, columns, rows, grey, mean, lightest, contrast: usualContrast(depthsOf(grey, darkest)) };
}

/** How many cells have ink that takes away each percentage of their light. */
function depthsOf(grey: Float32Array, darkest: Float32Array): Int32Array {
  const percents = new Int32Array(101);
  for (let i = 0; i < grey.length; i++) {
    const depth = (grey[i] - darkest[i]) / Math.max(grey[i], 2 * DARKEST_PAPER);
    if (depth > LEAST_CONTRAST / 2) percents[(100 * depth + 0.5) | 0]++;
  }
  return percents;
}

function usualContrast(percents: Int32Array): number {
  if (!percents.some(Boolean)) return LEAST_CONTRAST;
  // Show-through and grain are far fainter than the strongest ink.
  percents.fill(0, 0, Math.ceil(histogramQuantile(percents, 0.9) / 3));
  return Math.max(LEAST_CONTRAST, histogramQuantile(percents, 0.6) / 100);
}

/** The greatest (sign 1) or least (-1) of each cell and its eight neighbours. */
function spread(cells: Float32Array, columns: number, sign: number): Float32Array {
  const [across, result] = [cells.slice(), cells.slice()];
  for (let row = 0; row < cells.length; row += columns) spreadAlong(cells, across, row, row + columns, 1, sign);
  for (let column = 0; column < columns; column++) spreadAlong(across, result, column, cells.length, columns, sign);
  return result;
}

function spreadAlong(
  cells: Float32Array,
  out: Float32Array,
  first: number,
  end: number,
  step: number,
  sign: number,
): void {
  for (let at = first, before = first; at < end; before = at, at += step) {
    const after = at + step < end ? at + step : at;
    out[at] = sign * Math.max(sign * cells[before], sign * cells[at], sign * cells[after]);
  }
}

export function paperAt({ cell, columns, rows, grey }: Paper, x: number, y: number): number {
  const u = clamp(x / cell - 0.5, 0, columns - 1);
  const v = clamp(y / cell - 0.5, 0, rows - 1);
  const at = (v | 0) * columns + (u | 0);
  const right = u < columns - 1 ? 1 : 0;
  const below = v < rows - 1 ? columns : 0;
  const upper = grey[at] + (u - (u | 0)) * (grey[at + right] - grey[at]);
  const lower = grey[at + below] + (u - (u | 0)) * (grey[at + below + right] - grey[at + below]);
  return upper + (v - (v | 0)) * (lower - upper);
}
