import { inverseOf } from "../image/affine.ts";
import { beforeTurn } from "../image/view.ts";
import type { Turn } from "../lines/text-line.ts";
import { enclose, type Rect } from "../regions/boxes.ts";

/** All that arranging knows of a page beside its lines, in the pixels of those lines. */
export interface PageLayout {
  width: number;
  height: number;
  /** That of the body text. */
  xHeight: number;
  /** The slope of the lines, and how far the columns' edges move right for each pixel down. */
  skew: number;
  lean: number;
  /** A skewed or worn rule comes as several pieces. */
  rules: { horizontal: Rect[]; vertical: Rect[] };
  letters: Rect[];
  /** Ink too low or odd to be a letter: stops, dashes, specks, and fragments of rules. */
  marks: Rect[];
  pictures: Rect[];
}

/** The page's rules as lines with this turn see them. */
export function turnedLayout(layout: PageLayout, turn: Turn): PageLayout {
  const afterTurn = inverseOf((x, y) => beforeTurn(x, y, turn, layout));
  const turned = ({ left, top, right, bottom }: Rect): Rect =>
    enclose(
      [afterTurn(left, top), afterTurn(right, bottom)].map(([x, y]) => ({ left: x, top: y, right: x, bottom: y })),
    );
  const [across, down] = [layout.rules.horizontal.map(turned), layout.rules.vertical.map(turned)];
  const bare = { ...layout, lean: -layout.skew, letters: [], marks: [], pictures: [] };
  if (turn === 180) return { ...bare, rules: { horizontal: across, vertical: down } };
  return { ...bare, width: layout.height, height: layout.width, rules: { horizontal: down, vertical: across } };
}
