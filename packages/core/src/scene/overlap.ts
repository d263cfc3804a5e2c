import { enclose, overlap, type Rect } from "../regions/boxes.ts";
import type { Box } from "../result.ts";

export function areaOf({ left, top, right, bottom }: Rect): number {
  return (right - left) * (bottom - top);
}

export function sharedArea(a: Rect, b: Rect): number {
  const across = overlap(a.left, a.right, b.left, b.right);
  return across <= 0 ? 0 : across * Math.max(0, overlap(a.top, a.bottom, b.top, b.bottom));
}

export function boxOf({ left, top, right, bottom }: Rect): Box {
  return [left, top, right - left, bottom - top];
}

/** How well two boxes agree, by the ICDAR 2003 measure. */
export function agreement(a: Rect, b: Rect): number {
  const shared = sharedArea(a, b);
  return shared === 0 ? 0 : shared / areaOf(enclose([a, b]));
}

export function scaled({ left, top, right, bottom }: Rect, scale: number): Rect {
  return { left: left * scale, top: top * scale, right: right * scale, bottom: bottom * scale };
}
