import { type GreyImage, greyImage, LANES, wordsOf } from "./grey.ts";

/** The pixels that half a word can sum without a carry. */
const MOST_SUMMED = 257;

/** Averages squares of `factor` pixels. A remainder at the right and bottom edges is dropped. */
export function shrink(image: GreyImage, factor: number): GreyImage {
  if (factor === 1) return image;
  const { data, width: stride } = image;
  const result = greyImage(Math.floor(stride / factor), Math.floor(image.height / factor));
  const { width, height } = result;
  const [words, out] = [wordsOf(image), wordsOf(result)];
  const columns = new Int32Array(width * factor);
  // Whole words serve all but the last few pixels of a row.
  const quick = factor <= MOST_SUMMED ? width & ~3 : 0;
  for (let y = 0; y < height; y++) {
    const from = y * factor * stride;
    if (factor === 2) {
      halveRow(words, from, stride, out, y * width, y * width + quick);
    } else {
      sumColumns(words, from, stride, factor, columns, quick * factor);
      averageAcross(columns, factor, result.data, y * width, y * width + quick);
    }
    for (let x = quick; x < width; x++)
      result.data[y * width + x] = squareMean(data, from + x * factor, stride, factor);
  }
  return result;
}

function halveRow(words: DataView, start: number, stride: number, out: DataView, first: number, end: number): void {
  for (let from = start, to = first; to < end; to = (to + 4) | 0, from = (from + 8) | 0) {
    const a = words.getInt32(from, true);
    const b = words.getInt32((from + stride) | 0, true);
    const c = words.getInt32((from + 4) | 0, true);
    const d = words.getInt32((from + stride + 4) | 0, true);
    const left = (((a & LANES) + ((a >> 8) & LANES) + (b & LANES) + ((b >> 8) & LANES)) >> 2) & LANES;
    const right = (((c & LANES) + ((c >> 8) & LANES) + (d & LANES) + ((d >> 8) & LANES)) >> 2) & LANES;
    out.setInt32(to, ((left | (left >> 8)) & 0xffff) | ((right | (right >> 8)) << 16), true);
  }
}

function sumColumns(
  words: DataView,
  start: number,
  stride: number,
  rows: number,
  columns: Int32Array,
  count: number,
): void {
  for (let x = 0; x < count; x += 4) {
    let even = 0;
    let odd = 0;
    for (let row = 0, at = (start + x) | 0; row < rows; row++, at = (at + stride) | 0) {
      const word = words.getInt32(at, true);
      even = (even + (word & LANES)) | 0;
      odd = (odd + ((word >> 8) & LANES)) | 0;
    }
    columns[x] = even & 0xffff;
    columns[x + 1] = odd & 0xffff;
    columns[x + 2] = even >>> 16;
    columns[x + 3] = odd >>> 16;
  }
}

function averageAcross(columns: Int32Array, factor: number, out: Uint8Array, first: number, end: number): void {
  const share = 1 / (factor * factor);
  for (let to = first, at = 0; to < end; to++) {
    let total = 0;
    for (let i = 0; i < factor; i++) total = (total + columns[at++]) | 0;
    out[to] = (total + 0.5) * share;
  }
}

function squareMean(data: Uint8Array, corner: number, stride: number, size: number): number {
  let total = 0;
  for (let row = corner; row < corner + size * stride; row += stride) {
    for (let at = row; at < row + size; at++) total += data[at];
  }
  return Math.floor(total / (size * size));
}
