/** How the ink lies in a rectangle of an image, whatever its polarity. */
import type { GreyImage } from "../image/grey.ts";
import { histogramQuantile, sum } from "../numeric/statistics.ts";
import type { Rect } from "../regions/boxes.ts";

/** The greys of a patch's ground and of its ink, which may be the lighter. */
export interface Tones {
  ground: number;
  ink: number;
}

export interface Texture extends Tones {
  /** Shares of the pixels: those nearer to the ink, and those far from both tones. */
  inked: number;
  midtones: number;
  /** How far the ground strays to the side away from the ink, as a share of the contrast. */
  mottle: number;
  rows: Profile;
  columns: Profile;
}

/** What lines drawn through a patch in one direction meet. */
export interface Profile {
  /** The mean number of strokes that a line crosses, and their mean thickness in pixels. */
  crossings: number;
  stroke: number;
  /** The share of the lines that meet no ink, and the coefficient of variation of their ink. */
  blank: number;
  spread: number;
  /** The highest correlation of the lines' ink with that of lines further on: ornaments repeat. */
  period: number;
}

/** Pixels a side. Of a larger patch only the middle is measured. */
export const LARGEST_TEXTURE = 192;

const counts = new Int32Array(256);
const inks = new Float32Array(LARGEST_TEXTURE);

function countRow(data: Uint8Array, from: number, to: number, step: number): void {
  for (let at = from; at < to; at += step) counts[data[at]]++;
}

/**
 * The ink is the extreme that lies farther from the usual tone. The rim has a say, since heavy type fills much of its
 * box.
 */
function tonesOf({ data, width }: GreyImage, { left, top, right, bottom }: Rect): Tones {
  counts.fill(0);
  for (const y of [top, bottom - 1]) countRow(data, y * width + left, y * width + right, 1);
  for (const x of [left, right - 1]) countRow(data, top * width + x, bottom * width, width);
  const rim = histogramQuantile(counts, 0.5);
  counts.fill(0);
  const step = 1 + (Math.sqrt(((right - left) * (bottom - top)) / 6000) | 0);
  for (let y = top; y < bottom; y += step) countRow(data, y * width + left, y * width + right, step);
  const [dark, middle, light] = [0.02, 0.5, 0.98].map((share) => histogramQuantile(counts, share));
  const guess = (rim + 2 * middle) / 3;
  const isLight = light - guess > 1.3 * (guess - dark);
  const ground = histogramQuantile(counts, isLight ? 0.3 : 0.7);
  return { ground, ink: isLight ? Math.max(light, ground + 1) : Math.min(dark, ground - 1) };
}

function periodOf(count: number, centre: number, variance: number): number {
  let [best, hasFallen] = [0, false];
  for (let lag = 2; lag < Math.min(64, count / 2); lag++) {
    let total = 0;
    for (let i = lag; i < count; i++) total += (inks[i] - centre) * (inks[i - lag] - centre);
    hasFallen ||= total < 0;
    if (hasFallen) best = Math.max(best, total / (count - lag) / variance);
  }
  return Math.min(1, best);
}

/** `sign * grey > cut` is ink. */
function profileOf(
  data: Uint8Array,
  corner: number,
  lines: number[],
  along: number[],
  sign: number,
  cut: number,
): Profile {
  const [[count, aside], [length, step]] = [lines, along];
  let [total, starts, blank, squares] = [0, 0, 0, 0];
  for (let line = 0; line < count; line++) {
    let ink = 0;
    for (let i = 0, at = corner + line * aside, before = 0; i < length; i++, at += step) {
      const here = (cut - sign * data[at]) >>> 31;
      ink += here;
      starts += here & ~before;
      before = here;
    }
    inks[line] = ink;
    total += ink;
    squares += ink * ink;
    blank += Number(ink === 0);
  }
  const centre = total / count;
  const variance = Math.max(0.01, squares / count - centre * centre);
  return {
    crossings: starts / Math.max(1, count - blank),
    stroke: total / Math.max(1, starts),
    blank: blank / count,
    spread: Math.sqrt(variance) / Math.max(0.1, centre),
    period: count > 24 ? periodOf(count, centre, variance) : 0,
  };
}

export function textureOf(image: GreyImage, box: Rect): Texture {
  const { ground, ink } = tonesOf(image, box);
  const contrast = Math.abs(ink - ground);
  const sign = Math.sign(ink - ground);
  const shareWithin = (from: number, to: number): number => {
    let count = 0;
    for (let away = Math.ceil(from); away <= to; away++) count += counts[ground + sign * away] ?? 0;
    return count / sum(counts);
  };
  const [across, down] = [box.right - box.left, box.bottom - box.top].map((size) => Math.min(LARGEST_TEXTURE, size));
  const corner = ((box.top + box.bottom - down) >> 1) * image.width + ((box.left + box.right - across) >> 1);
  const cut = (sign * (ground + ink)) >> 1;
  return {
    ground,
    ink,
    inked: shareWithin(contrast / 2, sign > 0 ? 255 - ground : ground),
    midtones: shareWithin(0.2 * contrast, 0.7 * contrast),
    mottle: Math.abs(histogramQuantile(counts, sign > 0 ? 0.03 : 0.97) - ground) / contrast,
    rows: profileOf(image.data, corner, [down, image.width], [across, 1], sign, cut),
    columns: profileOf(image.data, corner, [across, 1], [down, image.width], sign, cut),
  };
}
