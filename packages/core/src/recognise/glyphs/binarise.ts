import { type GreyImage, greyImage } from "../../image/grey.ts";
import { sum } from "../../numeric/statistics.ts";

/** An image whose pixels are 1 for ink and 0 for paper. */
export type Ink = GreyImage;

/** Each pixel becomes the mean of its 3 x 3 neighbourhood, with the image's edges repeated outward. */
export function denoise({ data, width, height }: GreyImage): GreyImage {
  const result = greyImage(width, height);
  for (let y = 0; y < height; y++) {
    const [above, row, below] = [Math.max(0, y - 1) * width, y * width, Math.min(height - 1, y + 1) * width];
    const column = (x: number): number => data[above + x] + data[row + x] + data[below + x];
    for (let x = 0, left = column(0), middle = left; x < width; x++) {
      const right = column(Math.min(width - 1, x + 1));
      result.data[row + x] = (left + middle + right) / 9 + 0.5;
      left = middle;
      middle = right;
    }
  }
  return result;
}

/** Otsu (1979): the cut that sets a histogram's two classes farthest apart. Bins below it are the lower class. */
export function otsu(counts: ArrayLike<number>): number {
  const [total, moment] = [sum(counts), sum(Array.from(counts, (count, bin) => count * bin))];
  let [first, last, most] = [0, 0, 0];
  for (let cut = 1, below = 0, momentBelow = 0; cut < counts.length; cut++) {
    below += counts[cut - 1];
    momentBelow += (cut - 1) * counts[cut - 1];
    if (below === 0 || below === total) continue;
    const spread = below * (total - below) * (momentBelow / below - (moment - momentBelow) / (total - below)) ** 2;
    if (spread > most) [first, most] = [cut, spread];
    if (spread === most) last = cut;
  }
  // Every cut through a run of empty bins is as good, and its middle is the safest.
  return (first + last) >> 1;
}

export function binarise({ data, width, height }: GreyImage): Ink {
  const counts = new Int32Array(256);
  for (let i = 0; i < data.length; i++) counts[data[i]]++;
  const threshold = otsu(counts);
  const ink = greyImage(width, height);
  for (let i = 0; i < data.length; i++) ink.data[i] = Number(data[i] < threshold);
  return ink;
}

export function rowTotals({ data, width, height }: Ink): number[] {
  return Array.from({ length: height }, (_, y) => sum(data.subarray(y * width, (y + 1) * width)));
}

export function columnTotals({ data, width }: Ink): Int32Array {
  const totals = new Int32Array(width);
  for (let row = 0; row < data.length; row += width) for (let x = 0; x < width; x++) totals[x] += data[row + x];
  return totals;
}
