/** Follows the ridges of a baseline map, and makes lines of them. */
import { heightAt } from "../lines/baseline.ts";
import { clamp, sum } from "../numeric/statistics.ts";
import { overlap } from "../regions/boxes.ts";
import type { Point } from "../result.ts";
import { type BaselineMap, USUAL_SIZE } from "./baseline-map.ts";

/** A line as the map sees it, in the image's pixels. */
export interface Ridge {
  left: number;
  right: number;
  /** Through the middle of its small letters, from left to right. */
  middle: Point[];
  size: number;
  /** The map's mean chances along it: that there is a line, that it is print, and that it is upside down. */
  strength: number;
  print: number;
  inverted: number;
  /** From left to right, if it changes between print and handwriting. */
  parts?: Ridge[];
}

/** The top of a ridge in one column. Lengths are cells. */
interface Peak {
  x: number;
  y: number;
  size: number;
  chance: number;
  at: number;
}

/** Chances of a line: enough to go on with a ridge, and what a ridge must reach somewhere. */
const FAINTEST = 0.22;
const CLEAREST = 0.5;
/** In sizes: the step up or down and the gap that a ridge may cross, and the same for two ridges that become one line. */
const [STEP, GAP] = [0.55, 1];
const [JOIN_STEP, JOIN_GAP] = [0.9, 2.2];
/** In sizes: half the window over which a line's height is averaged, and the distance between its points. */
const SMOOTHING = 2.5;
const POINT_SPACING = 1.5;
/** The log odds, summed along a line in sizes, that a change between print and handwriting must gain. */
const CHANGE_COST = 5;

const chanceOf = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));
const lastOf = (peaks: Peak[]): Peak => peaks[peaks.length - 1];
const weighted = (peaks: Peak[], value: (peak: Peak) => number): number =>
  sum(peaks.map((peak) => peak.chance * value(peak))) / sum(peaks.map((peak) => peak.chance));

function peaksIn({ columns, rows, line, offset, size }: BaselineMap, column: number): Peak[] {
  const least = Math.log(FAINTEST / (1 - FAINTEST));
  const peaks: Peak[] = [];
  for (let row = 0, at = column; row < rows; row++, at += columns) {
    if (line[at] < least || line[at] < line[at - columns] || line[at] <= line[at + columns]) continue;
    const peak = {
      x: column + 0.5,
      y: row + 0.5 + offset[at],
      size: USUAL_SIZE * Math.exp(size[at]),
      chance: chanceOf(line[at]),
      at,
    };
    const above = peaks.at(-1);
    if (!above || peak.y - above.y > STEP * peak.size) peaks.push(peak);
    else if (peak.chance > above.chance) peaks[peaks.length - 1] = peak;
  }
  return peaks;
}

function follow(map: BaselineMap): Peak[][] {
  const all: Peak[][] = [];
  let open: Peak[][] = [];
  for (let column = 0; column < map.columns; column++) {
    open = open.filter((peaks) => column - lastOf(peaks).x < 1 + GAP * lastOf(peaks).size);
    for (const peak of peaksIn(map, column)) {
      let nearest: Peak[] | undefined;
      let least = Math.max(0.8, STEP * peak.size);
      for (const peaks of open) {
        const { x, y } = lastOf(peaks);
        if (x < peak.x && Math.abs(y - peak.y) < least) [nearest, least] = [peaks, Math.abs(y - peak.y)];
      }
      if (nearest) nearest.push(peak);
      else open.push(all[all.push([peak]) - 1]);
    }
  }
  return all.filter((peaks) => peaks.length > 1 && peaks.some(({ chance }) => chance > CLEAREST));
}

/** Joins ridges that a wide space or a jump has parted. They come in the order of their left ends. */
function joined(ridges: Peak[][]): Peak[][] {
  const lines: Peak[][] = [];
  let open: Peak[][] = [];
  for (const ridge of ridges) {
    const start = ridge.slice(0, 4);
    const y = weighted(start, (peak) => peak.y);
    open = open.filter((peaks) => ridge[0].x - lastOf(peaks).x < JOIN_GAP * lastOf(peaks).size);
    const step = (peaks: Peak[]): number =>
      Math.abs(weighted(peaks.slice(-4), (peak) => peak.y) - y) / lastOf(peaks).size;
    const [before] = open
      .filter(
        (peaks) =>
          lastOf(peaks).x < Math.min(lastOf(ridge).x, ridge[0].x + 1.5 * ridge[0].size) && step(peaks) < JOIN_STEP,
      )
      .sort((a, b) => step(a) - step(b));
    if (before) before.push(...ridge.filter(({ x }) => x > lastOf(before).x));
    else open.push(lines[lines.push(ridge) - 1]);
  }
  return lines;
}

/** Cuts a ridge where it changes between print and handwriting, as in a form: Viterbi over two states. */
function byWriting(peaks: Peak[], print: Float32Array): Peak[][] {
  // Each value is the best score so far of ending in print, less that of ending in handwriting.
  const leads: number[] = [];
  for (const { at, size } of peaks)
    leads.push(clamp(leads.at(-1) ?? 0, -CHANGE_COST, CHANGE_COST) + clamp(print[at], -3, 3) / size);
  const parts: Peak[][] = [];
  let end = peaks.length;
  for (let i = end - 1, isPrint = leads[i] > 0; i >= 0; i--) {
    if (i > 0 && (isPrint ? -leads[i - 1] : leads[i - 1]) <= CHANGE_COST) continue;
    parts.unshift(peaks.slice(i, end));
    [end, isPrint] = [i, !isPrint];
  }
  return parts;
}

function ridgeOf(peaks: Peak[], { cell, print, inverted }: BaselineMap): Ridge {
  const size = Math.exp(weighted(peaks, (peak) => Math.log(peak.size)));
  const [left, right] = [peaks[0].x - 0.5, lastOf(peaks).x + 0.5];
  const count = Math.ceil((right - left) / (POINT_SPACING * size));
  const middle = Array.from({ length: count + 1 }, (_, i): Point => {
    const x = left + (i * (right - left)) / count;
    let [total, weights] = [0, 0];
    for (const peak of peaks) {
      const weight = peak.chance / (1 + ((2 * (peak.x - x)) / (SMOOTHING * size)) ** 4);
      total += weight * peak.y;
      weights += weight;
    }
    return [x * cell, (total / weights) * cell];
  });
  return {
    left: left * cell,
    right: right * cell,
    middle,
    size: size * cell,
    strength: sum(peaks.map((peak) => peak.chance)) / peaks.length,
    print: weighted(peaks, ({ at }) => chanceOf(print[at])),
    inverted: weighted(peaks, ({ at }) => chanceOf(inverted[at])),
  };
}

/** Whether a ridge runs along a longer one, too near to be a line of its own. */
function shadows(ridge: Ridge, longer: Ridge): boolean {
  const x = (ridge.left + ridge.right) / 2;
  return (
    overlap(ridge.left, ridge.right, longer.left, longer.right) > 0.6 * (ridge.right - ridge.left) &&
    Math.abs(heightAt(ridge.middle, x) - heightAt(longer.middle, x)) < 0.9 * Math.max(ridge.size, longer.size)
  );
}

/** The map's lines, longest first. */
export function findRidges(map: BaselineMap): Ridge[] {
  const ridges = joined(follow(map))
    .map((peaks): Ridge => {
      const parts = byWriting(peaks, map.print);
      return { ...ridgeOf(peaks, map), parts: parts.length > 1 ? parts.map((part) => ridgeOf(part, map)) : undefined };
    })
    .sort((a, b) => b.right - b.left - (a.right - a.left));
  const kept: Ridge[] = [];
  for (const ridge of ridges) if (!kept.some((longer) => shadows(ridge, longer))) kept.push(ridge);
  return kept;
}
