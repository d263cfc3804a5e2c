import { overlap, type Rect } from "../regions/boxes.ts";

/** A whole horizontal rule, and its y with the page's skew taken out. */
export interface Divider {
  left: number;
  right: number;
  level: number;
}

/** In x-heights: the widest break in a worn rule, and how far its pieces may be out of line. */
const WIDEST_BREAK = 5;
const STRAY = 0.8;

export function joinDividers(pieces: Rect[], skew: number, xHeight: number): Divider[] {
  const dividers: Divider[] = [];
  let open: Divider[] = [];
  for (const { left, right, top, bottom } of pieces.toSorted((a, b) => a.left - b.left)) {
    const level = (top + bottom - skew * (left + right)) / 2;
    open = open.filter((divider) => overlap(divider.left, divider.right, left, right) > -WIDEST_BREAK * xHeight);
    const before = open.find((divider) => Math.abs(divider.level - level) < STRAY * xHeight);
    if (before) {
      Object.assign(before, { right: Math.max(before.right, right), level: (before.level + level) / 2 });
    } else {
      open.push({ left, right, level });
      dividers.push(open[open.length - 1]);
    }
  }
  return dividers;
}
