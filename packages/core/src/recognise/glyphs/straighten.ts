/** Skew and slant, each found as the shear that piles the ink into the fewest rows or columns. */
import { greyImage } from "../../image/grey.ts";
import { bestOf } from "../../numeric/choose.ts";
import type { Ink } from "./binarise.ts";

/** Tangents of the angles from -most to most degrees, the smallest first, so that a tie leaves the image alone. */
function tangents(most: number, step: number): number[] {
  const count = 2 * Math.round(most / step) + 1;
  return Array.from({ length: count }, (_, i) => Math.tan(((-1) ** i * Math.ceil(i / 2) * step * Math.PI) / 180));
}

const SKEWS = tangents(5, 0.1);
const SLANTS = tangents(30, 2);

/** The shear with the largest sum of squared totals, when a pixel falls in bin `along - shear * across`. */
function sharpest({ data, width, height }: Ink, shears: number[], rows: boolean): number {
  const [along, across]: number[][] = [[], []];
  for (let at = 0; at < data.length; at++) {
    if (!data[at]) continue;
    const [x, y] = [at % width, Math.floor(at / width)];
    along.push(rows ? y : x);
    across.push(rows ? x - (width >> 1) : y - (height >> 1));
  }
  const reach = Math.ceil(Math.abs(shears[shears.length - 1]) * (rows ? width : height));
  const totals = new Int32Array((rows ? height : width) + 2 * reach + 1);
  return bestOf(shears, (shear) => {
    let squares = 0;
    totals.fill(0);
    for (let i = 0; i < along.length; i++)
      squares += 2 * totals[(along[i] - shear * across[i] + reach + 0.5) | 0]++ + 1;
    return squares;
  });
}

/** The slope dy/dx of a line of text, within 5 degrees. */
export function skewOf(ink: Ink): number {
  return sharpest(ink, SKEWS, true);
}

/** The lean dx/dy of its upright strokes, within 30 degrees. Italics are negative, since y grows downward. */
export function slantOf(ink: Ink): number {
  return sharpest(ink, SLANTS, false);
}

/** Shifts each row so that strokes of the given lean stand upright. The middle row stays. */
export function unslant({ data, width, height }: Ink, slant: number): Ink {
  const result = greyImage(width, height);
  for (let y = 0; y < height; y++) {
    const shift = Math.round(slant * (y - (height >> 1)));
    if (Math.abs(shift) >= width) continue;
    const row = data.subarray(y * width + Math.max(0, shift), (y + 1) * width + Math.min(0, shift));
    result.data.set(row, y * width + Math.max(0, -shift));
  }
  return result;
}
