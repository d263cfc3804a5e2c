/**
 * Measures transcribed handwriting as the baseline map would see it; the map and the recogniser are both trained on these
 * measures. Transcribers draw baselines at different depths and state no size, so both come from the ink.
 */
import { sampleBand } from "../../image/band.ts";
import type { GreyImage } from "../../image/grey.ts";
import { heightAt } from "../../lines/baseline.ts";
import { clamp, mean, median, quantile } from "../../numeric/statistics.ts";
import type { Point } from "../../result.ts";

export interface DrawnLine {
  image: GreyImage;
  /** From left to right, in the image's pixels. */
  baseline: Point[];
  letters: number;
  /** The page's pixels for each of the image's. */
  step: number;
}

/** In the pixels of the line's image. */
export interface HandSize {
  /** Stands for the x-height. Hands differ much in width, so it is the geometric mean of that and the letters' pitch. */
  size: number;
  /** From the baseline as drawn down to the one that lies half a size below the middle of the small letters. */
  shift: number;
}

/** Pixels for each unit of pitch, in the band that is measured. */
const UNIT = 16;
const [ABOVE, BELOW] = [2 * UNIT, UNIT];
/** A line of this many letters has as much say in its size as its page has. */
const HALF_SAY = 7;

interface Measures {
  /** From the baseline as drawn down to the middle of the small letters. */
  middle: number;
  core: number;
  pitch: number;
}

function measure(image: GreyImage, baseline: Point[], letters: number, pitch: number): Measures {
  const step = pitch / UNIT;
  const left = baseline[0][0];
  const width = Math.max(8, Math.round((baseline[baseline.length - 1][0] - left) / step));
  const height = ABOVE + BELOW;
  const top = (x: number): number => heightAt(baseline, x) - ABOVE * step;
  const { data } = sampleBand(image, { left, stepX: step, stepY: step, width, height, top }, 200);
  const edges = data.map((grey, i) => (i % width > 0 ? Math.abs(grey - data[i - 1]) : 0));
  const floor = 2 + 2 * median(edges.filter((_, i) => i % 13 === 0));
  const rows = new Float64Array(height);
  const columns = new Float64Array(width);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const edge = Math.max(0, edges[y * width + x] - floor);
      rows[y] += edge;
      if (y > ABOVE - UNIT && y < ABOVE) columns[x] += edge;
    }
  }
  const profile = rows.map((value, y) => (rows[y - 1] ?? value) + 2 * value + (rows[y + 1] ?? value));
  let peak = ABOVE - UNIT;
  for (let y = peak; y <= ABOVE + 2; y++) if (profile[y] > profile[peak]) peak = y;
  const level = 0.55 * profile[peak] + 0.45 * quantile(profile, 0.15);
  const edgeOfCore = (way: number): number => {
    let y = peak;
    while (profile[y + way] > level) y += way;
    return y + 0.5 + way * ((profile[y] - level) / (profile[y] - profile[y + way]) || 0);
  };
  const [from, to] = [edgeOfCore(-1), edgeOfCore(1)];
  // A wide gap counts as one space.
  const faint = 0.2 * mean(columns);
  let [inked, gap] = [0, 0];
  for (const column of columns) {
    gap = column > faint ? 0 : gap + 1;
    if (gap <= 1.5 * UNIT) inked++;
  }
  return { middle: ((from + to) / 2 - ABOVE) * step, core: (to - from) * step, pitch: (inked * step) / letters };
}

/** Measures lines of one page and one hand. A short line is taken to be much like the long ones. */
export function measureHand(lines: DrawnLine[]): HandSize[] {
  const pitchOf = ({ baseline, letters, step }: DrawnLine): number =>
    (step * (baseline[baseline.length - 1][0] - baseline[0][0])) / Math.max(1, letters);
  const longest = Math.max(...lines.map(({ letters }) => letters));
  const isLong = ({ letters }: DrawnLine): boolean => letters > 5 || letters === longest;
  const usualPitch = median(lines.filter(isLong).map(pitchOf));
  const found = lines.map((line) => {
    const { image, baseline, letters, step } = line;
    const pitch = usualPitch * Math.sqrt(isLong(line) ? clamp(pitchOf(line) / usualPitch, 0.6, 3) : 1);
    const own = measure(image, baseline, Math.max(1, letters), pitch / step);
    return { middle: own.middle * step, core: own.core * step, pitch: own.pitch * step };
  });
  const [middle, core, pitch] = (["middle", "core", "pitch"] as const).map((key) =>
    median(found.filter((_, i) => isLong(lines[i])).map((own) => own[key])),
  );
  return found.map((own, i) => {
    const { letters, step } = lines[i];
    const say = letters / (letters + HALF_SAY);
    const blend = (value: number, usual: number): number => usual * clamp(value / usual, 0.45, 3.5) ** say;
    const size = Math.sqrt(blend(own.core, core) * blend(own.pitch, pitch));
    const shift = middle + clamp(own.middle - middle, -size, size) * Math.sqrt(say) + size / 2;
    return { size: size / step, shift: shift / step };
  });
}
