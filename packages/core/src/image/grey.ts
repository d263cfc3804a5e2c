/** One byte a pixel, row by row; 0 is black. */
export interface GreyImage {
  width: number;
  height: number;
  data: Uint8Array;
}

export function greyImage(width: number, height: number, fill = 0): GreyImage {
  const data = new Uint8Array(width * height);
  return { width, height, data: fill ? data.fill(fill) : data };
}

/** For reading and writing four pixels at a time, from any place. */
export function wordsOf({ data }: GreyImage): DataView {
  return new DataView(data.buffer, data.byteOffset, data.length);
}
