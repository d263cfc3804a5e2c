import type { Rect } from "../regions/boxes.ts";
import { type Frame, heightOf, middleY, transposed, widthOf } from "./frame.ts";
import type { PageLayout } from "./page-layout.ts";
import { LevelIndex } from "./visibility.ts";

/** A page's whole rules, in its level frame. */
export interface Rules {
  horizontal: Rect[];
  vertical: Rect[];
  /** The horizontal rules, joined across the long breaks that wear and column gutters make in them. */
  dividers: Rect[];
  horizontalAt: LevelIndex<Rect>;
  verticalAt: LevelIndex<Rect>;
}

/** In x-heights: the widest break in a worn rule, and how far a piece may lie from the line of the one before. */
const WIDEST_BREAK = 1.2;
const WIDEST_BREAK_IN_LONG = 5;
const STRAY = 0.6;

/** Joins pieces that run from left to right. A fragment carries a worn rule on, but never begins one. */
function joined(pieces: Rect[], fragments: Rect[], xHeight: number, widestBreak: number, isLoose = false): Rect[] {
  const rules: (Rect & { level: number })[] = [];
  const isFragment = new Set(fragments);
  const open = new Map<number, typeof rules>();
  for (const piece of [...pieces, ...fragments].sort((a, b) => a.left - b.left)) {
    const level = middleY(piece);
    const band = Math.round(level / xHeight);
    const near = [band - 1, band, band + 1].flatMap((at) => open.get(at) ?? []);
    // Two long pieces in line are one rule even across a longer break.
    const reach = (rule: Rect): number => (isLoose ? Math.max(widthOf(rule) / 2, 1.5 * widthOf(piece)) : 0);
    const before = near.find(
      (rule) =>
        Math.abs(rule.level - level) < (isLoose ? 1.5 : 1) * STRAY * xHeight &&
        piece.left - rule.right < Math.max(widestBreak * xHeight, reach(rule)),
    );
    if (!before && isFragment.has(piece)) continue;
    const rule = before ?? { ...piece, level };
    if (!before) rules.push(rule);
    else if (piece.right > rule.right) {
      const shift = ((level - middleY(rule)) * (piece.right - rule.right)) / (piece.right - rule.left);
      Object.assign(rule, { right: piece.right, top: rule.top + shift, bottom: rule.bottom + shift, level });
    }
    const list = open.get(band) ?? [];
    if (!list.includes(rule)) open.set(band, [...list, rule]);
  }
  return rules.map(({ left, top, right, bottom }) => ({ left, top, right, bottom }));
}

export function findRules({ rules, marks, xHeight }: PageLayout, frame: Frame): Rules {
  const isSliver = (box: Rect): boolean => widthOf(box) > 2.8 * xHeight && heightOf(box) < 0.5 * xHeight;
  const level = (boxes: Rect[]): Rect[] => boxes.map((box) => frame.rect(box));
  const flat = rules.horizontal.length > 0 ? marks.filter(isSliver) : [];
  const thin = rules.vertical.length > 0 ? marks.filter((box) => isSliver(transposed(box))) : [];
  // The short rules of neighbouring columns, or under neighbouring headings, stand in line a small way apart.
  const horizontal = joined(level(rules.horizontal), level(flat), xHeight, WIDEST_BREAK);
  const upright = [rules.vertical, thin].map((boxes) => level(boxes).map(transposed));
  const vertical = joined(upright[0], upright[1], xHeight, WIDEST_BREAK_IN_LONG).map(transposed);
  return {
    horizontal,
    vertical,
    dividers: joined(horizontal, level(flat), xHeight, 2 * WIDEST_BREAK_IN_LONG, true),
    horizontalAt: new LevelIndex(horizontal, 8 * xHeight),
    verticalAt: new LevelIndex(vertical, 8 * xHeight),
  };
}

/** The widest horizontal rule between two levels that shares some of a box's width. */
export function ruleAcross(
  { horizontalAt }: Rules,
  { left, top, right, bottom }: Rect,
  share = 0.15,
): Rect | undefined {
  let widest: Rect | undefined;
  for (const rule of bottom > top ? horizontalAt.within(top, bottom) : []) {
    const shared = Math.min(right, rule.right) - Math.max(left, rule.left);
    if (shared > share * Math.min(right - left, widthOf(rule)) && (!widest || widthOf(rule) > widthOf(widest)))
      widest = rule;
  }
  return widest;
}
