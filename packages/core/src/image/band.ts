import { type GreyImage, greyImage } from "./grey.ts";

/** A ribbon across an image, which may slope or bend. All lengths are source pixels. */
export interface Band {
  left: number;
  /** Width and height of the source patch behind one output pixel. */
  stepX: number;
  stepY: number;
  /** Output size. */
  width: number;
  height: number;
  /** The y of the ribbon's upper edge at x. */
  top: (x: number) => number;
}

/** Columns between the places where `top` is asked; between them it is taken to be straight. */
const TOP_EVERY = 8;

/**
 * Running sums down the source from `firstRow`, over the x range [from, to): sums[n] holds the first n rows.
 * With them a patch of any height costs two look-ups.
 */
function sumDown(
  image: GreyImage,
  from: number,
  to: number,
  firstRow: number,
  outside: number,
  sums: Float64Array,
): void {
  const { data, width } = image;
  const rows = sums.length - 1;
  const first = Math.max(0, Math.floor(from)) | 0;
  const last = (Math.min(width, Math.ceil(to)) - 1) | 0;
  const firstWeight = Math.min(first + 1, to) - Math.max(first, from);
  const lastWeight = first < last ? Math.min(last + 1, to) - last : 0;
  const blank = outside * (to - from);
  const margin = blank - outside * (firstWeight + lastWeight + Math.max(0, last - first - 1));
  const insideFrom = first > last ? rows : Math.min(rows, Math.max(0, -firstRow));
  const insideTo = Math.min(rows, image.height - firstRow);
  const span = last - first;
  let total = 0;
  for (let row = 0, at = (firstRow * width + first) | 0; row < rows; row++, at += width) {
    let sum = blank;
    if (row >= insideFrom && row < insideTo) {
      let whole = 0;
      for (let x = 1; x < span; x++) whole += data[at + x];
      sum = margin + whole + firstWeight * data[at] + lastWeight * data[at + span];
    }
    total += sum;
    sums[row + 1] = total;
  }
}

/** Writes one output column, whose first patch begins `start` rows into the sums. */
function writeColumn(
  { data, width }: GreyImage,
  column: number,
  sums: Float64Array,
  start: number,
  step: number,
  scale: number,
): void {
  const patch = Math.max(1, step);
  for (let at = column, upper = start; at < data.length; at += width, upper += step) {
    const lower = upper + patch;
    const u = upper | 0;
    const l = lower | 0;
    const toUpper = sums[u] + (upper - u) * (sums[u + 1] - sums[u]);
    const toLower = sums[l] + (lower - l) * (sums[l + 1] - sums[l]);
    data[at] = ((toLower - toUpper) * scale + 0.5) | 0;
  }
}

/**
 * Straightens a band into an image of its own. Each output pixel is the mean of its source patch, taken
 * at least one pixel large, which is bilinear interpolation when enlarging. `outside` lies beyond the image.
 */
export function sampleBand(image: GreyImage, band: Band, outside: number): GreyImage {
  const { left, stepX, stepY, width, height } = band;
  const result = greyImage(width, height);
  const patchWidth = Math.max(1, stepX);
  const patchHeight = Math.max(1, stepY);
  const sums = new Float64Array(Math.ceil((height - 1) * stepY + patchHeight) + 3);
  let top = band.top(left + stepX / 2);
  let rise = 0;
  for (let column = 0; column < width; column++, top += rise) {
    const centre = left + (column + 0.5) * stepX;
    if (column % TOP_EVERY === 0) rise = (band.top(centre + TOP_EVERY * stepX) - top) / TOP_EVERY;
    const start = top + (stepY - patchHeight) / 2;
    const firstRow = Math.floor(start) | 0;
    sumDown(image, centre - patchWidth / 2, centre + patchWidth / 2, firstRow, outside, sums);
    writeColumn(result, column, sums, start - firstRow, stepY, 1 / (patchWidth * patchHeight));
  }
  return result;
}

/** The whole image at `scale` times its size. */
export function rescale(image: GreyImage, scale: number, outside = 255): GreyImage {
  const width = Math.max(1, Math.round(image.width * scale));
  const height = Math.max(1, Math.round(image.height * scale));
  return sampleBand(image, { left: 0, stepX: 1 / scale, stepY: 1 / scale, width, height, top: () => 0 }, outside);
}
