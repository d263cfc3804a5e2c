import { areaOf, enclose, type Rect, sharedArea } from "../regions/boxes.ts";
import type { Box } from "../result.ts";

export function boxOf({ left, top, right, bottom }: Rect): Box {
  return [left, top, right - left, bottom - top];
}

/** How well two boxes agree, by the ICDAR 2003 measure. */
export function agreement(a: Rect, b: Rect): number {
  const shared = sharedArea(a, b);
  return shared === 0 ? 0 : shared / areaOf(enclose([a, b]));
}
