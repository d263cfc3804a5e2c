import type { Rect } from "../regions/boxes.ts";
import { transposed } from "./frame.ts";

/** For each box, the indices of the boxes that it sees on either side along one axis, nearest first. */
export interface Sight {
  before: number[][];
  after: number[][];
}

/**
 * Which boxes see each other up and down, through any width of `cell` or more. A sweep keeps the last box in each
 * column of cells, so the time goes with the boxes' total width.
 */
export function verticalSight(boxes: Rect[], cell: number): Sight {
  const before = boxes.map((): number[] => []);
  const after = boxes.map((): number[] => []);
  let from = Number.POSITIVE_INFINITY;
  let to = 0;
  for (const box of boxes) {
    from = Math.min(from, box.left);
    to = Math.max(to, box.right);
  }
  const last = new Int32Array(Math.max(0, Math.ceil((to - from) / cell)) + 2).fill(-1);
  const order = [...boxes.keys()].sort((a, b) => boxes[a].top + boxes[a].bottom - boxes[b].top - boxes[b].bottom);
  for (const i of order) {
    const first = Math.round((boxes[i].left - from) / cell);
    const end = Math.max(first + 1, Math.round((boxes[i].right - from) / cell));
    for (let at = first, seen = -1; at < end; at++) {
      if (last[at] === seen) continue;
      seen = last[at];
      if (seen < 0 || before[i].includes(seen)) continue;
      before[i].push(seen);
      after[seen].push(i);
    }
    last.fill(i, first, end);
    if (before[i].length > 1) before[i].sort((a, b) => boxes[b].bottom - boxes[a].bottom);
  }
  for (const seen of after) if (seen.length > 1) seen.sort((a, b) => boxes[a].top - boxes[b].top);
  return { before, after };
}

export const horizontalSight = (boxes: Rect[], cell: number): Sight => verticalSight(boxes.map(transposed), cell);

/** Finds the items whose extent down the page meets a range, without looking at the rest. */
export class LevelIndex<T extends Rect> {
  private readonly bands = new Map<number, T[]>();

  constructor(
    items: T[],
    private readonly band: number,
  ) {
    for (const item of items) {
      for (let at = Math.floor(item.top / band); at <= item.bottom / band; at++) {
        const list = this.bands.get(at);
        if (list) list.push(item);
        else this.bands.set(at, [item]);
      }
    }
  }

  /** The items near one level, and some others. */
  at(level: number): T[] {
    return this.bands.get(Math.floor(level / this.band)) ?? [];
  }

  within(top: number, bottom: number): T[] {
    const found: T[] = [];
    const first = Math.floor(top / this.band);
    for (let at = first; at <= bottom / this.band; at++) {
      for (const item of this.bands.get(at) ?? []) {
        const isNew = at === first || item.top >= at * this.band;
        if (isNew && item.top <= bottom && item.bottom >= top) found.push(item);
      }
    }
    return found;
  }
}
