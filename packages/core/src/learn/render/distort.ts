/** Cuts a strip from a tile as another writer, another pen and the line finder's errors would have made it. */
import { type GreyImage, greyImage } from "../../image/grey.ts";
import { Random } from "../../numeric/random.ts";
import { clamp } from "../../numeric/statistics.ts";
import { type StripGeometry, stretchContrast } from "../../recognise/network/strip.ts";
import { TILE } from "./tile.ts";

/** A smooth random curve of unit deviation, which turns about once in `period` steps. */
export function wander(length: number, period: number, random: Random): Float32Array {
  const curve = new Float32Array(length);
  let [from, to, phase] = [random.normal(), random.normal(), random.next()];
  for (let i = 0; i < length; i++, phase += 1 / period) {
    if (phase >= 1) [from, to, phase] = [to, random.normal(), phase - 1];
    curve[i] = from + (to - from) * phase * phase * (3 - 2 * phase);
  }
  return curve;
}

/** Moves each pixel toward the darkest (`amount` over 0) or the lightest of its neighbours, as a broader or finer pen would. */
function changePen({ data, width }: GreyImage, amount: number, random: Random): void {
  const before = data.slice();
  const reach = random.pick([1, 1, width, width + 1, width - 1]);
  const across = random.chance(0.5) ? reach : reach === 1 ? width : 1;
  const share = Math.round(256 * Math.abs(amount));
  for (let i = width + 1; i < data.length - width - 1; i++) {
    const own = before[i];
    const extreme =
      amount > 0
        ? Math.min(own, before[i - reach], before[i + across])
        : Math.max(own, before[i - reach], before[i + across]);
    data[i] = own + (((extreme - own) * share) >> 8);
  }
}

/** @param strength 0 cuts the line as it is. */
function warp(
  tile: GreyImage,
  geometry: StripGeometry,
  strength: number,
  leastWidth: number,
  random: Random,
): GreyImage {
  const { height, baseline, xHeight, stretch, frameWidth } = geometry;
  const vary = (deviation: number): number =>
    strength * clamp(random.normal(deviation), -2.3 * deviation, 2.3 * deviation);
  const stepY = (TILE.xHeight / xHeight) * Math.exp(vary(0.11));
  const margin = (): number => Math.max(0, TILE.margin - TILE.xHeight * (0.8 + vary(0.3)));
  const [left, right] = [margin(), tile.width - margin()];
  const wanted = ((right - left) * stretch * Math.exp(vary(0.14))) / stepY;
  const width = frameWidth * Math.ceil(Math.max(wanted, leastWidth) / frameWidth);
  const stepX = (right - left) / width;
  const curve = (period: number, deviation: number): Float32Array => {
    const size = strength * deviation * random.between(0.2, 1.5);
    return wander(width, period * random.between(0.7, 1.5), random).map((value) => value * size);
  };
  const [drift, hop, lurch, lean, swell] = [
    curve(130, 1.3),
    curve(16, 0.6),
    curve(15, 1.3),
    curve(30, 0.1),
    curve(24, 0.09),
  ];
  const [shift, shear] = [vary(1), vary(0.24)];
  const [above, below] = [Math.exp(vary(0.17)), Math.exp(vary(0.2))];
  const strip = greyImage(width, height);
  const [source, out, stride] = [tile.data, strip.data, tile.width];
  const [middle, core] = [baseline - xHeight / 2, 0.42 * xHeight];
  const bend = wander(height, 12, random);
  for (let y = 0; y < height; y++) {
    // Ascenders and descenders grow or shrink apart from the small letters.
    const offset = y + 0.5 - middle;
    const beyond = offset - clamp(offset, -core, core);
    const down = (offset + beyond * ((offset < 0 ? above : below) - 1)) * stepY;
    const start = left + stepX / 2 - 0.5 + shear * down + 0.5 * strength * bend[y];
    const level = TILE.baseline - TILE.xHeight / 2 - 0.5 + shift + down;
    for (let x = 0; x < width; x++) {
      const u = start + x * stepX + lurch[x] + lean[x] * down;
      const v = level + drift[x] + hop[x] + swell[x] * down;
      if (u < 0 || v < 0 || u >= stride - 1 || v >= TILE.height - 1) {
        out[y * width + x] = TILE.paper;
        continue;
      }
      const column = u | 0;
      const row = v | 0;
      const at = row * stride + column;
      const upper = source[at] + (u - column) * (source[at + 1] - source[at]);
      const lower = source[at + stride] + (u - column) * (source[at + stride + 1] - source[at + stride]);
      out[y * width + x] = upper + (v - row) * (lower - upper) + 0.5;
    }
  }
  return strip;
}

/** Darkens a strip with the ink of another line, whose baseline lies on the row `baseline`. */
function overlay(
  { data, width, height }: GreyImage,
  other: GreyImage,
  baseline: number,
  strength: number,
  mirrored: boolean,
  random: Random,
): void {
  const start = random.integer(0, other.width - 1);
  const gain = strength / TILE.paper;
  for (let y = 0; y < height; y++) {
    const row = y - baseline + TILE.baseline;
    // The other line's own neighbours would land on this one.
    if (row < 8 || row >= TILE.height - 4) continue;
    for (let x = 0, column = start; x < width; x++, column = column + 1 < other.width ? column + 1 : 0) {
      const ink = TILE.paper - other.data[row * other.width + (mirrored ? other.width - 1 - column : column)];
      if (ink > 20) data[y * width + x] *= 1 - gain * ink;
    }
  }
}

/** Ruling, dotted lines of forms, underlines and the uprights of tables. */
function rule({ data, width, height }: GreyImage, baseline: number, random: Random): void {
  const darkness = random.between(0.15, 0.9);
  if (random.chance(0.25)) {
    const [column, lean] = [random.integer(2, width - 3), random.normal(0.015)];
    for (let y = 0; y < height; y++) data[y * width + Math.round(column + lean * y)] *= 1 - darkness;
    return;
  }
  const period = random.chance(0.3) ? random.integer(4, 9) : 1;
  const [from, to] = random.chance(0.6)
    ? [0, width]
    : [random.integer(0, width >> 1), random.integer(width >> 1, width)];
  const [level, slope] = [baseline + random.between(-2, 5), random.normal(2 / width)];
  for (let x = from; x < to; x++) {
    if (x % period > 1) continue;
    const y = clamp(level + slope * (x - width / 2), 0, height - 2);
    data[(y | 0) * width + x] *= 1 - darkness * (1 - (y % 1) / 2);
    data[((y | 0) + 1) * width + x] *= 1 - darkness * (y % 1);
  }
}

function soften({ data, width }: GreyImage): void {
  for (const reach of [1, width]) {
    const before = data.slice();
    for (let i = reach; i < data.length - reach; i++)
      data[i] = (before[i - reach] + 2 * before[i] + before[i + reach] + 2) >> 2;
  }
}

let speckle: Float32Array | undefined;

/** Ink that runs dry, stains, grain, and now and then a bitonal scan. */
function age({ data, width, height }: GreyImage, random: Random): void {
  speckle ??= Float32Array.from({ length: 1 << 17 }, (_, i) => Math.sin(i * i * 12.9898) + random.normal(0.7));
  const [fading, staining] = [0.3 * random.next() ** 2, 0.09 * random.next() ** 3];
  const flow = wander(width, random.between(20, 120), random).map((value) => 0.85 * Math.exp(fading * value));
  const stain = wander(width, random.between(30, 200), random).map((value) => 1 - staining * Math.abs(value));
  const grain = 13 * random.next() ** 2.5;
  const cut = random.chance(0.05) ? random.between(130, 185) : 0;
  const power = Math.exp(random.normal(0.25));
  const inks = Float32Array.from({ length: 256 }, (_, grey) => {
    const ink = (TILE.paper - grey) / 200;
    return 200 * (ink > 0.08 ? 0.08 + (ink - 0.08) ** power : ink);
  });
  const out = new Uint8ClampedArray(data.buffer);
  for (let y = 0, i = 0, at = random.integer(0, 1 << 17); y < height; y++) {
    for (let x = 0; x < width; x++, i++, at++) {
      const grey = (TILE.paper - inks[data[i]] * flow[x]) * stain[x] + grain * speckle[at & 0x1ffff];
      out[i] = cut > 0 ? 128 + 5 * (grey - cut) : grey;
    }
  }
}

export function plainStrip(tile: GreyImage, geometry: StripGeometry): GreyImage {
  const strip = warp(tile, geometry, 0, 0, new Random(0));
  stretchContrast(strip, geometry);
  return strip;
}

export interface Distortion {
  geometry: StripGeometry;
  /** Scales the changes of shape. */
  strength: number;
  /** The chance of a line above, and of one below. */
  crowding: number;
  /** Gives another line, for neighbours and show-through. */
  other: () => GreyImage;
}

export function variedStrip(
  tile: GreyImage,
  text: string,
  { geometry, strength, crowding, other }: Distortion,
  random: Random,
): GreyImage {
  // Each letter needs a frame, and a blank between two that are the same.
  const strip = warp(tile, geometry, strength, 1.7 * geometry.frameWidth * text.length + 12, random);
  if (random.chance(0.5)) changePen(strip, random.between(-0.55, 0.9), random);
  for (const side of [-1, 1])
    if (random.chance(crowding))
      overlay(strip, other(), geometry.baseline + side * random.integer(24, 42), 1, false, random);
  if (random.chance(0.12))
    overlay(strip, other(), geometry.baseline + random.integer(-16, 16), random.between(0.1, 0.38), true, random);
  if (random.chance(0.16)) rule(strip, geometry.baseline, random);
  if (random.chance(0.13)) soften(strip);
  age(strip, random);
  stretchContrast(strip, geometry);
  return strip;
}
