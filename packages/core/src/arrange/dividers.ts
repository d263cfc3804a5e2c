import type { PageLayout } from "./page-layout.ts";

/** A whole horizontal rule, and its y with the page's skew taken out. */
export interface Divider {
  left: number;
  right: number;
  level: number;
}

/** In x-heights: the widest break in a worn rule, and how far a piece may lie from the one before. */
const WIDEST_BREAK = 9;
const STRAY = 0.9;

/** Joins the pieces of the page's horizontal rules. Flat marks carry a worn rule on, but never begin one. */
export function findDividers({ rules, marks, xHeight }: PageLayout, skew: number): Divider[] {
  const flat = marks
    .filter(({ left, top, right, bottom }) => right - left > 2.5 * xHeight && bottom - top < 0.6 * xHeight)
    .map((mark) => ({ ...mark, isMark: true }));
  const pieces = [...rules.horizontal.map((rule) => ({ ...rule, isMark: false })), ...flat];
  const dividers: (Divider & { lastLevel: number })[] = [];
  let open: typeof dividers = [];
  for (const { left, right, top, bottom, isMark } of pieces.sort((a, b) => a.left - b.left)) {
    const level = (top + bottom - skew * (left + right)) / 2;
    open = open.filter(
      (divider) => left - divider.right < Math.max(WIDEST_BREAK * xHeight, (divider.right - divider.left) / 2),
    );
    // Two long pieces in line are one rule even across a longer break.
    const reach = Math.max(WIDEST_BREAK * xHeight, isMark ? 0 : 1.5 * (right - left));
    const before = open.find(
      (divider) => Math.abs(divider.lastLevel - level) < STRAY * xHeight && left - divider.right < reach,
    );
    if (before && right > before.right) {
      before.level += ((level - before.level) * (right - before.right)) / (right - before.left);
      before.lastLevel = level;
      before.right = right;
    } else if (!before && !isMark) {
      open.push({ left, right, level, lastLevel: level });
      dividers.push(open[open.length - 1]);
    }
  }
  return dividers;
}
