/**
 * Gives each transcribed line the baseline and size that both the recogniser and the baseline map are trained on.
 * Transcribers draw baselines at different depths and state no size, so both are measured from the ink.
 */
import { sampleBand } from "#core/image/band";
import type { GreyImage } from "#core/image/grey";
import { heightAt } from "#core/lines/baseline";
import { clamp, mean, median, quantile } from "#core/numeric/statistics";
import type { Point } from "#core/result";
import type { TranscribedLine, TranscribedPage } from "./sources.ts";

export interface MeasuredLine extends TranscribedLine {
  /** Stands for the x-height. Hands differ much in width, so it is the geometric mean of that and the letters' pitch. */
  size: number;
  /** False for a line that runs up, down or backwards. Its baseline is left as it was drawn. */
  level: boolean;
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

const lengthOf = ({ baseline }: TranscribedLine): number => baseline[baseline.length - 1][0] - baseline[0][0];

/** The page's lines, in the pixels of `image`. */
export function measureLines(page: TranscribedPage, image: GreyImage): MeasuredLine[] {
  const scale = image.width / page.width;
  const lines = page.lines.map((line) => {
    const drawn = line.baseline.map(([x, y]): Point => [x * scale, y * scale]);
    const rise = Math.abs(drawn[drawn.length - 1][1] - drawn[0][1]);
    const level = lengthOf({ ...line, baseline: drawn }) > 3 + 2.5 * rise;
    let reached = Number.NEGATIVE_INFINITY;
    const onward = ([x]: Point): boolean => {
      if (x <= reached) return false;
      reached = x;
      return true;
    };
    return { ...line, level, baseline: level ? drawn.filter(onward) : drawn, letters: line.text?.length ?? 0 };
  });
  const long = lines.filter(({ level, letters }) => level && letters > 5);
  if (long.length === 0) return [];
  const pagePitch = median(long.map((line) => lengthOf(line) / line.letters));
  const found = new Map(
    lines
      .filter(({ level, letters }) => level && letters > 0)
      .map((line) => {
        const own = line.letters > 5 ? clamp(lengthOf(line) / line.letters / pagePitch, 0.6, 3) : 1;
        return [line, measure(image, line.baseline, line.letters, pagePitch * Math.sqrt(own))];
      }),
  );
  return lines.map((line) => {
    const alike = long.filter(({ printed }) => printed === line.printed);
    const usual = (key: keyof Measures): number =>
      median((alike.length > 0 ? alike : long).map((other) => (found.get(other) as Measures)[key]));
    const own = found.get(line);
    const say = line.letters / (line.letters + HALF_SAY);
    const blend = (key: "core" | "pitch"): number =>
      usual(key) * clamp((own?.[key] ?? usual(key)) / usual(key), 0.45, 3.5) ** say;
    const size = Math.sqrt(blend("core") * blend("pitch"));
    const middle = usual("middle") + clamp((own?.middle ?? 0) - usual("middle"), -size, size) * Math.sqrt(say);
    const shift = line.level ? middle + size / 2 : 0;
    return { ...line, size, baseline: line.baseline.map(([x, y]): Point => [x, y + shift]) };
  });
}
