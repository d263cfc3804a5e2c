import { clamp, histogramQuantile, sum } from "../numeric/statistics.ts";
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

/** @param cell Pixels. Strokes wider than two cells are taken for dark paper. */
export function measurePaper({ data, width, height }: GreyImage, cell: number): Paper {
  const [columns, rows] = [width, height].map((size) => Math.max(1, Math.round(size / cell)));
  const [bright, mean, darkest] = [0, 1, 2].map(() => new Float32Array(columns * rows));
  const step = Math.max(1, Math.floor(cell / 7));
  for (let index = 0; index < bright.length; index++) {
    const column = index % columns;
    const row = (index - column) / columns;
    const right = column === columns - 1 ? width : (column + 1) * cell;
    const bottom = row === rows - 1 ? height : (row + 1) * cell;
    let low = 255;
    let high = 0;
    let total = 0;
    let count = 0;
    for (let y = row * cell; y < bottom; y += step) {
      for (let at = y * width + column * cell, end = y * width + right; at < end; at += step, count++) {
        const grey = data[at];
        total += grey;
        low = Math.min(low, grey);
        high = Math.max(high, grey);
      }
    }
    mean[index] = total / count;
    darkest[index] = low;
    // The brightest sample is the paper plus its grain; on bare paper the mean shows by how much.
    bright[index] = high - Math.min(0.04 * high, high - mean[index]);
  }
  const grey = spread(spread(bright, columns, 1), columns, -1);
  return { cell, columns, rows, grey, mean, lightest: bright, contrast: usualContrast(grey, darkest) };
}

function usualContrast(grey: Float32Array, darkest: Float32Array): number {
  const percents = new Int32Array(101);
  for (let i = 0; i < grey.length; i++) {
    const depth = (grey[i] - darkest[i]) / Math.max(grey[i], 2 * DARKEST_PAPER);
    if (depth > LEAST_CONTRAST / 2) percents[Math.round(100 * depth)]++;
  }
  if (sum(percents) === 0) return LEAST_CONTRAST;
  // Show-through and grain are far fainter than the strongest ink.
  percents.fill(0, 0, Math.ceil(histogramQuantile(percents, 0.9) / 3));
  return Math.max(LEAST_CONTRAST, histogramQuantile(percents, 0.6) / 100);
}

/** The greatest (sign 1) or least (-1) of each cell and its eight neighbours. */
function spread(cells: Float32Array, columns: number, sign: number): Float32Array {
  const across = new Float32Array(cells.length);
  for (let i = 0, column = 0; i < cells.length; i++, column = column + 1 < columns ? column + 1 : 0) {
    across[i] = Math.max(
      sign * cells[i],
      sign * cells[column > 0 ? i - 1 : i],
      sign * cells[column + 1 < columns ? i + 1 : i],
    );
  }
  const result = new Float32Array(cells.length);
  for (let i = 0; i < cells.length; i++) {
    result[i] =
      sign *
      Math.max(across[i], across[i >= columns ? i - columns : i], across[i + columns < cells.length ? i + columns : i]);
  }
  return result;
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
