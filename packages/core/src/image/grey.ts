/** One byte a pixel, row by row; 0 is black. */
export interface GreyImage {
  width: number;
  height: number;
  data: Uint8Array;
}

export function greyImage(width: number, height: number, fill = 0): GreyImage {
  const data = new Uint8Array(width * height);
  // One size that V8 holds as a fraction would make it recompile all code that reads images.
  return { width: width | 0, height: height | 0, data: fill ? data.fill(fill) : data };
}

/** Every other pixel of a word. Two pixels can then share a sum, or a product with a weight of up to 256. */
export const LANES = 0xff00ff;

/** For reading and writing four pixels at a time, from any place. */
export function wordsOf({ data }: GreyImage): DataView {
  return new DataView(data.buffer, data.byteOffset, data.length);
}
