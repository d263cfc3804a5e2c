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

/**
 * Straightens a band into an image of its own. Each output pixel is the mean of its source patch, taken
 * at least one pixel large, which is bilinear interpolation when enlarging. `outside` lies beyond the image.
 */
export function sampleBand(image: GreyImage, band: Band, outside: number): GreyImage {
  const { data, width: stride } = image;
  const { stepX, stepY, width, height } = band;
  const result = greyImage(width, height);
  const out = result.data;
  const patchWidth = Math.max(1, stepX);
  const patchHeight = Math.max(1, stepY);
  const rows = Math.ceil(height * stepY + patchHeight) + 2;
  // Running sums down one output column, so that a patch of any height costs two look-ups.
  const above = new Float64Array(rows + 1);
  const scale = 1 / (patchWidth * patchHeight);

  for (let column = 0; column < width; column++) {
    const centre = band.left + (column + 0.5) * stepX;
    const from = centre - patchWidth / 2;
    const to = from + patchWidth;
    const start = band.top(centre) + (stepY - patchHeight) / 2;
    const firstRow = Math.floor(start);
    const first = Math.max(0, Math.floor(from));
    const last = Math.min(stride, Math.ceil(to)) - 1;
    const firstWeight = first > last ? 0 : Math.min(first + 1, to) - Math.max(first, from);
    const lastWeight = first >= last ? 0 : Math.min(last + 1, to) - last;
    const margin = outside * (patchWidth - firstWeight - lastWeight - Math.max(0, last - first - 1));
    const insideFrom = first > last ? rows : Math.min(rows, Math.max(0, -firstRow));
    const insideTo = Math.min(rows, image.height - firstRow);

    let total = 0;
    let row = 0;
    for (; row < insideFrom; row++) above[row + 1] = total += outside * patchWidth;
    for (let at = (firstRow + row) * stride; row < insideTo; row++, at += stride) {
      let whole = 0;
      for (let x = first + 1; x < last; x++) whole += data[at + x];
      total += margin + whole + firstWeight * data[at + first] + lastWeight * data[at + last];
      above[row + 1] = total;
    }
    for (; row < rows; row++) above[row + 1] = total += outside * patchWidth;

    for (let y = 0, at = column, upper = start - firstRow; y < height; y++, at += width, upper += stepY) {
      const lower = upper + patchHeight;
      const u = upper | 0;
      const l = lower | 0;
      const toUpper = above[u] + (upper - u) * (above[u + 1] - above[u]);
      const toLower = above[l] + (lower - l) * (above[l + 1] - above[l]);
      out[at] = (toLower - toUpper) * scale + 0.5;
    }
  }
  return result;
}

/** The whole image at `scale` times its size. */
export function rescale(image: GreyImage, scale: number, outside = 255): GreyImage {
  const width = Math.max(1, Math.round(image.width * scale));
  const height = Math.max(1, Math.round(image.height * scale));
  return sampleBand(image, { left: 0, stepX: 1 / scale, stepY: 1 / scale, width, height, top: () => 0 }, outside);
}
