import type { Density } from "./scan.ts";

interface Segment {
  marker: number;
  start: number;
  body: Buffer;
}

const JFIF = 0xe0;
const ADOBE = 0xee;
export const START_OF_SCAN = 0xda;
export const END_OF_IMAGE = Buffer.from([0xff, 0xd9]);
const FRAMES = [0xc0, 0xc1, 0xc2];
/** An Adobe segment whose last byte, 0, says that the channels need no colour transform. */
const NO_TRANSFORM = Buffer.from("ffee000e41646f626500640000000000", "hex");

/** The segments before the first scan (ITU T.81, annex B). */
export function headerSegments(bytes: Buffer): Segment[] {
  const segments: Segment[] = [];
  for (let start = 2; start + 4 <= bytes.length; ) {
    const marker = bytes[start + 1];
    if (bytes[start] !== 0xff || marker === 0xff) {
      // Padding between segments. Anything else there is damage, which libjpeg will name.
      if (bytes[start] !== 0xff && bytes[start] !== 0) break;
      start++;
      continue;
    }
    const end = start + 2 + bytes.readUInt16BE(start + 2);
    segments.push({ marker, start, body: bytes.subarray(start + 4, end) });
    if (marker === START_OF_SCAN) return segments;
    start = end;
  }
  return [];
}

/** Mends two faults of cameras and scanners that harm no pixel but draw the same warning from libjpeg as damage. */
export function tidyJpeg(bytes: Buffer): Buffer {
  const segments = headerSegments(bytes);
  const scan = segments.at(-1);
  if (!scan) return bytes;
  const parts = segments.map(({ start, body }) => bytes.subarray(start, start + 4 + body.length));
  const head = Buffer.concat([bytes.subarray(0, 2), ...parts]);
  // A sequential scan always covers coefficients 0 to 63, whatever it says.
  if (segments.some(({ marker }) => marker === 0xc0 || marker === 0xc1)) head.set([0, 63, 0], head.length - 3);
  const end = scan.start + 4 + scan.body.length;
  return head.equals(bytes.subarray(0, end)) ? bytes : Buffer.concat([head, bytes.subarray(end)]);
}

const isJfif = ({ marker, body }: Segment): boolean =>
  marker === JFIF && body.length >= 14 && body.toString("latin1", 0, 5) === "JFIF\0";

export function jfifDensity(bytes: Buffer): Density | undefined {
  const body = headerSegments(bytes).find(isJfif)?.body;
  const perInch = body && [0, 1, 2.54][body[7]];
  return body && perInch ? [body.readUInt16BE(8) * perInch, body.readUInt16BE(10) * perInch] : undefined;
}

/** Whether the file uses 8-bit Huffman coding, the only kind that every PDF reader decodes. */
export function isCommonJpeg(bytes: Buffer): boolean {
  return headerSegments(bytes).some(({ marker, body }) => FRAMES.includes(marker) && body[0] === 8);
}

export function componentsOf(bytes: Buffer): number | undefined {
  return headerSegments(bytes).find(({ marker }) => FRAMES.includes(marker))?.body[5];
}

export function hasAdobeSegment(bytes: Buffer): boolean {
  return headerSegments(bytes).some(({ marker }) => marker === ADOBE);
}

/**
 * A colour JPEG already stores grey as its first channel, Y. This relabels a YCbCr file so that libjpeg hands its
 * channels over as they are, which costs half as much as going to RGB and back. Gives nothing for other files.
 */
export function withLumaFirst(bytes: Buffer): Buffer | undefined {
  const segments = headerSegments(bytes);
  const frame = segments.find(({ marker }) => FRAMES.includes(marker))?.body;
  if (frame?.[5] !== 3) return undefined;
  // libjpeg's own order of evidence, from default_decompress_parms.
  const adobe = segments.findLast(({ marker }) => marker === ADOBE);
  if (!segments.some(isJfif) && (adobe ? adobe.body[11] !== 1 : frame[6] !== 1)) return undefined;
  const relabelled = Buffer.concat([bytes.subarray(0, 2), NO_TRANSFORM, bytes.subarray(2)]);
  for (const { marker, start } of segments) {
    // 0xfe turns the segment into a comment.
    if (marker === JFIF || marker === ADOBE) relabelled[NO_TRANSFORM.length + start + 1] = 0xfe;
  }
  return relabelled;
}
