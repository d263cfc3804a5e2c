/**
 * Cuts a JPEG 2000 codestream down to what reading needs, before it is decoded. A colour image is stored as its
 * brightness and two differences, and no decoder on npm can be asked for the first alone.
 */
import { type Area, type CodingStyle, firstComponent } from "./packets.ts";

/** From ITU T.800, annex A. */
const MARKERS = {
  size: 0xff51,
  coding: 0xff52,
  steps: 0xff5c,
  componentSteps: 0xff5d,
  tile: 0xff90,
  data: 0xff93,
  end: 0xffd9,
};
/** Lengths of tiles and packets, registration and comments, which only help or describe. */
const DISPENSABLE = [0xff55, 0xff57, 0xff58, 0xff63, 0xff64];
const HIGH_THROUGHPUT = 0x40;
/** Headers that promise more would take longer to follow than the image takes to decode. */
const MOST_PACKETS = 1e6;

interface Segment {
  marker: number;
  whole: Buffer;
}

/** The segments up to a marker, and the offset of that marker. */
function segmentsBefore(stream: Buffer, start: number, last: number): [Segment[], number] {
  const segments: Segment[] = [];
  let at = start;
  for (let marker = stream.readUInt16BE(at); marker !== last; marker = stream.readUInt16BE(at)) {
    const end = at + 2 + stream.readUInt16BE(at + 2);
    if (!DISPENSABLE.includes(marker)) segments.push({ marker, whole: Buffer.from(stream.subarray(at, end)) });
    at = end;
  }
  return [segments, at];
}

function styleOf(coding: Buffer): CodingStyle {
  const levels = coding[9];
  const precinct = (r: number): [number, number] =>
    coding[4] & 1 ? [coding[14 + r] & 15, coding[14 + r] >> 4] : [15, 15];
  return {
    progression: coding[5],
    layers: coding.readUInt16BE(6),
    levels,
    block: [coding[10] + 2, coding[11] + 2],
    precincts: Array.from({ length: levels + 1 }, (_, r) => precinct(r)),
    modes: coding[12],
    components: 3,
  };
}

function tileArea(size: Buffer, index: number): Area {
  const [right, bottom, left, top, width, height, tileLeft, tileTop] = [0, 1, 2, 3, 4, 5, 6, 7].map((i) =>
    size.readUInt32BE(6 + 4 * i),
  );
  const across = Math.ceil((right - tileLeft) / width);
  const [x, y] = [tileLeft + (index % across) * width, tileTop + Math.floor(index / across) * height];
  return [Math.max(x, left), Math.max(y, top), Math.min(x + width, right), Math.min(y + height, bottom)];
}

function isSimple(segments: Segment[], size: Buffer, coding: Buffer, style: CodingStyle): boolean {
  const pixels = size.readUInt32BE(6) * size.readUInt32BE(10);
  const smallest = Math.min(
    size.readUInt32BE(22) * size.readUInt32BE(26),
    2 ** Math.min(...style.precincts.map(([x, y]) => x + y)),
  );
  return (
    segments.every(({ marker }) =>
      [MARKERS.size, MARKERS.coding, MARKERS.steps, MARKERS.componentSteps].includes(marker),
    ) &&
    // Three components of full size, to which the colour transform was applied.
    /^0003(..0101){3}$/.test(size.toString("hex", 38)) &&
    coding[8] === 1 &&
    style.progression <= 4 &&
    !(style.modes & HIGH_THROUGHPUT) &&
    style.precincts.every(([x, y], r) => r === 0 || x * y > 0) &&
    (3 * style.layers * pixels) / smallest < MOST_PACKETS
  );
}

function cutDown(stream: Buffer): Buffer | undefined {
  const [segments, firstTile] = segmentsBefore(stream, 2, MARKERS.tile);
  const [size, coding] = [MARKERS.size, MARKERS.coding].map(
    (wanted) => segments.find(({ marker }) => marker === wanted)?.whole,
  );
  const style = coding && styleOf(coding);
  if (!size || !style || !isSimple(segments, size, coding, style)) return undefined;
  const tiles = new Map<number, Buffer[]>();
  for (let at = firstTile; stream.readUInt16BE(at) !== MARKERS.end; ) {
    const [index, end] = [stream.readUInt16BE(at + 4), at + (stream.readUInt32BE(at + 6) || stream.length - 2 - at)];
    const [own, data] = segmentsBefore(stream, at + 12, MARKERS.data);
    if (own.length > 0 || end <= data) return undefined;
    tiles.set(index, [...(tiles.get(index) ?? []), stream.subarray(data + 2, end)]);
    at = end;
  }
  size.writeUInt16BE(41, 2);
  size.writeUInt16BE(1, 38);
  // No markers number the packets, and there is no colour transform.
  coding[4] &= ~2;
  coding[8] = 0;
  const header = segments.filter(({ marker, whole }) => marker !== MARKERS.componentSteps || whole[4] === 0);
  const parts = [stream.subarray(0, 2), ...header.map(({ whole }) => (whole === size ? size.subarray(0, 43) : whole))];
  for (const [index, pieces] of tiles) {
    const packets = firstComponent(pieces.length > 1 ? Buffer.concat(pieces) : pieces[0], tileArea(size, index), style);
    const start = Buffer.from("ff90000a0000000000000001ff93", "hex");
    start.writeUInt16BE(index, 4);
    start.writeUInt32BE(
      packets.reduce((sum, { length }) => sum + length, start.length),
      6,
    );
    parts.push(start, Buffer.concat(packets));
  }
  return Buffer.concat([...parts, Buffer.from("ffd9", "hex")]);
}

/** A codestream of the brightness alone. Gives nothing for one that is not plainly coded colour, or cannot be followed. */
export function lumaOnly(stream: Buffer): Buffer | undefined {
  try {
    return cutDown(stream);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
