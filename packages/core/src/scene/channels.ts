import { type GreyImage, greyImage } from "../image/grey.ts";
import { clamp, histogramQuantile } from "../numeric/statistics.ts";
import { LONGEST_SIDE, type Octave } from "./picture.ts";

/** One plane of one octave in one polarity. Regions and lines are found in each channel apart. */
export interface Channel {
  octave: Octave;
  plane: number;
  /** Whether it looks for text above its ground in that plane, as light letters on a dark sign are. */
  inverted: boolean;
  /**
   * Set when each pixel is measured against its surroundings: a far smaller octave, and the least relief that
   * can be ink. The rest stays out of the component tree, which saves most of its time.
   */
  surround?: { octave: Octave; floor: number };
  /** The heights of its letters, in its own pixels. */
  lowest: number;
  tallest: number;
}

/** Thresholds across a plane's range, and the fewest grey levels between two, which keeps sensor noise out. */
const THRESHOLDS = 56;
const LEAST_STEP = 2.5;
/** Relief is linear up to about KNEE grey levels, and logarithmic beyond. */
const [RELIEF, KNEE] = [36, 8];

/**
 * Letters of every size are sought in relief at up to 800 pixels, which holds through glare and shadow, and
 * small ones at twice that. Plain brightness is searched at half the size, where dotted and weathered letters
 * close up. Cameras record colour at half their resolution, so no more of it is used.
 */
export function channelsOf(octaves: Octave[]): Channel[] {
  const last = octaves.length - 1;
  const fits = octaves.findIndex(({ planes: [{ width, height }] }) => Math.max(width, height) <= LONGEST_SIDE / 2);
  const main = fits < 0 ? last : fits;
  const far = octaves[Math.min(last, main + 4)];
  const any = Number.POSITIVE_INFINITY;
  return [
    { octave: octaves[main], plane: 0, lowest: 6, tallest: any, surround: { octave: far, floor: -20 } },
    { octave: octaves[Math.max(1, main)], plane: 1, lowest: 7, tallest: any },
    { octave: octaves[Math.max(1, main)], plane: 2, lowest: 7, tallest: any },
    { octave: octaves[main + 1], plane: 0, lowest: 7, tallest: any },
    { octave: octaves[main - 1], plane: 0, lowest: 8, tallest: 48, surround: { octave: far, floor: 10 } },
  ]
    .filter(({ octave }) => octave !== undefined)
    .flatMap((channel) => [false, true].map((inverted) => ({ ...channel, inverted })));
}

/** How much lighter than its surroundings each pixel is, with small differences enlarged. 128 is no difference. */
function relief(image: GreyImage, surround: GreyImage): GreyImage {
  const { width, height, data } = image;
  const table = new Uint8Array(512).map(
    (_, i) => 128 + Math.sign(i - 256) * RELIEF * Math.log1p(Math.abs(i - 256) / KNEE),
  );
  const result = greyImage(width, height);
  const out = result.data;
  const row = new Float32Array(surround.width + 1);
  const place = (at: number, size: number, small: number): number =>
    clamp(((at + 0.5) * small) / size - 0.5, 0, small - 1);
  const columns = Float32Array.from({ length: width }, (_, x) => place(x, width, surround.width));
  for (let y = 0, at = 0; y < height; y++) {
    const v = place(y, height, surround.height);
    const [upper, lower] = [Math.floor(v) * surround.width, Math.ceil(v) * surround.width];
    for (let u = 0; u < surround.width; u++)
      row[u] = surround.data[upper + u] + (v % 1) * (surround.data[lower + u] - surround.data[upper + u]);
    for (let x = 0; x < width; x++, at++) {
      const u = columns[x] | 0;
      out[at] = table[(256.5 + data[at] - row[u] - (columns[x] - u) * (row[u + 1] - row[u])) | 0];
    }
  }
  return result;
}

/** A channel as levels for the component tree, rising towards the ink, and the grey levels in one of them. */
export function levelsOf({ octave, plane, inverted, surround }: Channel): GreyImage & { step: number } {
  const source = octave.planes[plane];
  const { data, width, height } = surround ? relief(source, surround.octave.planes[plane]) : source;
  const counts = new Int32Array(256);
  for (let i = 0; i < data.length; i += 7) counts[data[i]]++;
  const step = Math.max(LEAST_STEP, (histogramQuantile(counts, 0.995) - histogramQuantile(counts, 0.005)) / THRESHOLDS);
  const floor = surround ? 128 + surround.floor : 0;
  const table = new Uint8Array(256).map((_, grey) => Math.max(0, 1 + ((inverted ? grey : 255 - grey) - floor) / step));
  const levels = greyImage(width, height);
  const out = levels.data;
  for (let row = width; row < data.length - width; row += width) {
    for (let at = row + 1, end = row + width - 1; at < end; at++) out[at] = table[data[at]];
  }
  return { ...levels, step };
}
