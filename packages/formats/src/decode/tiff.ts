import type { Bytes } from "../bytes.ts";
import { cut, damaged, type SourceError } from "../errors.ts";
import { checkPages } from "./limits.ts";
import type { Density } from "./scan.ts";

export type TiffPage = { directory: Directory; density: Density } | { fault: SourceError };

/** The tags that bear on a page's pixels, in ascending order. */
export const TAGS = {
  subfileType: 254,
  width: 256,
  height: 257,
  bitsPerSample: 258,
  compression: 259,
  photometric: 262,
  fillOrder: 266,
  stripOffsets: 273,
  orientation: 274,
  samplesPerPixel: 277,
  rowsPerStrip: 278,
  stripLengths: 279,
  xResolution: 282,
  yResolution: 283,
  planes: 284,
  group3Options: 292,
  group4Options: 293,
  resolutionUnit: 296,
  predictor: 317,
  palette: 320,
  tileWidth: 322,
  tileHeight: 323,
  tileOffsets: 324,
  tileLengths: 325,
  inkSet: 332,
  extraSamples: 338,
  sampleFormat: 339,
  jpegTables: 347,
  lumaWeights: 529,
  subsampling: 530,
  referenceLevels: 532,
  iccProfile: 34675,
};
export type Tag = keyof typeof TAGS;

export const TYPES = { long: 4, rational: 5, undefined: 7 };
/** Bytes in a value of each type: BYTE, SHORT, LONG, RATIONAL, UNDEFINED and LONG8. */
const SIZES: Record<number, number> = { 1: 1, 3: 2, 4: 4, 5: 8, 7: 1, 16: 8 };
const REDUCED = 1;
const MASK = 4;
const WINDOW = 4096;

export const isLittleEndian = (bytes: Bytes): boolean => bytes.subarray(0, 1)[0] === 0x49;

export interface Directory {
  values(tag: Tag): number[];
  next: number;
}

/** Reads TIFF 6.0 and BigTIFF directories. Reading past the end throws a RangeError. */
class TiffFile {
  /** The part of the file that was last read, and its offset. */
  private view = new DataView<ArrayBufferLike>(new ArrayBuffer(0));
  private start = 0;
  private readonly little: boolean;
  /** Bytes in an offset. */
  private readonly word: number;

  constructor(private readonly bytes: Bytes) {
    this.little = isLittleEndian(bytes);
    this.word = this.whole(2, 2) === 43 ? 8 : 4;
  }

  get first(): number {
    return this.whole(this.word, this.word);
  }

  directory(offset: number): Directory {
    const { word } = this;
    const countSize = word === 8 ? 8 : 2;
    const entrySize = 4 + 2 * word;
    const end = offset + countSize + this.whole(offset, countSize) * entrySize;
    const next = this.whole(end, word);
    const entries = new Map<number, number>();
    for (let at = offset + countSize; at < end; at += entrySize) entries.set(this.whole(at, 2), at);
    return { next, values: (tag) => this.values(entries.get(TAGS[tag])) };
  }

  private values(entry: number | undefined): number[] {
    const type = entry === undefined ? 0 : this.whole(entry + 2, 2);
    const size = SIZES[type];
    if (entry === undefined || !size) return [];
    const count = this.whole(entry + 4, this.word);
    const field = entry + 4 + this.word;
    const start = count * size > this.word ? this.whole(field, this.word) : field;
    if (start + count * size > this.bytes.length) throw new RangeError("past the end");
    return Array.from({ length: count }, (_, i) => {
      const at = start + i * size;
      return type === TYPES.rational ? this.whole(at, 4) / this.whole(at + 4, 4) : this.whole(at, size);
    });
  }

  private whole(offset: number, size: number): number {
    if (offset < this.start || offset + size > this.start + this.view.byteLength) {
      const part = this.bytes.subarray(offset, offset + WINDOW);
      [this.start, this.view] = [offset, new DataView(part.buffer, part.byteOffset, part.length)];
    }
    const at = offset - this.start;
    if (size === 1) return this.view.getUint8(at);
    if (size === 8) return Number(this.view.getBigUint64(at, this.little));
    return size === 4 ? this.view.getUint32(at, this.little) : this.view.getUint16(at, this.little);
  }
}

/** Where a page's strips or tiles lie. */
export function chunksOf(
  { values }: Directory,
  fileSize: number,
): { offsets: number[]; lengths: number[]; tiled: boolean } {
  const tiled = values("tileOffsets").length > 0;
  const offsets = values(tiled ? "tileOffsets" : "stripOffsets");
  const stated = values(tiled ? "tileLengths" : "stripLengths");
  // Early scanners left the lengths out.
  return { offsets, lengths: offsets.map((offset, i) => stated[i] ?? (offsets[i + 1] ?? fileSize) - offset), tiled };
}

function describe(directory: Directory, fileSize: number): TiffPage {
  const { values } = directory;
  const { offsets, lengths } = chunksOf(directory, fileSize);
  if (offsets.some((offset, i) => lengths[i] < 0 || offset + lengths[i] > fileSize)) {
    return { fault: cut("the page's pixels run past its end") };
  }
  // libvips would fill a missing strip with black.
  if (offsets.length === 0 || lengths.includes(0)) return { fault: damaged("some of the page's pixels are missing") };
  const [x] = values("xResolution");
  const [y = x] = values("yResolution");
  const [unit = 2] = values("resolutionUnit");
  const perInch = [0, 0, 1, 2.54][unit];
  return { directory, density: [x * perInch, y * perInch] };
}

/**
 * Walks the chain of directories, leaving out thumbnails, pyramid levels and masks. libtiff takes a broken chain for
 * a shorter document; here the first page that cannot be reached is listed with a fault.
 */
export function tiffPages(bytes: Bytes): TiffPage[] {
  const file = new TiffFile(bytes);
  const pages: TiffPage[] = [];
  const seen = new Set<number>();
  let pageWidth = 0;
  try {
    for (let offset = file.first; offset !== 0; ) {
      if (seen.has(offset)) return [...pages, { fault: damaged("its TIFF directories form a loop") }];
      seen.add(offset);
      const directory = file.directory(offset);
      const [kind = 0] = directory.values("subfileType");
      const [width] = directory.values("width");
      // Some scanners flag every page as reduced, so the flag counts only on an image smaller than the last page.
      if (!(kind & MASK || (kind & REDUCED && width < pageWidth))) {
        pages.push(describe(directory, bytes.length));
        pageWidth = width;
      }
      checkPages(pages.length);
      offset = directory.next;
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    pages.push({ fault: cut("a TIFF directory lies past its end, so this page and any after it are missing") });
  }
  if (pages.length === 0) throw damaged("the TIFF has no pages");
  if (pages.length === 1 && "fault" in pages[0]) throw pages[0].fault;
  return pages;
}

export function stripsOf(bytes: Bytes, directory: Directory): Buffer[] {
  const { offsets, lengths, tiled } = chunksOf(directory, bytes.length);
  return tiled ? [] : offsets.map((offset, i) => bytes.subarray(offset, offset + lengths[i]));
}
