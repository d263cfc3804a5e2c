/** Windows and OS/2 bitmaps, which sharp does not read. Each becomes a TIFF. */
import { cut, SourceError } from "../errors.ts";
import { checkPixels } from "./limits.ts";
import { type Density, INCHES_PER_METRE } from "./scan.ts";
import { plainTiff } from "./tiff-page.ts";

const CODINGS = { plain: 0, runs8: 1, runs4: 2, masks: 3, masksWithAlpha: 6 };
const FILE_HEADER = 14;

/** Run-length codes to one index a pixel, in the file's order of rows. */
function expandRuns(data: Buffer, width: number, height: number, bits: number): Buffer {
  const indexes = Buffer.alloc(width * height);
  let [x, y, at] = [0, 0, 0];
  const put = (byte: number, i: number): void => {
    if (x < width) indexes[y * width + x] = bits === 8 ? byte : i % 2 ? byte & 15 : byte >> 4;
    x++;
  };
  while (y < height) {
    if (at + 2 > data.length) throw cut("the BMP's runs have no end mark");
    const [count, code] = [data[at++], data[at++]];
    if (count > 0) for (let i = 0; i < count; i++) put(code, i);
    else if (code === 0) [x, y] = [0, y + 1];
    else if (code === 1) break;
    else if (code === 2) [x, y] = [x + data[at++], y + data[at++]];
    else {
      for (let i = 0; i < code; i++) put(data[at + ((i * bits) >> 3)], i);
      at += 2 * Math.ceil((code * bits) / 16);
    }
  }
  return indexes;
}

/** Rows of 16 or 32 bits a pixel to red, green and blue. */
function maskedRow(masks: number[], bits: number): (from: Buffer, to: Buffer) => void {
  const lowest = masks.map((mask) => 31 - Math.clz32(mask & -mask));
  const gains = masks.map((mask, i) => 255 / (mask >>> lowest[i] || 1));
  return (from, to) => {
    for (let at = 0, x = 0; at < to.length; x++) {
      const pixel = bits === 16 ? from.readUInt16LE(2 * x) : from.readUInt32LE(4 * x);
      for (let band = 0; band < 3; band++) to[at++] = ((pixel & masks[band]) >>> lowest[band]) * gains[band] + 0.5;
    }
  };
}

function reversedRow(from: Buffer, to: Buffer): void {
  for (let at = 0; at < to.length; at += 3) {
    to[at] = from[at + 2];
    to[at + 1] = from[at + 1];
    to[at + 2] = from[at];
  }
}

export function bmpToTiff(bytes: Buffer): { input: Buffer; density: Density } {
  const headerSize = bytes.readUInt32LE(FILE_HEADER);
  const isOs2 = headerSize === 12;
  const [width, signedHeight] = isOs2
    ? [18, 20].map((at) => bytes.readUInt16LE(at))
    : [18, 22].map((at) => bytes.readInt32LE(at));
  const [height, stated] = [Math.abs(signedHeight), bytes.readUInt16LE(isOs2 ? 24 : 28)];
  const coding = headerSize < 40 ? CODINGS.plain : bytes.readUInt32LE(30);
  const hasRuns = coding === CODINGS.runs8 || coding === CODINGS.runs4;
  if (
    !Object.values(CODINGS).includes(coding) ||
    !(hasRuns ? [4, 8] : [1, 2, 4, 8, 16, 24, 32]).includes(stated) ||
    width < 1
  ) {
    throw new SourceError(
      "unsupported",
      `a BMP of ${stated} bits and compression ${coding} is not supported: save it as PNG`,
    );
  }
  checkPixels(width, height);
  const stored = bytes.subarray(bytes.readUInt32LE(10));
  const [data, bits] = hasRuns ? [expandRuns(stored, width, height, stated), 8] : [stored, stated];
  const used = Math.ceil((width * bits) / 8);
  const stride = hasRuns ? width : 4 * Math.ceil(used / 4);
  if (data.length < stride * (height - 1) + used) throw cut("the BMP has too few pixels");

  const masks =
    coding >= CODINGS.masks
      ? [54, 58, 62].map((at) => bytes.readUInt32LE(at))
      : bits === 16
        ? [0x7c00, 0x3e0, 0x1f]
        : [0xff0000, 0xff00, 0xff];
  const convert =
    bits <= 8
      ? (from: Buffer, to: Buffer): unknown => from.copy(to)
      : bits === 24
        ? reversedRow
        : maskedRow(masks, bits);
  const row = bits <= 8 ? used : 3 * width;
  const pixels = Buffer.allocUnsafe(row * height);
  // A positive height means that the last row comes first.
  for (let y = 0; y < height; y++) {
    const from = (signedHeight > 0 ? height - 1 - y : y) * stride;
    convert(data.subarray(from, from + used), pixels.subarray(y * row, (y + 1) * row));
  }
  const colours = bytes.subarray(FILE_HEADER + headerSize, bytes.readUInt32LE(10));
  const band = (offset: number): number[] =>
    Array.from({ length: 2 ** bits }, (_, i) => 257 * (colours[i * (isOs2 ? 3 : 4) + offset] ?? 0));
  const tones =
    bits > 8
      ? { bitsPerSample: [8, 8, 8], samplesPerPixel: [3], photometric: [2] }
      : { bitsPerSample: [bits], photometric: [3], palette: [2, 1, 0].flatMap(band) };
  const density = [38, 42].map((at) => (headerSize < 40 ? 0 : bytes.readInt32LE(at) / INCHES_PER_METRE)) as Density;
  return { input: plainTiff(pixels, width, height, tones), density };
}
