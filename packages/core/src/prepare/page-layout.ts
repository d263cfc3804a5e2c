import type { PageLayout } from "../arrange/page-layout.ts";
import type { PageGroups } from "../lines/group-regions.ts";
import { type Rect, rectOf, scaled } from "../regions/boxes.ts";

/** What the regions found, as plain geometry in the pixels of the prepared page. */
export function layoutOf(groups: PageGroups, pictures: Rect[] = []): PageLayout {
  const { scale, width, height, xHeight, skew, lean, rules, letters, marks } = groups;
  const enlarged = (rects: Rect[]): Rect[] => rects.map((rect) => scaled(rect, scale));
  return {
    width: width * scale,
    height: height * scale,
    xHeight: xHeight * scale,
    skew,
    lean,
    rules: { horizontal: enlarged(rules.horizontal), vertical: enlarged(rules.vertical) },
    letters: Array.from({ length: letters.count }, (_, i) => scaled(rectOf(letters, i), scale)),
    marks: Array.from({ length: marks.count }, (_, i) => scaled(rectOf(marks, i), scale)),
    pictures,
  };
}
