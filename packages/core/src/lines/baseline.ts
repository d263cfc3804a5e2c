import { scratch } from "../numeric/scratch.ts";
import { quantileOfStart } from "../numeric/statistics.ts";
import type { Regions } from "../regions/boxes.ts";
import type { Point } from "../result.ts";
import type { Group } from "./search.ts";

/** Letters for each knot of a baseline: enough to outvote descenders, few enough to follow a curve into the binding. */
const WINDOW = 13;
/** The letters at each end that may make a knot of their own, if they all stand this well on it. */
const TIP = 7;
const TIP_MISFIT = 0.004;
/** Slopes closer than this are one. */
const OTHER_SLOPE = 0.012;
/** Capitals and figures against small letters, in most text faces. */
export const CAPITAL_HEIGHT = 1.42;
/** More letters than this, all of one height, are capitals. */
const LONGEST_WITHOUT_ASCENDER = 9;

const valueBuffer = scratch(Float64Array);

/** The y of a polyline at x. Its end segments run on. */
export function heightAt(points: Point[], x: number): number {
  let i = 1;
  while (i < points.length - 1 && points[i][0] < x) i++;
  const from = points[i - 1];
  const to = points[i];
  return from[1] + ((to[1] - from[1]) * (x - from[0])) / (to[0] - from[0]);
}

/** The median height of the letters from `from` up to `to` in a list. */
export function usualHeight({ top, bottom }: Regions, members: number[], from: number, to: number): number {
  const heights = valueBuffer(to - from);
  for (let i = from; i < to; i++) heights[i - from] = bottom[members[i]] - top[members[i]];
  return quantileOfStart(heights, to - from, 0.5);
}

/** The level that most feet stand on. A low quantile passes over descenders; the mean near it undoes the pixel grid. */
function footing(offsets: Float64Array, length: number, size: number): number {
  const rough = quantileOfStart(offsets, length, length > 3 ? 0.38 : 0.3);
  let total = 0;
  let count = 0;
  for (let i = 0; i < length; i++) {
    if (Math.abs(offsets[i] - rough) > 0.14 * size + 0.5) continue;
    total += offsets[i];
    count++;
  }
  return total / count;
}

interface Knot {
  x: number;
  y: number;
  slope: number;
  /** Mean squared distance of the feet from it, in letter heights, with descenders capped. */
  misfit: number;
}

/** The straight piece of baseline of a given slope under a few letters. */
function knotAt({ x, bottom }: Regions, window: number[], slope: number, size: number): Knot {
  const { length } = window;
  const middle = x[window[length >> 1]];
  const offsets = valueBuffer(length);
  for (let i = 0; i < length; i++) offsets[i] = bottom[window[i]] - slope * (x[window[i]] - middle);
  const y = footing(offsets, length, size);
  let misfit = 0;
  for (let i = 0; i < length; i++) misfit += Math.min(0.04, ((offsets[i] - y) * (offsets[i] - y)) / (size * size));
  return { x: middle, y, slope, misfit: misfit / length };
}

/** The knot of the slope that fits best. Another must fit clearly better than the first. */
function fitKnot(regions: Regions, window: number[], slopes: number[], size: number): Knot {
  let best = knotAt(regions, window, slopes[0], size);
  best.misfit = 0.6 * best.misfit - 0.001;
  for (let i = 1; i < slopes.length; i++) {
    const knot = knotAt(regions, window, slopes[i], size);
    if (knot.misfit < best.misfit) best = knot;
  }
  return best;
}

function slopeBetweenHalves({ x, bottom }: Regions, window: number[]): number {
  const half = window.length >> 1;
  const slopes = valueBuffer(half);
  for (let i = 0; i < half; i++)
    slopes[i] = (bottom[window[i + half]] - bottom[window[i]]) / Math.max(1, x[window[i + half]] - x[window[i]]);
  return quantileOfStart(slopes, half, 0.5);
}

/** The line's own slope, and the different ones of the groups that a window's letters may belong to. */
function slopesFor(regions: Regions, window: number[], groups: Group[], slope: number, isEnd: boolean): number[] {
  const { x } = regions;
  const slopes = [slope];
  for (let i = 0; i < groups.length; i++) {
    const { members, direction } = groups[i];
    const isNear = x[members[0]] < x[window[window.length - 1]] && x[members[members.length - 1]] > x[window[0]];
    if (isNear && members.length >= 4 && Math.abs(direction.slope - slope) > OTHER_SLOPE) slopes.push(direction.slope);
  }
  // The search may have found no group where the line bends most.
  const own = isEnd && window.length >= 10 ? slopeBetweenHalves(regions, window) : slope;
  if (Math.abs(own - slope) > OTHER_SLOPE) slopes.push(own);
  return slopes;
}

/**
 * A smooth baseline under letters given from left to right, with a knot about every half window. A curved
 * line comes out of the search as several groups, and each stretch takes the slope of the one that fits it.
 */
export function fitBaseline(regions: Regions, members: number[], groups: Group[], slope: number): Point[] {
  const { x } = regions;
  const size = usualHeight(regions, members, 0, members.length);
  const windows = members.length < 1.4 * WINDOW ? 1 : Math.round((2 * members.length) / WINDOW) - 1;
  const knots: Knot[] = [];
  for (let w = 0; w < windows; w++) {
    const start = windows === 1 ? 0 : Math.round((w * (members.length - WINDOW)) / (windows - 1));
    const window = windows === 1 ? members : members.slice(start, start + WINDOW);
    const knot = fitKnot(
      regions,
      window,
      slopesFor(regions, window, groups, slope, w === 0 || w === windows - 1),
      size,
    );
    if (w === 0 || knot.x > knots[knots.length - 1].x + size) knots.push(knot);
  }
  // The last few letters may turn away more sharply than a whole window can show.
  for (const atEnd of windows > 1 ? [false, true] : []) {
    const tip = atEnd ? members.slice(-TIP) : members.slice(0, TIP);
    const inner = knots[atEnd ? knots.length - 1 : 0];
    const middle = x[tip[TIP >> 1]];
    if (Math.abs(middle - inner.x) < size) continue;
    const knot = fitKnot(regions, tip, [inner.slope, slopeBetweenHalves(regions, tip)], size);
    const turnsAway =
      Math.abs(knot.y - inner.y - inner.slope * (middle - inner.x)) > 0.12 * size || knot.slope !== inner.slope;
    if (turnsAway && knot.misfit < TIP_MISFIT && Math.abs(knot.slope - inner.slope) < 0.15)
      knots.splice(atEnd ? knots.length : 0, 0, knot);
  }
  const points = knots.map((knot): Point => [knot.x, knot.y]);
  // A run of descenders can still pull one knot down; a true curve bends slowly.
  for (let i = 1; i + 1 < points.length; i++) {
    const between = heightAt([points[i - 1], points[i + 1]], points[i][0]);
    if (points[i][1] - between > 0.2 * size) points[i][1] = between;
  }
  const onward = (knot: Knot, inner: Knot, toX: number): Point => {
    const chord = inner === knot ? slope : (inner.y - knot.y) / (inner.x - knot.x);
    // Where the line bends, it goes on bending to its end.
    const tangent =
      knot.slope === slope ? (slope + chord) / 2 : knot.slope + 0.35 * (knot.slope - chord) * Number(inner !== knot);
    return [toX, knot.y + tangent * (toX - knot.x)];
  };
  const last = knots.length - 1;
  return [
    onward(knots[0], knots[Math.min(2, last)], x[members[0]] - size),
    ...points,
    onward(knots[last], knots[Math.max(0, last - 2)], x[members[members.length - 1]] + size),
  ];
}

function countUpTo(sorted: Float64Array, length: number, limit: number): number {
  let count = 0;
  while (count < length && sorted[count] <= limit) count++;
  return count;
}

/** The x-height of a line. When its letters are all of one height, the page's x-height says whether they are capitals. */
export function fitXHeight({ x, top }: Regions, members: number[], baseline: Point[], usual: number): number {
  const { length } = members;
  const heights = valueBuffer(length);
  for (let i = 0; i < length; i++) heights[i] = Math.max(1, heightAt(baseline, x[members[i]]) - top[members[i]]);
  // From here on the heights are sorted.
  const tall = quantileOfStart(heights, length, 0.88);
  const first = countUpTo(heights, length, 0.5 * tall);
  const end = countUpTo(heights, length, 0.86 * tall);
  if (end - first >= Math.max(1, 0.15 * length)) {
    const middle = heights[first + Math.floor(0.6 * (end - first))];
    const from = Math.max(first, countUpTo(heights, length, 0.86 * middle - 0.5));
    const to = Math.min(end, countUpTo(heights, length, 1.14 * middle + 0.5));
    return footing(heights.copyWithin(0, from, to), to - from, middle);
  }
  const common = heights[length >> 1];
  // Spanish and Italian can run a whole line on two or three ascenders.
  const ascenders = countUpTo(heights, length, 1.8 * common) - countUpTo(heights, length, 1.28 * common);
  const isUsual = Math.abs(Math.log(common / usual)) < 0.15;
  const isSmall = isUsual ? ascenders > 0 || members.length < LONGEST_WITHOUT_ASCENDER : ascenders >= 2;
  return isSmall ? common : common / CAPITAL_HEIGHT;
}
