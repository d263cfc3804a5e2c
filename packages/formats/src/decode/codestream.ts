import { cut, damaged } from "../errors.ts";
import { checkPixels } from "./limits.ts";
import { type Density, INCHES_PER_METRE } from "./scan.ts";

/** What the headers of a JPEG 2000 file or bare codestream say (ITU T.800, annexes A and I). */
export interface Codestream {
  width: number;
  height: number;
  components: number;
  /** How many times the image can be halved by decoding less of it. */
  levels: number;
  /** Whether there are no boxes around the codestream, and so no colour space. */
  bare: boolean;
  density?: Density;
}

const MARKERS = { start: 0xff4f, size: 0xff51, coding: 0xff52, tile: 0xff90, end: 0xffd9 };

/** The body of the box at the end of a path of box types. */
function findBox(bytes: Buffer, [type, ...inner]: string[]): Buffer | undefined {
  for (let start = 0; start + 8 <= bytes.length; ) {
    const stated = bytes.readUInt32BE(start);
    const header = stated === 1 ? 16 : 8;
    const length = stated === 1 ? Number(bytes.readBigUInt64BE(start + 8)) : stated || bytes.length - start;
    if (length < header) break;
    if (bytes.toString("latin1", start + 4, start + 8) === type) {
      const body = bytes.subarray(start + header, start + length);
      return inner.length > 0 ? findBox(body, inner) : body;
    }
    start += length;
  }
  return undefined;
}

function densityOf(bytes: Buffer): Density | undefined {
  const box = findBox(bytes, ["jp2h", "res ", "resc"]) ?? findBox(bytes, ["jp2h", "res ", "resd"]);
  if (!box) return undefined;
  const axis = (i: number): number =>
    ((box.readUInt16BE(4 * i) / box.readUInt16BE(4 * i + 2)) * 10 ** box.readInt8(8 + i)) / INCHES_PER_METRE;
  return [axis(1), axis(0)];
}

const isBare = (bytes: Buffer): boolean => bytes.readUInt16BE(0) === MARKERS.start;

export function streamOf(bytes: Buffer): Buffer {
  const stream = isBare(bytes) ? bytes : findBox(bytes, ["jp2c"]);
  if (!stream) throw cut("the JPEG 2000 codestream is missing");
  return stream;
}

/** Also follows the tiles to the end mark, since the decoder takes a cut stream for a blurred picture. */
export function readCodestream(bytes: Buffer): Codestream {
  const [bare, stream] = [isBare(bytes), streamOf(bytes)];
  if (stream.readUInt16BE(2) !== MARKERS.size) throw damaged("the JPEG 2000 codestream has no header");
  const [width, height] = [8, 12].map((at) => stream.readUInt32BE(at) - stream.readUInt32BE(at + 8));
  if (width < 1 || height < 1) throw damaged("the JPEG 2000 image has no size");
  checkPixels(width, height);
  let levels = 0;
  for (let at = 2; ; ) {
    if (at + 2 > stream.length) throw cut("the JPEG 2000 codestream has no end mark");
    const marker = stream.readUInt16BE(at);
    if (marker === MARKERS.end) break;
    if (marker >> 8 !== 0xff) throw damaged("a JPEG 2000 tile is not where its header puts it");
    if (marker === MARKERS.coding) levels = stream[at + 9];
    // A last tile may state no length, and then runs to the end mark.
    const toEnd = Math.max(stream.length - 2 - at, 2);
    at += marker === MARKERS.tile ? stream.readUInt32BE(at + 6) || toEnd : 2 + stream.readUInt16BE(at + 2);
  }
  return {
    width,
    height,
    components: stream.readUInt16BE(40),
    levels,
    bare,
    density: bare ? undefined : densityOf(bytes),
  };
}

/** The entries that describe a JPEG 2000 image inside a PDF, which otherwise takes them from the file's own boxes. */
export function pdfEntries({ bare, components }: Codestream): Record<string, string | number> {
  return {
    Filter: "JPXDecode",
    ...(bare && { ColorSpace: components < 3 ? "DeviceGray" : "DeviceRGB" }),
    // An even number of components may end with opacity.
    ...(components % 2 === 0 && { SMaskInData: 1 }),
  };
}

/** A bare codestream as a JP2 file, in grey or sRGB. */
export function boxed(stream: Buffer, { width, height, components }: Codestream): Buffer {
  const word = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer).swap32();
  const box = (type: string, ...body: Buffer[]): Buffer =>
    Buffer.concat([word(body.reduce((sum, { length }) => sum + length, 8)), Buffer.from(type), ...body]);
  const header = box("ihdr", word(height), word(width), Buffer.of(0, components, stream[42], 7, 0, 0));
  const colour = box("colr", Buffer.of(1, 0, 0), word(components < 3 ? 17 : 16));
  const brand = box("ftyp", Buffer.from("jp2 \0\0\0\0jp2 "));
  return Buffer.concat([box("jP  ", word(0x0d0a870a)), brand, box("jp2h", header, colour), box("jp2c", stream)]);
}
