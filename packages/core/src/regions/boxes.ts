/** Regions as parallel arrays: box edges (right and bottom exclusive) and the centroid of the pixels. */
export interface Regions {
  count: number;
  left: Int32Array;
  top: Int32Array;
  right: Int32Array;
  bottom: Int32Array;
  x: Float32Array;
  y: Float32Array;
}

export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function emptyRegions(capacity: number): Regions {
  const [left, top, right, bottom] = [0, 1, 2, 3].map(() => new Int32Array(capacity));
  return { count: 0, left, top, right, bottom, x: new Float32Array(capacity), y: new Float32Array(capacity) };
}

export function addRegion(
  regions: Regions,
  box: Rect,
  x = (box.left + box.right) / 2,
  y = (box.top + box.bottom) / 2,
): void {
  const i = regions.count++;
  regions.left[i] = box.left;
  regions.top[i] = box.top;
  regions.right[i] = box.right;
  regions.bottom[i] = box.bottom;
  regions.x[i] = x;
  regions.y[i] = y;
}

export function rectOf({ left, top, right, bottom }: Regions, i: number): Rect {
  return { left: left[i], top: top[i], right: right[i], bottom: bottom[i] };
}

export function regionsOf(boxes: Rect[]): Regions {
  const regions = emptyRegions(boxes.length);
  for (const box of boxes) addRegion(regions, box);
  return regions;
}

export function enclose(boxes: Rect[]): Rect {
  const all = { left: boxes[0].left, top: boxes[0].top, right: boxes[0].right, bottom: boxes[0].bottom };
  for (const box of boxes) {
    all.left = Math.min(all.left, box.left);
    all.top = Math.min(all.top, box.top);
    all.right = Math.max(all.right, box.right);
    all.bottom = Math.max(all.bottom, box.bottom);
  }
  return all;
}

/** The length that two intervals share; negative for the gap between them. */
export function overlap(from: number, to: number, otherFrom: number, otherTo: number): number {
  return Math.min(to, otherTo) - Math.max(from, otherFrom);
}

export function scaled({ left, top, right, bottom }: Rect, scale: number): Rect {
  return { left: left * scale, top: top * scale, right: right * scale, bottom: bottom * scale };
}

export function areaOf({ left, top, right, bottom }: Rect): number {
  return (right - left) * (bottom - top);
}

export function sharedArea(a: Rect, b: Rect): number {
  const across = overlap(a.left, a.right, b.left, b.right);
  return across <= 0 ? 0 : across * Math.max(0, overlap(a.top, a.bottom, b.top, b.bottom));
}
