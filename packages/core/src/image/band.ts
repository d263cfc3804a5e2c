import { scratch } from "../numeric/scratch.ts";
import { clamp } from "../numeric/statistics.ts";
import { type GreyImage, LANES, wordsOf } from "./grey.ts";

/** A ribbon across an image, which may slope or bend. All lengths are source pixels. */
export interface Band {
  left: number;
  /** Width and height of the source patch behind one output pixel. */
  stepX: number;
  stepY: number;
  /** Output size. */
  width: number;
  height: number;
  /** The y of the ribbon's upper edge at x. */
  top: (x: number) => number;
}

/** Output columns, about, between the places where `top` is asked; between them it is taken to be straight. */
const TOP_EVERY = 16;
/** Bytes. */
const CACHE_LINE = 64;
/** A patch begins at one of this many places within a pixel. */
const PHASES = 64;
/** Places are counted in this many parts of a pixel. */
const FINE = 2 ** 16;

const [turnedBuffer, edgeBuffer, resultBuffer] = [0, 1, 2].map(() => scratch(Uint8Array));
const fetched = new Uint8Array(1);
const weightBuffer = scratch(Int32Array);

/** Means of `count` patches that lie `step` rows apart, down four columns at once. One is in use at a time. */
class Averager {
  /** The rows that a patch may touch, in threes: one turn of a loop nearly always does. */
  private readonly threes: number;
  /** For each phase, the shares of those rows in 256ths, three to a number. */
  private readonly weights: Int32Array;
  /** From the first patch's top to where its place would begin, if patches were just `step` rows high. */
  readonly lead: number;
  /** The rows that a call reads, at most. */
  readonly rows: number;
  /** In FINE parts of a row. */
  private readonly stride: number;

  constructor(
    step: number,
    private readonly count: number,
  ) {
    const patch = Math.max(1, step);
    const threes = Math.ceil((patch + 1) / 3) | 0;
    this.threes = threes;
    this.lead = (patch - step) / 2;
    this.rows = (Math.ceil(count * step) + 3 * threes + 1) | 0;
    this.stride = Math.round(step * FINE) | 0;
    this.weights = weightBuffer(PHASES * threes, true);
    for (let phase = 0; phase < PHASES; phase++) {
      for (let tap = 0, given = 0; tap < 3 * threes; tap++) {
        const total = Math.min(256, ((256 * (tap + 1 - (phase + 0.5) / PHASES)) / patch + 0.5) | 0);
        this.weights[phase * threes + ((tap / 3) | 0)] |= (total - given) << (10 * (tap % 3));
        given = total;
      }
    }
  }

  /**
   * Reads down from `offset`, under one, rows below `corner`. It writes each column as a row of `out`, the first from
   * `to` on, so that a second pass over those rows averages the other way and turns them back.
   */
  run(source: DataView, corner: number, width: number, offset: number, out: Uint8Array, to: number): void {
    const { threes, weights, count, stride } = this;
    let row = corner | 0;
    let place = Math.min(FINE - 1, offset * FINE) | 0;
    for (let at = to | 0, end = (to + count) | 0; at < end; at = (at + 1) | 0) {
      let from = row;
      let three = Math.imul(place >> 10, threes);
      const last = (three + threes) | 0;
      let even = 0x800080;
      let odd = 0x800080;
      do {
        const shares = weights[three];
        const a = source.getInt32(from, true);
        const b = source.getInt32((from + width) | 0, true);
        const c = source.getInt32((from + width + width) | 0, true);
        const first = shares & 1023;
        const second = (shares >> 10) & 1023;
        const third = shares >> 20;
        even = (even + Math.imul(a & LANES, first) + Math.imul(b & LANES, second) + Math.imul(c & LANES, third)) | 0;
        odd =
          (odd +
            Math.imul((a >> 8) & LANES, first) +
            Math.imul((b >> 8) & LANES, second) +
            Math.imul((c >> 8) & LANES, third)) |
          0;
        from = (from + width + width + width) | 0;
        three = (three + 1) | 0;
      } while (three < last);
      place = (place + stride) | 0;
      row = (row + Math.imul(place >> 16, width)) | 0;
      place &= FINE - 1;
      out[at] = even >> 8;
      out[(at + count) | 0] = odd >> 8;
      out[(at + count + count) | 0] = even >> 24;
      out[(at + count + count + count) | 0] = odd >> 24;
    }
  }
}

/** Walking down an image misses the cache at every row. A tight loop lets the processor wait for many rows at once. */
function fetchAhead({ data, width }: GreyImage, corner: number, rows: number): void {
  const end = Math.min(data.length, corner + rows * width);
  for (let at = Math.max(0, corner); at < end; at += width) fetched[0] = data[at];
}

/** A copy of four columns that reach past the image. */
function padded(
  { data, width, height }: GreyImage,
  left: number,
  top: number,
  rows: number,
  outside: number,
): DataView {
  const copy = edgeBuffer(4 * rows).fill(outside, 0, 4 * rows);
  for (let y = Math.max(0, top); y < Math.min(height, top + rows); y++) {
    for (let x = Math.max(0, left); x < Math.min(width, left + 4); x++)
      copy[4 * (y - top) + x - left] = data[y * width + x];
  }
  return new DataView(copy.buffer);
}

/** Averages the image's columns from `first` on down the band. Each becomes a row of `turned`. */
function averageDown(
  image: GreyImage,
  band: Band,
  first: number,
  columns: number,
  outside: number,
  turned: Uint8Array,
): void {
  const { width, height } = image;
  const words = wordsOf(image);
  const down = new Averager(band.stepY, band.height);
  const span = 4 * Math.ceil(clamp((TOP_EVERY * band.stepX) / 4, 1, columns));
  let top = band.top(first + 2) - down.lead;
  let rise = 0;
  for (let column = 0; column < columns; column += 4, top += rise) {
    const x = first + column;
    if (column % span === 0) rise = (4 * (band.top(x + 2 + span) - down.lead - top)) / span;
    const y = Math.floor(top) | 0;
    const isInside = x >= 0 && x + 4 <= width && y >= 0 && y + down.rows <= height;
    if (column % CACHE_LINE === 0) fetchAhead(image, y * width + x + CACHE_LINE, down.rows);
    const source = isInside ? words : padded(image, x, y, down.rows, outside);
    down.run(source, isInside ? y * width + x : 0, isInside ? width : 4, top - y, turned, column * band.height);
  }
}

/**
 * Straightens a band into an image of its own. Each output pixel is the mean of its source patch, taken
 * at least one pixel large, which is bilinear interpolation when enlarging. `outside` lies beyond the image.
 */
export function sampleBand(image: GreyImage, band: Band, outside: number): GreyImage {
  const { stepX, width, height } = band;
  const left = band.left - Math.max(0, 1 - stepX) / 2;
  const first = Math.floor(left) | 0;
  const columns = Math.ceil(width * stepX + Math.max(1, stepX)) + 5;
  const turned = turnedBuffer((columns + 4) * height + 4);
  averageDown(image, band, first, columns, outside, turned);

  const across = new Averager(stepX, width);
  const words = new DataView(turned.buffer);
  const out = resultBuffer(width * (height + 3));
  for (let row = 0; row < height; row += 4) across.run(words, row, height, left - first, out, row * width);
  return { width: width | 0, height: height | 0, data: out.slice(0, width * height) };
}

/** The whole image at `scale` times its size. */
export function rescale(image: GreyImage, scale: number, outside = 255): GreyImage {
  const width = Math.max(1, Math.round(image.width * scale));
  const height = Math.max(1, Math.round(image.height * scale));
  return sampleBand(image, { left: 0, stepX: 1 / scale, stepY: 1 / scale, width, height, top: () => 0 }, outside);
}
