import { median, quantile } from "../numeric/statistics.ts";
import type { Regions } from "../regions/boxes.ts";
import type { Point } from "../result.ts";

/** Letters for each knot of a baseline: enough to outvote descenders, few enough to follow a curve into the binding. */
const WINDOW = 13;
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
  let [total, count] = [0, 0];
  for (const offset of offsets) {
    if (Math.abs(offset - rough) > 0.14 * size + 0.5) continue;
    total += offset;
    count++;
  }
  return total / count;
}

/** A smooth baseline under letters given from left to right, with a knot about every half window. */
export function fitBaseline({ x, top, bottom }: Regions, members: number[], slope: number): Point[] {
  const size = median(members.map((i) => bottom[i] - top[i]));
  const knots: Point[] = [];
  const windows = members.length < 1.4 * WINDOW ? 1 : Math.round((2 * members.length) / WINDOW) - 1;
  for (let w = 0; w < windows; w++) {
    const start = windows === 1 ? 0 : Math.round((w * (members.length - WINDOW)) / (windows - 1));
    const window = windows === 1 ? members : members.slice(start, start + WINDOW);
    const middle = x[window[window.length >> 1]];
    if (w > 0 && middle < knots[knots.length - 1][0] + size) continue;
    knots.push([
      middle,
      footing(
        window.map((i) => bottom[i] - slope * (x[i] - middle)),
        size,
      ),
    ]);
  }
  // A run of descenders can still pull one knot down; a true curve bends slowly.
  for (let i = 1; i + 1 < knots.length; i++) {
    const between = heightAt([knots[i - 1], knots[i + 1]], knots[i][0]);
    if (knots[i][1] - between > 0.2 * size) knots[i][1] = between;
  }
  const onward = ([fromX, fromY]: Point, inner: Point | undefined, toX: number): Point => {
    const local = inner ? (inner[1] - fromY) / (inner[0] - fromX) : slope;
    return [toX, fromY + ((slope + local) / 2) * (toX - fromX)];
  };
  const last = knots.length - 1;
  return [
    onward(knots[0], knots[Math.min(2, last) || -1], x[members[0]] - size),
    ...knots,
    onward(knots[last], knots[last > 0 ? Math.max(0, last - 2) : -1], x[members[members.length - 1]] + size),
  ];
}

/** The x-height of a line. When its letters are all of one height, the page's x-height says whether they are capitals. */
export function fitXHeight({ x, top }: Regions, members: number[], baseline: Point[], usual: number): number {
  const heights = members.map((i) => Math.max(1, heightAt(baseline, x[i]) - top[i]));
  const tall = quantile(heights, 0.88);
  const small = heights.filter((height) => height < 0.86 * tall && height > 0.5 * tall);
  if (small.length >= Math.max(1, 0.15 * heights.length)) {
    const middle = median(small);
    return footing(
      small.filter((height) => Math.abs(height - middle) <= 0.14 * middle + 0.5),
      middle,
    );
  }
  const common = median(heights);
  const mayBeSmall = members.length < LONGEST_WITHOUT_ASCENDER && Math.abs(Math.log(common / usual)) < 0.15;
  return mayBeSmall ? common : common / CAPITAL_HEIGHT;
}
