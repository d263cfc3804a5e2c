import type { Regions } from "../regions/boxes.ts";

/** Eq. 1, for a region and its right neighbour. */
export function heightRatio({ top, bottom }: Regions, first: number, second: number): number {
  return Math.log((bottom[first] - top[first]) / (bottom[second] - top[second]));
}

/** Radians from level of the segment between two centroids. Eq. 2 is the difference of two of these. */
export function inclination({ x, y }: Regions, first: number, second: number): number {
  return Math.atan2(y[second] - y[first], x[second] - x[first]);
}
