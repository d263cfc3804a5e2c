import type { Rect } from "../regions/boxes.ts";
import type { Point } from "../result.ts";
import type { PageLayout } from "./page-layout.ts";

/** Coordinates in which a page's lines are level and its columns upright. */
export class Frame {
  private readonly skew: number;
  private readonly lean: number;

  constructor({ skew, lean }: Pick<PageLayout, "skew" | "lean">) {
    this.skew = skew;
    this.lean = lean;
  }

  x(x: number, y: number): number {
    return x - this.lean * y;
  }

  y(x: number, y: number): number {
    return y - this.skew * x;
  }

  /** A small box keeps its size, and moves with its centre. */
  rect({ left, top, right, bottom }: Rect): Rect {
    const across = (this.lean * (top + bottom)) / 2;
    const down = (this.skew * (left + right)) / 2;
    return { left: left - across, top: top - down, right: right - across, bottom: bottom - down };
  }

  toPage(x: number, y: number): Point {
    const pageX = (x + this.lean * y) / (1 - this.lean * this.skew);
    return [pageX, y + this.skew * pageX];
  }

  corners({ left, top, right, bottom }: Rect): Point[] {
    return [this.toPage(left, top), this.toPage(right, top), this.toPage(right, bottom), this.toPage(left, bottom)];
  }
}

export const middleX = ({ left, right }: Rect): number => (left + right) / 2;
export const middleY = ({ top, bottom }: Rect): number => (top + bottom) / 2;
export const widthOf = ({ left, right }: Rect): number => right - left;
export const heightOf = ({ top, bottom }: Rect): number => bottom - top;
/** The width or the height that two boxes share; negative for the gap between them. */
export const sharedX = (a: Rect, b: Rect): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);
export const sharedY = (a: Rect, b: Rect): number => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
export const transposed = ({ left, top, right, bottom }: Rect): Rect => ({
  left: top,
  top: left,
  right: bottom,
  bottom: right,
});

export function holdsCentre(area: Rect, box: Rect): boolean {
  const x = middleX(box);
  const y = middleY(box);
  return x >= area.left && x <= area.right && y >= area.top && y <= area.bottom;
}
