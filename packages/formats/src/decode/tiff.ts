import { cut, damaged, type SourceError } from "../errors.ts";
import { checkPages } from "./limits.ts";
import type { Density } from "./scan.ts";

/** A full-size page: its directory's place in the file's chain, and what libvips does not report about it. */
export interface TiffPage {
  index: number;
  density?: Density;
  directory?: Directory;
  fault?: SourceError;
}

const TAGS = {
  subfileType: 254,
  width: 256,
  height: 257,
  compression: 259,
  photometric: 262,
  stripOffsets: 273,
  stripLengths: 279,
  xResolution: 282,
  yResolution: 283,
  resolutionUnit: 296,
  tileOffsets: 324,
  tileLengths: 325,
  jpegTables: 347,
};
/** Bytes in a value of each numeric field type: SHORT, LONG, RATIONAL, UNDEFINED and LONG8. */
const SIZES: Record<number, number> = { 3: 2, 4: 4, 5: 8, 7: 1, 16: 8 };
const LONG = 4;
const RATIONAL = 5;
const REDUCED = 1;
const MASK = 4;

export interface Directory {
  values(tag: keyof typeof TAGS): number[];
  next: number;
}

/** Reads TIFF 6.0 and BigTIFF directories. Reading past the end throws a RangeError. */
class TiffFile {
  private readonly view: DataView;
  private readonly little: boolean;
  /** Bytes in an offset. */
  private readonly word: number;

  constructor(bytes: Buffer) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.little = bytes[0] === 0x49;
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
    if (start + count * size > this.view.byteLength) throw new RangeError("past the end");
    return Array.from({ length: count }, (_, i) => {
      const at = start + i * size;
      return type === RATIONAL ? this.whole(at, 4) / this.whole(at + 4, 4) : this.whole(at, size);
    });
  }

  private whole(at: number, size: number): number {
    if (size === 1) return this.view.getUint8(at);
    if (size === 8) return Number(this.view.getBigUint64(at, this.little));
    return size === 4 ? this.view.getUint32(at, this.little) : this.view.getUint16(at, this.little);
  }
}

function describe(directory: Directory, index: number, fileSize: number): TiffPage {
  const { values } = directory;
  const offsets = [...values("stripOffsets"), ...values("tileOffsets")];
  const lengths = [...values("stripLengths"), ...values("tileLengths")];
  if (offsets.some((offset, i) => offset + lengths[i] > fileSize)) {
    return { index, fault: cut("the page's pixels run past its end") };
  }
  const [x] = values("xResolution");
  const [y = x] = values("yResolution");
  const [unit = 2] = values("resolutionUnit");
  const perInch = [0, 0, 1, 2.54][unit];
  return { index, directory, density: [x * perInch, y * perInch] };
}

/**
 * Walks the chain of directories, leaving out thumbnails, pyramid levels and masks. libtiff takes a broken chain for
 * a shorter document; here the first page that cannot be reached is listed with a fault.
 */
export function tiffPages(bytes: Buffer): TiffPage[] {
  const file = new TiffFile(bytes);
  const pages: TiffPage[] = [];
  const seen = new Set<number>();
  let index = 0;
  let pageWidth = 0;
  try {
    for (let offset = file.first; offset !== 0; index++) {
      if (seen.has(offset)) return [...pages, { index, fault: damaged("its TIFF directories form a loop") }];
      seen.add(offset);
      const directory = file.directory(offset);
      const [kind = 0] = directory.values("subfileType");
      const [width] = directory.values("width");
      // Some scanners flag every page as reduced, so the flag counts only on an image smaller than the last page.
      if (!(kind & MASK || (kind & REDUCED && width < pageWidth))) {
        pages.push(describe(directory, index, bytes.length));
        pageWidth = width;
      }
      checkPages(pages.length);
      offset = directory.next;
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    pages.push({ index, fault: cut("a TIFF directory lies past its end, so this page and any after it are missing") });
  }
  if (pages.length === 0) throw damaged("the TIFF has no pages");
  if (pages.length === 1 && pages[0].fault) throw pages[0].fault;
  return pages;
}

export function stripsOf(bytes: Buffer, { values }: Directory): Buffer[] {
  const lengths = values("stripLengths");
  return values("stripOffsets").map((offset, i) => bytes.subarray(offset, offset + lengths[i]));
}

/** Wraps bare Group 4 data in the least TIFF that libtiff reads. */
export function group4Tiff(data: Buffer, width: number, height: number, inverted: boolean): Buffer {
  const start = 128;
  const fields = [
    [TAGS.width, width],
    [TAGS.height, height],
    [TAGS.compression, 4],
    [TAGS.photometric, Number(inverted)],
    [TAGS.stripOffsets, start],
    [TAGS.stripLengths, data.length],
  ];
  const head = Buffer.alloc(start);
  head.write("49492a0008000000", "hex");
  head.writeUInt16LE(fields.length, 8);
  for (const [i, [tag, value]] of fields.entries()) {
    for (const [place, word] of [tag | (LONG << 16), 1, value].entries())
      head.writeUInt32LE(word, 10 + 12 * i + 4 * place);
  }
  return Buffer.concat([head, data]);
}
