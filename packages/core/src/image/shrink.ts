import { type GreyImage, greyImage } from "./grey.ts";

/** Averages squares of `factor` pixels. A remainder at the right and bottom edges is dropped. */
export function shrink(image: GreyImage, factor: number): GreyImage {
  if (factor === 1) return image;
  const result = greyImage(Math.floor(image.width / factor), Math.floor(image.height / factor));
  if (factor === 2) halve(image, result);
  else average(image, result, factor);
  return result;
}

/** The usual case, four source pixels to a read. */
function halve({ data, width: stride }: GreyImage, { data: out, width, height }: GreyImage): void {
  const words = new DataView(data.buffer, data.byteOffset, data.length);
  for (let y = 0; y < height; y++) {
    let from = 2 * y * stride;
    let to = y * width;
    for (const end = to + width - 1; to < end; to += 2, from += 4) {
      const upper = words.getInt32(from, true);
      const lower = words.getInt32(from + stride, true);
      const sums =
        ((upper & 0xff00ff) + ((upper >>> 8) & 0xff00ff) + (lower & 0xff00ff) + ((lower >>> 8) & 0xff00ff)) | 0;
      out[to] = sums >>> 2;
      out[to + 1] = sums >>> 18;
    }
    if (width & 1) out[to] = (data[from] + data[from + 1] + data[from + stride] + data[from + stride + 1]) >> 2;
  }
}

function average({ data, width: stride }: GreyImage, { data: out, width, height }: GreyImage, factor: number): void {
  const words = new DataView(data.buffer, data.byteOffset, data.length);
  const used = width * factor;
  const columns = new Int32Array(used);
  const area = factor * factor;
  for (let y = 0; y < height; y++) {
    const first = y * factor * stride;
    const end = first + factor * stride;
    // Two columns share each 32-bit sum, which holds 257 rows without a carry.
    const paired = factor <= 128 ? used & ~3 : 0;
    for (let x = 0; x < paired; x += 4) {
      let even = 0;
      let odd = 0;
      for (let at = first + x; at < end; at += stride) {
        const word = words.getInt32(at, true);
        even = (even + (word & 0xff00ff)) | 0;
        odd = (odd + ((word >>> 8) & 0xff00ff)) | 0;
      }
      columns[x] = even & 0xffff;
      columns[x + 1] = odd & 0xffff;
      columns[x + 2] = even >>> 16;
      columns[x + 3] = odd >>> 16;
    }
    for (let x = paired; x < used; x++) {
      columns[x] = 0;
      for (let at = first + x; at < end; at += stride) columns[x] += data[at];
    }
    for (let x = 0, at = 0; x < width; x++) {
      let total = 0;
      for (let i = 0; i < factor; i++) total += columns[at++];
      out[y * width + x] = total / area;
    }
  }
}
