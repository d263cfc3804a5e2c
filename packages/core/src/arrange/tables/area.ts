import type { Rect } from "../../regions/boxes.ts";
import { heightOf, middleX, middleY, sharedX, sharedY, widthOf } from "../frame.ts";
import type { Sheet } from "../pieces.ts";

/** In x-heights: how far from a table's text its outer rules may lie. */
const FRAME_REACH = 3.5;

/** A table's outline, out to its frame if it has one, and its horizontal and vertical rules. */
export function tableArea(text: Rect, size: number, { rules }: Sheet): { area: Rect; across: Rect[]; down: Rect[] } {
  const area = {
    left: text.left - 0.5 * size,
    right: text.right + 0.5 * size,
    top: text.top - 0.8 * size,
    bottom: text.bottom + 0.6 * size,
  };
  const reach = FRAME_REACH * size;
  const across = rules.horizontalAt
    .within(text.top - reach, text.bottom + reach)
    .filter((rule) => sharedX(rule, text) > 0);
  // The rules between a newspaper's columns run on far past a table.
  const upright = rules.verticalAt
    .within(text.top, text.bottom)
    .filter((rule) => sharedX(rule, text) > 0 || sharedY(rule, text) > heightOf(rule) - 4 * reach);
  const wide = across.filter((rule) => sharedX(rule, text) > 0.8 * widthOf(text) && widthOf(rule) < 2 * widthOf(text));
  const meets = (rule: Rect): boolean =>
    wide.filter((other) => sharedX(other, rule) > -size && sharedY(other, rule) > -size).length >= 2;
  for (const rule of upright.filter(meets)) {
    area.left = Math.min(area.left, middleX(rule));
    area.right = Math.max(area.right, middleX(rule));
  }
  for (const rule of wide) {
    area.top = Math.min(area.top, middleY(rule));
    area.bottom = Math.max(area.bottom, middleY(rule));
  }
  const isInside = (rule: Rect): boolean => middleX(rule) > area.left + size && middleX(rule) < area.right - size;
  return { area, across: across.sort((a, b) => a.top - b.top), down: upright.filter(isInside) };
}
