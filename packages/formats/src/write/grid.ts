import type { Box, Point } from "@galley/core/result";
import type { ReadPage } from "../result.ts";

/** Puts a page's geometry into whole units that lie on the page, as the XML formats and IIIF want. */
export class Grid {
  /** @param scale Units to a pixel, across and down. */
  constructor(
    private readonly page: ReadPage,
    private readonly scale: Point = [1, 1],
  ) {}

  get whole(): Box {
    return this.box([0, 0, this.page.width, this.page.height]);
  }

  point([x, y]: Point): Point {
    const { page, scale } = this;
    return [
      Math.round(Math.min(Math.max(x, 0), page.width) * scale[0]),
      Math.round(Math.min(Math.max(y, 0), page.height) * scale[1]),
    ];
  }

  box([x, y, width, height]: Box): Box {
    const [left, top] = this.point([x, y]);
    const [right, bottom] = this.point([x + width, y + height]);
    return [left, top, right - left, bottom - top];
  }

  /** @param separator Stands between a point's x and y. */
  path(points: Point[], separator: " " | ","): string {
    return points.map((point) => this.point(point).join(separator)).join(" ");
  }
}
