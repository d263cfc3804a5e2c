/** Finds the packets in a JPEG 2000 tile, which takes reading every packet's header (ITU T.800, B.6 to B.12). */

export interface CodingStyle {
  /** An index into PROGRESSIONS. */
  progression: number;
  layers: number;
  levels: number;
  /** Powers of two, across and down: of a code-block, and of a precinct at each resolution from the lowest. */
  block: [number, number];
  precincts: [number, number][];
  /** The code-block style, of which the two flags below matter here. */
  modes: number;
  components: number;
}

/** The left, top, right and bottom of a tile on the reference grid. */
export type Area = [number, number, number, number];

const [BYPASS, EVERY_PASS_ENDS] = [0x01, 0x04];
/** What varies slowest comes first: layer, resolution, component, and the precinct's y and x. */
const PROGRESSIONS = ["lrcyx", "rlcyx", "ryxcl", "yxcrl", "cyxrl"];
const [START_OF_PACKET, END_OF_HEADER] = [0xff91, 0xff92];

/** A byte that follows 0xff has only seven bits. */
class HeaderBits {
  private byte = 0;
  private left = 0;

  constructor(
    private readonly data: Buffer,
    private at: number,
  ) {}

  read(count = 1): number {
    let value = 0;
    for (let i = 0; i < count; i++) {
      if (this.left === 0) {
        if (this.at >= this.data.length) throw new RangeError("a packet's header runs past its tile");
        this.left = this.byte === 0xff ? 7 : 8;
        this.byte = this.data[this.at++];
      }
      value = 2 * value + ((this.byte >> --this.left) & 1);
    }
    return value;
  }

  get end(): number {
    return this.at + Number(this.byte === 0xff);
  }
}

/** A grid of numbers, coded from the least of each square of four upwards (B.10.2). */
class TagTree {
  /** From the root down. Each node holds twice its lower bound, and 1 more once that is known to be its value. */
  private readonly levels: { shift: number; width: number; nodes: Int32Array }[] = [];

  constructor(width: number, height: number) {
    for (let shift = 0; ; shift++) {
      const [across, down] = [((width - 1) >> shift) + 1, ((height - 1) >> shift) + 1];
      this.levels.unshift({ shift, width: across, nodes: new Int32Array(across * down) });
      if (across * down === 1) break;
    }
  }

  isBelow(bits: HeaderBits, x: number, y: number, threshold: number): boolean {
    let node = 0;
    for (const { shift, width, nodes } of this.levels) {
      const at = (y >> shift) * width + (x >> shift);
      node = nodes[at] & 1 ? nodes[at] : Math.max(nodes[at], node & ~1);
      while (!(node & 1) && node < 2 * threshold) node += bits.read() ? 1 : 2;
      nodes[at] = node;
    }
    return node < 2 * threshold;
  }
}

function passCount(bits: HeaderBits): number {
  if (!bits.read()) return 1;
  if (!bits.read()) return 2;
  const few = bits.read(2);
  if (few < 3) return 3 + few;
  const more = bits.read(5);
  return more < 31 ? 6 + more : 37 + bits.read(7);
}

/** How many passes, from this one on, share a codeword segment and so a length (D.4, D.6). */
function segmentPasses(modes: number, pass: number): number {
  if (modes & EVERY_PASS_ENDS) return 1;
  if (!(modes & BYPASS)) return Infinity;
  return pass < 10 ? 10 - pass : (pass - 10) % 3 === 0 ? 2 : 1;
}

/** The code-blocks of one subband in one precinct. */
class Blocks {
  private readonly included: TagTree;
  private readonly zeroPlanes: TagTree;
  private readonly passes: Int32Array;
  private readonly lengthBits: Int32Array;

  constructor(
    private readonly width: number,
    height: number,
  ) {
    [this.included, this.zeroPlanes] = [new TagTree(width, height), new TagTree(width, height)];
    [this.passes, this.lengthBits] = [new Int32Array(width * height), new Int32Array(width * height).fill(3)];
  }

  /** Reads their part of a packet's header, and gives the bytes that they have in its body. */
  bodyLength(bits: HeaderBits, layer: number, modes: number): number {
    const { width, passes, lengthBits } = this;
    let length = 0;
    for (let i = 0; i < passes.length; i++) {
      const [x, y] = [i % width, (i / width) | 0];
      if (!(passes[i] ? bits.read() : this.included.isBelow(bits, x, y, layer + 1))) continue;
      if (!passes[i]) this.zeroPlanes.isBelow(bits, x, y, 2 ** 29);
      let left = passCount(bits);
      while (bits.read()) lengthBits[i]++;
      while (left > 0) {
        const count = Math.min(left, segmentPasses(modes, passes[i]));
        length += bits.read(lengthBits[i] + 31 - Math.clz32(count));
        passes[i] += count;
        left -= count;
      }
    }
    return length;
  }
}

interface Packet {
  l: number;
  r: number;
  c: number;
  y: number;
  x: number;
  bands: Blocks[];
}

/** For components that all have the same size and coding style. */
function packetsOf(area: Area, style: CodingStyle): Packet[] {
  const packets: Packet[] = [];
  for (let r = 0; r <= style.levels; r++) {
    const scale = 2 ** (style.levels - r);
    const isHalved = Number(r > 0);
    /** Along one axis, each precinct's place, and its number of code-blocks in a low-pass and a high-pass band. */
    const [columns, rows] = [0, 1].map((axis) => {
      const [start, end] = [Math.ceil(area[axis] / scale), Math.ceil(area[axis + 2] / scale)];
      const size = 2 ** style.precincts[r][axis];
      const block = Math.min(2 ** style.block[axis], size >> isHalved);
      const first = Math.floor(start / size);
      return Array.from({ length: end > start ? Math.ceil(end / size) - first : 0 }, (_, i) => {
        const ends = [Math.max(start, (first + i) * size), Math.min(end, (first + i + 1) * size)];
        const counts = [0, 1].map((high) => {
          const [from, to] = ends.map((place) => (isHalved ? Math.ceil((place - high) / 2) : place));
          return to > from ? Math.ceil(to / block) - Math.floor(from / block) : 0;
        });
        return { place: Math.max(area[axis], (first + i) * size * scale), counts };
      });
    });
    const kinds =
      r > 0
        ? [
            [1, 0],
            [0, 1],
            [1, 1],
          ]
        : [[0, 0]];
    for (const row of rows) {
      for (const column of columns) {
        const sizes = kinds
          .map(([across, down]) => [column.counts[across], row.counts[down]])
          .filter(([w, h]) => w * h > 0);
        for (let c = 0; c < style.components; c++) {
          const bands = sizes.map(([width, height]) => new Blocks(width, height));
          for (let l = 0; l < style.layers; l++) packets.push({ l, r, c, y: row.place, x: column.place, bands });
        }
      }
    }
  }
  const keys = [...PROGRESSIONS[style.progression]] as ("l" | "r" | "c" | "y" | "x")[];
  return packets.sort((a, b) => {
    for (const key of keys) if (a[key] !== b[key]) return a[key] - b[key];
    return 0;
  });
}

/**
 * The packets of a tile's first component, without the markers that number them.
 * @throws RangeError unless the packets fill the tile's data exactly, which shows that they were followed rightly.
 */
export function firstComponent(data: Buffer, area: Area, style: CodingStyle): Buffer[] {
  const kept: Buffer[] = [];
  let at = 0;
  const isAt = (marker: number): boolean => ((data[at] << 8) | data[at + 1]) === marker;
  for (const { l, c, bands } of packetsOf(area, style)) {
    if (isAt(START_OF_PACKET)) at += 6;
    const [start, bits] = [at, new HeaderBits(data, at)];
    let length = 0;
    if (bits.read()) for (const band of bands) length += band.bodyLength(bits, l, style.modes);
    at = bits.end;
    at += (isAt(END_OF_HEADER) ? 2 : 0) + length;
    if (c === 0) kept.push(data.subarray(start, at));
  }
  if (at !== data.length) throw new RangeError("the packets do not fill their tile");
  return kept;
}
