import type { Bytes } from "../../bytes.ts";
import { END_OF_IMAGE, headerSegments, START_OF_SCAN } from "../../decode/jpeg.ts";
import { type Directory, stripsOf } from "../../decode/tiff.ts";

const JPEG_COMPRESSION = 7;
/** Black-is-zero and YCbCr, which are also what a JPEG reader assumes. */
const PHOTOMETRICS = [1, 6];
const MARKERS = { baseline: 0xc0, restart: 0xd0, restartInterval: 0xdd };

/** Splits a strip into its headers, with the whole page's height written in, and its coded data. */
function split(strip: Buffer, height: number): { head: Buffer; data: Buffer; blocks: number } | undefined {
  const segments = headerSegments(strip);
  const [frame, scan, restarts] = [MARKERS.baseline, START_OF_SCAN, MARKERS.restartInterval].map((wanted) =>
    segments.find(({ marker }) => marker === wanted),
  );
  if (!frame || !scan || restarts || scan.body[0] !== frame.body[5] || !strip.subarray(-2).equals(END_OF_IMAGE))
    return undefined;
  const dataStart = scan.start + 4 + scan.body.length;
  const head = Buffer.from(strip.subarray(2, dataStart));
  head.writeUInt16BE(height, frame.start + 3);
  const sampling = frame.body[5] === 1 ? 0x11 : frame.body[7];
  const rows = frame.body.readUInt16BE(1) / (8 * (sampling & 15));
  const blocks = Number.isInteger(rows)
    ? rows * Math.ceil(frame.body.readUInt16BE(3) / (8 * (sampling >> 4)))
    : Infinity;
  return { head, data: strip.subarray(dataStart, -2), blocks };
}

/**
 * Joins the strips of a JPEG-compressed TIFF page into one JPEG without decoding them. Each strip is coded afresh,
 * just as data is after a restart marker. Gives nothing when the page is stored another way.
 */
export function jpegInTiff(bytes: Bytes, directory: Directory): Buffer | undefined {
  const { values } = directory;
  const [height] = values("height");
  if (values("compression")[0] !== JPEG_COMPRESSION || !PHOTOMETRICS.includes(values("photometric")[0]))
    return undefined;
  const strips = stripsOf(bytes, directory);
  if (strips.length === 0 || height > 0xffff) return undefined;
  const start = Buffer.from([0xff, 0xd8, ...values("jpegTables").slice(2, -2)]);
  if (strips.length === 1) return Buffer.concat([start, strips[0].subarray(2)]);
  const parts = strips.map((strip) => split(strip, height)).filter((part) => part !== undefined);
  const [first] = parts;
  if (parts.length < strips.length || first.blocks > 0xffff || parts.some(({ head }) => !head.equals(first.head)))
    return undefined;
  const interval = Buffer.from([0xff, MARKERS.restartInterval, 0, 4, first.blocks >> 8, first.blocks & 0xff]);
  const data = parts.flatMap(({ data }, i) => [
    data,
    i + 1 < parts.length ? Buffer.from([0xff, MARKERS.restart + (i % 8)]) : END_OF_IMAGE,
  ]);
  return Buffer.concat([start, interval, first.head, ...data]);
}
