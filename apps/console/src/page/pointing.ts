/** What a click on the scan means. */
import { centreOf, contains, cornersOf, distanceTo } from "@galley/core/blocks";
import type { Box, Point } from "@galley/core/result";
import { uprightPoint } from "@galley/core/result";
import { type Frame, uprightBox } from "@galley/review/shapes";
import type { Item } from "./items.ts";

export type Target = { item: Item; word?: number } | { patch: Box };

/** Of two outlines under the pointer, one that is this many times as tall as the other is not meant. */
const TALLER = 1.5;

/**
 * Where outlines overlap, as under a masthead, the smaller print wins, and then the line whose middle is nearest.
 * @param patches Uncovered ink.
 */
export function targetAt(frame: Frame, items: Item[], patches: Box[], point: Point): Target | undefined {
  const level = uprightPoint(point, frame)[1];
  const measure = (target: Target, box: Box): { target: Target; height: number; offset: number } => {
    const upright = uprightBox(frame, box);
    return { target, height: upright[3], offset: Math.abs(centreOf(upright)[1] - level) };
  };
  const under = items.filter(({ box, field }) => contains(field?.polygon ?? cornersOf(box), point));
  const lines = under.flatMap((item) => {
    if (!item.field) return [];
    const distances = item.field.words.map((word) => distanceTo(word.box, point));
    const nearest = distances.indexOf(Math.min(...distances));
    const { offset } = measure({ item }, item.field.words[nearest]?.box ?? item.box);
    const outline = item.field.polygon.map((corner) => uprightPoint(corner, frame));
    // The area over the width, since a sloping line's box is much taller than the line.
    const area = outline.reduce(
      (sum, [x, y], i) => sum + x * (outline.at(i - 1) as Point)[1] - y * (outline.at(i - 1) as Point)[0],
      0,
    );
    const height = Math.abs(area) / 2 / uprightBox(frame, item.box)[2];
    return [{ target: { item, word: distances[nearest] === 0 ? nearest : undefined }, height, offset }];
  });
  const inks = patches.filter((patch) => distanceTo(patch, point) === 0).map((patch) => measure({ patch }, patch));
  const all = [...lines, ...inks];
  const least = Math.min(...all.map(({ height }) => height));
  const [best] = all.filter(({ height }) => height <= TALLER * least).sort((a, b) => a.offset - b.offset);
  return best?.target ?? (under[0] && { item: under[0] });
}
