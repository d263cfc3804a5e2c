/** Runs the small network that marks lines of writing on a reduced page. training/baselines/network.py defines it. */
import { rescale } from "../image/band.ts";
import type { GreyImage } from "../image/grey.ts";
import { histogram, histogramQuantile } from "../numeric/statistics.ts";
import { openSession } from "../recognise/network/network.ts";

/** One value for each cell, row by row. Lengths are cells. */
export interface BaselineMap {
  columns: number;
  rows: number;
  /** The image's pixels for each cell. */
  cell: number;
  /** The log odds that the middle of a line's small letters passes through the cell. */
  line: Float32Array;
  /** From the cell's centre down to that middle. */
  offset: Float32Array;
  /** The logarithm of the line's size, less that of `USUAL_SIZE`. */
  size: Float32Array;
  /** Log odds: the line is print; it is upside down; writing runs up or down the page here. */
  print: Float32Array;
  inverted: Float32Array;
  sideways: Float32Array;
}

/** Maps an image at `scale` times its size. */
export type Mapper = (image: GreyImage, scale: number) => Promise<BaselineMap>;

/** The network's pixels for each cell. */
export const STRIDE = 4;
/** Cells: the size of line that the network maps best. */
export const USUAL_SIZE = 2;
/** The sides of the network's input are multiples of this. */
const BLOCK = 32;
/** The grey that the network expects of paper, with white as 1. */
const PAPER = 0.8;

export async function openMapper(bytes: Uint8Array): Promise<Mapper> {
  const { session, Tensor } = await openSession(bytes);
  return async (image, scale) => {
    const paper = Math.max(40, histogramQuantile(histogram(image.data, 0, image.data.length, 53), 0.75));
    const small = rescale(image, scale, paper);
    const [width, height] = [small.width, small.height].map((side) => BLOCK * Math.ceil(side / BLOCK));
    const greys = Float32Array.from({ length: 256 }, (_, grey) => Math.min(1, (PAPER * grey) / paper));
    const page = new Float32Array(width * height).fill(PAPER);
    for (let y = 0, from = 0; y < small.height; y++) {
      for (let x = 0; x < small.width; x++) page[y * width + x] = greys[small.data[from++]];
    }
    const { map } = await session.run({ page: new Tensor("float32", page, [1, 1, height, width]) });
    const [columns, rows] = [width / STRIDE, height / STRIDE];
    const [line, offset, size, print, inverted, sideways] = [0, 1, 2, 3, 4, 5].map((plane) =>
      (map.data as Float32Array).subarray(plane * columns * rows, (plane + 1) * columns * rows),
    );
    return { columns, rows, cell: STRIDE / scale, line, offset, size, print, inverted, sideways };
  };
}
