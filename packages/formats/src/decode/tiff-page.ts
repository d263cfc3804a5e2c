import { chunksOf, type Directory, TAGS, type Tag, TYPES } from "./tiff.ts";

type Fields = Partial<Record<Tag, number[]>>;

const BYTE_TAGS: Tag[] = ["jpegTables", "iccProfile"];
const RATIONAL_TAGS: Tag[] = ["xResolution", "yResolution", "lumaWeights", "referenceLevels"];
const DENOMINATOR = 10_000;
/** The pixels come straight after the header, so that offsets into them are known before the directory is laid out. */
const HEADER = 8;

const even = (length: number): number => length + (length % 2);

/** A classic TIFF of one page. The byte order must be that of the samples. */
function buildTiff(pixels: Buffer, fields: Fields, little: boolean): Buffer {
  const entries = (Object.keys(TAGS) as Tag[]).flatMap((tag) => {
    const values = fields[tag] ?? [];
    if (values.length === 0) return [];
    const type = BYTE_TAGS.includes(tag) ? TYPES.undefined : RATIONAL_TAGS.includes(tag) ? TYPES.rational : TYPES.long;
    const words =
      type === TYPES.rational ? values.flatMap((value) => [Math.round(value * DENOMINATOR), DENOMINATOR]) : values;
    return [{ tag, type, count: values.length, words, size: words.length * (type === TYPES.undefined ? 1 : 4) }];
  });
  const start = HEADER + even(pixels.length);
  let spare = start + 2 + 12 * entries.length + 4;
  const tiff = Buffer.alloc(entries.reduce((length, { size }) => length + even(size), spare));
  const view = new DataView(tiff.buffer, tiff.byteOffset);
  tiff.write(little ? "II*\0" : "MM\0*", "latin1");
  view.setUint32(4, start, little);
  tiff.set(pixels, HEADER);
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
export function tiffOfPage(bytes: Buffer, directory: Directory): Buffer {
  const fields: Fields = Object.fromEntries(Object.keys(TAGS).map((tag) => [tag, directory.values(tag as Tag)]));
  const { offsets, lengths, tiled } = chunksOf(directory, bytes.length);
  const first = offsets.reduce((least, offset) => Math.min(least, offset));
  const end = offsets.reduce((most, offset, i) => Math.max(most, offset + lengths[i]), first);
  const moved = offsets.map((offset) => offset - first + HEADER);
  const chunks = tiled ? { tileOffsets: moved, tileLengths: lengths } : { stripOffsets: moved, stripLengths: lengths };
  const none = { stripOffsets: [], stripLengths: [], tileOffsets: [], tileLengths: [] };
  return buildTiff(bytes.subarray(first, end), { ...fields, ...none, ...chunks }, bytes[0] === 0x49);
}

/** Wraps bare Group 4 data, so that libtiff can decode it. */
export function group4Tiff(data: Buffer, width: number, height: number, inverted: boolean): Buffer {
  const coding = { compression: [4], photometric: [Number(inverted)] };
  return buildTiff(
    data,
    { width: [width], height: [height], ...coding, stripOffsets: [HEADER], stripLengths: [data.length] },
    true,
  );
}
