import { damaged } from "../errors.ts";
import { END_OF_IMAGE, headerSegments } from "./jpeg.ts";

const BASELINE = 0xc0;
const HUFFMAN_TABLES = 0xc4;
const ZERO_RUN = Buffer.alloc(256);
/** More than libjpeg reads ahead. */
const TAIL = 16;

/** Whether each table's code of all zeros stands for symbol 0, so that zeros spell blocks of one unchanging tone. */
function zerosArePlain(tables: Buffer): boolean {
  for (let start = 0; start + 17 < tables.length; ) {
    if (tables[start + 17] !== 0) return false;
    start += 17 + tables.subarray(start + 1, start + 17).reduce((sum, count) => sum + count, 0);
  }
  return true;
}

/**
 * A lost disk sector reads as zeros, which often decode without complaint. They are sound only where they spell plain
 * paper, and then the picture must still need the end of its data: plain blocks are so short that a lost sector holds
 * too many of them, and the picture is full early.
 */
export async function checkZeroRuns(jpeg: Buffer, decode: (jpeg: Buffer) => Promise<unknown>): Promise<void> {
  const segments = headerSegments(jpeg);
  if (!segments.some(({ marker }) => marker === BASELINE)) return;
  const { start } = segments[segments.length - 1];
  const zeros = jpeg.indexOf(ZERO_RUN, start);
  const end = zeros < 0 ? 0 : jpeg.indexOf(END_OF_IMAGE, start);
  // Some cameras pad the end of the data with zeros, and other data may follow the picture.
  if (zeros < 0 || zeros > end || jpeg.subarray(zeros, end).every((byte) => byte === 0)) return;
  const plain = segments.every(({ marker, body }) => marker !== HUFFMAN_TABLES || zerosArePlain(body));
  if (plain && jpeg.subarray(end - TAIL, end).every((byte) => byte === 0)) return;
  if (!plain || (await decode(jpeg.subarray(0, end - TAIL)).catch(() => undefined))) {
    throw damaged("part of the JPEG data has been overwritten with zeros");
  }
}
