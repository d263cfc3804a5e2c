import type { Group } from "../lines/search.ts";
import { mean, median, quantile } from "../numeric/statistics.ts";
import type { Regions } from "../regions/boxes.ts";
import type { Point } from "../result.ts";

/** Letters for each knot of a baseline: enough to outvote descenders, few enough to follow a curve into the binding. */
const WINDOW = 13;
/** The letters at each end that may make a knot of their own, if they all stand this well on it. */
const TIP = 7;
const TIP_MISFIT = 0.004;
/** Capitals and figures against small letters, in most text faces. */
export const CAPITAL_HEIGHT = 1.42;
/** More letters than this, all of one height, are capitals. */
const LONGEST_WITHOUT_ASCENDER = 9;

/** The y of a polyline at x. Its end segments run on. */
export function heightAt(points: Point[], x: number): number {
  let i = 1;
  while (i < points.length - 1 && points[i][0] < x) i++;
  const [x0, y0] = points[i - 1];
  const [x1, y1] = points[i];
  return y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
}

/** The level that most feet stand on. A low quantile passes over descenders; the mean near it undoes the pixel grid. */
function footing(offsets: number[], size: number): number {
  const rough = quantile(offsets, offsets.length > 3 ? 0.38 : 0.3);
  let total = 0;
  let count = 0;
  for (const offset of offsets) {
    if (Math.abs(offset - rough) > 0.14 * size + 0.5) continue;
    total += offset;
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

/** The straight piece of baseline under a few letters. Another slope must fit clearly better than the first. */
function fitKnot({ x, bottom }: Regions, window: number[], slopes: number[], size: number): Knot {
  const middle = x[window[window.length >> 1]];
  const knots = slopes.map((slope, index) => {
    const offsets = window.map((i) => bottom[i] - slope * (x[i] - middle));
    const y = footing(offsets, size);
    if (slopes.length === 1) return { x: middle, y, slope, misfit: 0 };
    const misfit = mean(offsets.map((offset) => Math.min(0.04, ((offset - y) / size) ** 2)));
    return { x: middle, y, slope, misfit: index === 0 ? 0.6 * misfit - 0.001 : misfit };
  });
  return knots.reduce((best, knot) => (knot.misfit < best.misfit ? knot : best));
}

function slopeBetweenHalves({ x, bottom }: Regions, window: number[]): number {
  const half = window.length >> 1;
  const slopes = window
    .slice(0, half)
    .map((a, i) => (bottom[window[i + half]] - bottom[a]) / Math.max(1, x[window[i + half]] - x[a]));
  return median(slopes);
}

/**
 * A smooth baseline under letters given from left to right, with a knot about every half window. A curved
 * line comes out of the search as several groups, and each stretch takes the slope of the one that fits it.
 */
export function fitBaseline(regions: Regions, members: number[], groups: Group[], slope: number): Point[] {
  const { x, top, bottom } = regions;
  const size = median(members.map((i) => bottom[i] - top[i]));
  const windows = members.length < 1.4 * WINDOW ? 1 : Math.round((2 * members.length) / WINDOW) - 1;
  const knotUnder = (window: number[], isEnd: boolean): Knot => {
    const from = x[window[0]];
    const to = x[window[window.length - 1]];
    const near = groups.filter(
      ({ members: own }) => own.length >= 4 && x[own[0]] < to && x[own[own.length - 1]] > from,
    );
    const slopes = near.map((group) => group.direction.slope);
    // The search may have found no group where the line bends most.
    if (isEnd && window.length >= 10) slopes.push(slopeBetweenHalves(regions, window));
    return fitKnot(regions, window, [slope, ...slopes.filter((other) => Math.abs(other - slope) > 0.012)], size);
  };
  const knots: Knot[] = [];
  for (let w = 0; w < windows; w++) {
    const start = windows === 1 ? 0 : Math.round((w * (members.length - WINDOW)) / (windows - 1));
    const knot = knotUnder(
      windows === 1 ? members : members.slice(start, start + WINDOW),
      w === 0 || w === windows - 1,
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

/** The x-height of a line. When its letters are all of one height, the page's x-height says whether they are capitals. */
export function fitXHeight({ x, top }: Regions, members: number[], baseline: Point[], usual: number): number {
  const heights = members.map((i) => Math.max(1, heightAt(baseline, x[i]) - top[i]));
  const tall = quantile(heights, 0.88);
  const small = heights.filter((height) => height < 0.86 * tall && height > 0.5 * tall);
  if (small.length >= Math.max(1, 0.15 * heights.length)) {
    const middle = quantile(small, 0.6);
    return footing(
      small.filter((height) => Math.abs(height - middle) <= 0.14 * middle + 0.5),
      middle,
    );
  }
  const common = median(heights);
  // Spanish and Italian can run a whole line on two or three ascenders.
  const ascenders = heights.filter((height) => height > 1.28 * common && height < 1.8 * common).length;
  const isUsual = Math.abs(Math.log(common / usual)) < 0.15;
  const isSmall = isUsual ? ascenders > 0 || members.length < LONGEST_WITHOUT_ASCENDER : ascenders >= 2;
  return isSmall ? common : common / CAPITAL_HEIGHT;
}
