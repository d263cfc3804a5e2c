import { histogram, histogramQuantile } from "../numeric/statistics.ts";
import { type GreyImage, greyImage } from "./grey.ts";

/** A running mean along one row, written down a column. */
function meanAlong(row: Uint8Array, radius: number, out: Uint8Array, first: number, step: number): void {
  const last = row.length - 1;
  const share = 1 / (2 * radius + 1);
  let total = radius * row[0];
  for (let i = 0; i <= radius; i++) total += row[Math.min(i, last)];
  for (let i = 0, at = first; i <= last; i++, at += step) {
    out[at] = total * share + 0.5;
    total += row[Math.min(i + radius + 1, last)] - row[Math.max(i - radius, 0)];
  }
}

function transposedMean({ data, width, height }: GreyImage, radius: number): GreyImage {
  const result = greyImage(height, width);
  for (let y = 0; y < height; y++) meanAlong(data.subarray(y * width, (y + 1) * width), radius, result.data, y, height);
  return result;
}

/** Averages each square of 2 * radius + 1 pixels, which joins a pin printer's dots and evens out grain and tints. */
export function smooth(image: GreyImage, radius: number): GreyImage {
  return transposedMean(transposedMean(image, radius), radius);
}

/** Makes the darkest fiftieth of the pixels black, and the lighter half white. */
export function stretched({ data, width, height }: GreyImage): GreyImage {
  const counts = histogram(data, 0, data.length, 3);
  const [black, white] = [0.02, 0.5].map((share) => histogramQuantile(counts, share));
  const tones = Uint8ClampedArray.from(
    { length: 256 },
    (_, grey) => (255 * (grey - black)) / Math.max(1, white - black),
  );
  return { width, height, data: data.map((grey) => tones[grey]) };
}
