import { type Bytes, blocksOfBytes } from "../bytes.ts";
import { checkPageBytes } from "./limits.ts";
import { chunksOf, type Directory, isLittleEndian, TAGS, type Tag, TYPES } from "./tiff.ts";

type Fields = Partial<Record<Tag, number[]>>;

const BYTE_TAGS: Tag[] = ["jpegTables", "iccProfile"];
const RATIONAL_TAGS: Tag[] = ["xResolution", "yResolution", "lumaWeights", "referenceLevels"];
const DENOMINATOR = 10_000;
/** The pixels come straight after the header, so that offsets into them are known before the directory is laid out. */
const HEADER = 8;

const even = (length: number): number => length + (length % 2);

/** A classic TIFF of one page. The byte order must be that of the samples. */
function buildTiff(pixels: Iterable<Buffer>, length: number, fields: Fields, little: boolean): Buffer {
  const entries = (Object.keys(TAGS) as Tag[]).flatMap((tag) => {
    const values = fields[tag] ?? [];
    if (values.length === 0) return [];
    const type = BYTE_TAGS.includes(tag) ? TYPES.undefined : RATIONAL_TAGS.includes(tag) ? TYPES.rational : TYPES.long;
    const words =
      type === TYPES.rational ? values.flatMap((value) => [Math.round(value * DENOMINATOR), DENOMINATOR]) : values;
    return [{ tag, type, count: values.length, words, size: words.length * (type === TYPES.undefined ? 1 : 4) }];
  });
  const start = HEADER + even(length);
  let spare = start + 2 + 12 * entries.length + 4;
  const tiff = Buffer.alloc(entries.reduce((total, { size }) => total + even(size), spare));
  const view = new DataView(tiff.buffer, tiff.byteOffset);
  tiff.write(little ? "II*\0" : "MM\0*", "latin1");
  view.setUint32(4, start, little);
  let filled = HEADER;
  for (const part of pixels) filled += part.copy(tiff, filled);
  view.setUint16(start, entries.length, little);
  for (const [i, { tag, type, count, words, size }] of entries.entries()) {
    const entry = start + 2 + 12 * i;
    view.setUint16(entry, TAGS[tag], little);
    view.setUint16(entry + 2, type, little);
    view.setUint32(entry + 4, count, little);
    const at = size > 4 ? spare : entry + 8;
    view.setUint32(entry + 8, size > 4 ? spare : 0, little);
    spare += even(size);
    if (type === TYPES.undefined) tiff.set(words, at);
    else for (const [j, word] of words.entries()) view.setUint32(at + 4 * j, word, little);
  }
  return tiff;
}

/**
 * Copies one page into a TIFF of its own, with only the tags that decoding needs. libvips reads every directory to
 * open any page, and it treats a warning about a scanner's untidy tags like one about damaged pixels.
 */
export function tiffOfPage(bytes: Bytes, directory: Directory): Buffer {
  const fields: Fields = Object.fromEntries(Object.keys(TAGS).map((tag) => [tag, directory.values(tag as Tag)]));
  const { offsets, lengths, tiled } = chunksOf(directory, bytes.length);
  // Blank tiles may share their data.
  const places = new Map<number, { moved: number; length: number }>();
  let total = 0;
  const moved = offsets.map((offset, i) => {
    const known = places.get(offset);
    if (known?.length === lengths[i]) return known.moved;
    places.set(offset, { moved: HEADER + total, length: lengths[i] });
    total += lengths[i];
    return HEADER + total - lengths[i];
  });
  checkPageBytes(total);
  function* pixels(): Iterable<Buffer> {
    for (let i = 0, next = HEADER; i < offsets.length; i++) {
      if (moved[i] !== next) continue;
      yield* blocksOfBytes(bytes, offsets[i], offsets[i] + lengths[i]);
      next += lengths[i];
    }
  }
  const chunks = tiled ? { tileOffsets: moved, tileLengths: lengths } : { stripOffsets: moved, stripLengths: lengths };
  const none = { stripOffsets: [], stripLengths: [], tileOffsets: [], tileLengths: [] };
  return buildTiff(pixels(), total, { ...fields, ...none, ...chunks }, isLittleEndian(bytes));
}

/** Wraps one strip of big-endian samples, so that libtiff can decode it. */
export function plainTiff(data: Buffer, width: number, height: number, fields: Fields): Buffer {
  const strip = { width: [width], height: [height], stripOffsets: [HEADER], stripLengths: [data.length] };
  return buildTiff([data], data.length, { ...strip, ...fields }, false);
}

export function group4Tiff(data: Buffer, width: number, height: number, inverted: boolean): Buffer {
  return plainTiff(data, width, height, { compression: [4], photometric: [Number(inverted)] });
}
