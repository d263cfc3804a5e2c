import type { PageReading, Point } from "../result.ts";

/** Where a point of an image lies once the image is turned upright by its rotation. */
export function uprightPoint(
  [x, y]: Point,
  { width, height, rotation }: Pick<PageReading, "width" | "height" | "rotation">,
): Point {
  if (rotation === 90) return [height - y, x];
  if (rotation === 180) return [width - x, height - y];
  return rotation === 270 ? [y, width - x] : [x, y];
}
