import { contains } from "../../blocks.ts";
import { beforeTurn } from "../../image/view.ts";
import { heightAt } from "../../lines/baseline.ts";
import type { ReadLine } from "../../recognise/read-line.ts";
import { enclose, type Rect } from "../../regions/boxes.ts";
import type { Point } from "../../result.ts";
import { heightOf, middleY, widthOf } from "../frame.ts";
import type { PageLayout } from "../page-layout.ts";
import type { WordRef } from "../tables/spans.ts";
import { LevelIndex } from "../visibility.ts";

export const rectAround = (points: Point[]): Rect =>
  enclose(points.map(([x, y]) => ({ left: x, right: x, top: y, bottom: y })));

/** Finds the outline that a point belongs to. */
export class Outlines<T extends { outline: Point[] }> {
  private readonly index: LevelIndex<Rect & { item: T }>;

  constructor(items: T[], band: number) {
    this.index = new LevelIndex(
      items.map((item) => ({ ...rectAround(item.outline), item })),
      band,
    );
  }

  /** Of outlines that overlap, as the boxes of neighbouring lines do, the one whose middle is nearest. */
  nearestAround(point: Point): T | undefined {
    return this.around(point).sort((a, b) => Math.abs(middleY(a) - point[1]) - Math.abs(middleY(b) - point[1]))[0]
      ?.item;
  }

  /** The smallest outline around a point, or else the nearest within `reach`. */
  smallestAround(point: Point, reach: number): T | undefined {
    const [x, y] = point;
    const [inner] = this.around(point).sort((a, b) => widthOf(a) * heightOf(a) - widthOf(b) * heightOf(b));
    if (inner) return inner.item;
    for (const step of [reach / 2, reach]) {
      const [near] = [
        [x, y - step],
        [x, y + step],
        [x - step, y],
        [x + step, y],
      ].flatMap((moved) => this.around(moved as Point));
      if (near) return near.item;
    }
    return undefined;
  }

  private around(point: Point): (Rect & { item: T })[] {
    return this.index
      .at(point[1])
      .filter(({ left, right, item }) => point[0] >= left && point[0] <= right && contains(item.outline, point));
  }
}

export interface PlacedWord extends WordRef {
  /** The middle of its small letters, on the prepared page. */
  centre: Point;
}

export function placedWords(lines: ReadLine[], layout: PageLayout): PlacedWord[] {
  return lines.flatMap(({ words, baseline, xHeight, turn }, line) =>
    words.map(({ left, right }, word) => {
      const x = (left + right) / 2;
      return { line, word, centre: beforeTurn(x, heightAt(baseline, x) - xHeight / 2, turn, layout) };
    }),
  );
}

export function groupedBy<K, T>(items: T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
