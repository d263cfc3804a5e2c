import { beforeTurn, type View } from "../image/view.ts";
import type { Turn } from "../lines/text-line.ts";
import { clamp } from "../numeric/statistics.ts";
import type { Rect } from "../regions/boxes.ts";
import type { Box, Direction, PageReading, Point } from "../result.ts";
import { uprightPoint } from "../result.ts";

/** Carries geometry from a view of the page back to the supplied image. */
export class Geometry {
  constructor(
    private readonly view: View,
    private readonly page: Pick<PageReading, "width" | "height" | "rotation">,
  ) {}

  private exact(x: number, y: number, turn: Turn): Point {
    const { image, toSupplied } = this.view;
    return turn === 0 ? toSupplied(x, y) : toSupplied(...beforeTurn(x, y, turn, image));
  }

  /** A whole pixel inside the supplied image. */
  point(x: number, y: number, turn: Turn = 0): Point {
    const exact = this.exact(x, y, turn);
    return [clamp(Math.round(exact[0]), 0, this.page.width) | 0, clamp(Math.round(exact[1]), 0, this.page.height) | 0];
  }

  corners({ left, top, right, bottom }: Rect, turn: Turn = 0): Point[] {
    const at = (x: number, y: number): Point => this.point(x, y, turn);
    return [at(left, top), at(right, top), at(right, bottom), at(left, bottom)];
  }

  /** The box around points, at least a pixel large. */
  box(points: Point[]): Box {
    let left = this.page.width - 1;
    let top = this.page.height - 1;
    let right = 0;
    let bottom = 0;
    for (let i = 0; i < points.length; i++) {
      const point = points[i];
      left = Math.min(left, point[0]);
      top = Math.min(top, point[1]);
      right = Math.max(right, point[0]);
      bottom = Math.max(bottom, point[1]);
    }
    return [left, top, Math.max(1, right - left), Math.max(1, bottom - top)];
  }

  /** A direction in the view, as one in the supplied image turned until its line is upright. */
  direction({ slope, top, bottom }: Direction, turn: Turn = 0): Direction {
    const page = { ...this.page, rotation: ((this.page.rotation + turn) % 360) as Turn };
    const upright = (x: number, offset: number): Point => uprightPoint(this.exact(x, slope * x + offset, turn), page);
    const [from, to] = [upright(0, 0), upright(1, 0)];
    const turned = (to[1] - from[1]) / (to[0] - from[0]);
    const carry = (offset: number): number => {
      const [x, y] = upright(0, offset);
      return round(y - turned * x, 1);
    };
    return {
      slope: round(turned, 5),
      top: [carry(top[0]), carry(top[1])],
      bottom: [carry(bottom[0]), carry(bottom[1])],
    };
  }
}

export function round(value: number, places: number): number {
  return Math.round(value * 10 ** places) / 10 ** places || 0;
}

export function rounded<T extends Record<string, number>>(values: T, places: number): T {
  const result: Record<string, number> = { ...values };
  for (const name in values) result[name] = round(values[name], places);
  return result as T;
}
