/** Geometry on a result's blocks, which the engine, the writers and corrections share. */
import type { Block, Box, Cell, Line, Point, Word } from "./result.ts";

export function cornersOf([x, y, width, height]: Box): Point[] {
  return [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
  ];
}

export function boxAround(points: Point[]): Box {
  let [left, top] = points[0];
  let [right, bottom] = points[0];
  for (const [x, y] of points) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
  }
  return [left, top, right - left, bottom - top];
}

export const encloseBoxes = (boxes: Box[]): Box => boxAround(boxes.flatMap(cornersOf));
export const centreOf = ([x, y, width, height]: Box): Point => [x + width / 2, y + height / 2];

export function contains(polygon: Point[], [x, y]: Point): boolean {
  let inside = false;
  for (let i = 0, j = polygon.length - 1; i < polygon.length; j = i++) {
    const [a, b] = [polygon[i], polygon[j]];
    if (a[1] > y !== b[1] > y && x < a[0] + ((b[0] - a[0]) * (y - a[1])) / (b[1] - a[1])) inside = !inside;
  }
  return inside;
}

export function distanceTo([left, top, width, height]: Box, [x, y]: Point): number {
  return Math.hypot(Math.max(0, left - x, x - left - width), Math.max(0, top - y, y - top - height));
}

/** A paragraph for each run of lines that share a number, for readings that have no typed blocks. */
export function plainParagraphs(given: Line[]): { blocks: Block[]; lines: Line[] } {
  const runs: Line[][] = [];
  for (const [i, line] of given.entries()) {
    if (i === 0 || line.block !== given[i - 1].block) runs.push([]);
    runs[runs.length - 1].push(line);
  }
  const blocks = runs.map((run): Block => {
    const box = boxAround(run.flatMap((line) => [...cornersOf(line.box), ...line.polygon]));
    return { type: "paragraph", box, polygon: cornersOf(box) };
  });
  return { blocks, lines: runs.flatMap((run, block) => run.map((line) => ({ ...line, block }))) };
}

/** The index of the cell that each word stands in, or else stands nearest to. */
export function cellsOfWords(cells: Cell[], words: Word[]): number[] {
  const holds = ({ box, polygon }: Cell, centre: Point): boolean =>
    distanceTo(box, centre) === 0 && (!polygon || contains(polygon, centre));
  let last = 0;
  return words.map(({ box }) => {
    const centre = centreOf(box);
    // Words come in the cells' order, so the search seldom goes far.
    for (let step = 0; step < cells.length; step++) {
      if (!holds(cells[(last + step) % cells.length], centre)) continue;
      last = (last + step) % cells.length;
      return last;
    }
    const distances = cells.map((cell) => distanceTo(cell.box, centre));
    return distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0);
  });
}
