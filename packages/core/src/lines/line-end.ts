import { quantileOfStart } from "../numeric/statistics.ts";
import type { Regions } from "../regions/boxes.ts";
import { Grid } from "../regions/grid.ts";
import { usualHeight } from "./baseline.ts";
import type { Divided } from "./graph.ts";

/** In letter heights: the widest space in a line. */
const WIDEST_SPACE = 3.2;
/** The letters at a line's end that say where it is heading. */
const END = 7;

const middles = new Float64Array(END);

/** One end of a run of letters. */
export interface LineEnd {
  /** 1 for the right end, -1 for the left. */
  direction: number;
  /** The x of its last letter, and the x from which it looks onward. */
  from: number;
  frontier: number;
  /** The middle of its letters, carried along the slope to the frontier, and their usual height. */
  middle: number;
  size: number;
}

export function endOf(
  letters: Regions,
  members: number[],
  direction: number,
  slope: number,
  frontier: number,
): LineEnd {
  const { x, y } = letters;
  const count = Math.min(END, members.length);
  const first = direction > 0 ? members.length - count : 0;
  for (let i = 0; i < count; i++) middles[i] = y[members[first + i]] + slope * (frontier - x[members[first + i]]);
  return {
    direction,
    from: x[members[direction > 0 ? members.length - 1 : 0]],
    frontier,
    middle: quantileOfStart(middles, count, 0.5),
    size: usualHeight(letters, members, first, first + count),
  };
}

/** Finds the regions that lie next along a line. */
export class Onward {
  private readonly byLeft: Grid;
  private readonly byRight: Grid;

  constructor(
    readonly regions: Regions,
    xHeight: number,
    private readonly divided: Divided,
  ) {
    this.byLeft = new Grid(regions.left, regions.y, regions.count, 3 * xHeight);
    this.byRight = new Grid(regions.right, regions.y, regions.count, 3 * xHeight);
  }

  /** The side of a region that faces along the line. */
  outer(i: number, direction: number): number {
    return direction > 0 ? this.regions.right[i] : this.regions.left[i];
  }

  /** The blank between an end and a region; endless for -1. */
  gap(i: number, { direction, frontier }: LineEnd): number {
    return i < 0 ? Number.POSITIVE_INFINITY : direction * (this.outer(i, -direction) - frontier);
  }

  /** Of the regions in the line's way that reach past its frontier and pass a test, the one that starts nearest, or -1. */
  nearest(end: LineEnd, test?: (i: number) => boolean): number {
    const { direction, frontier, middle, size } = end;
    const grid = direction > 0 ? this.byLeft : this.byRight;
    const behind = frontier - direction * 6 * size;
    const ahead = frontier + direction * WIDEST_SPACE * size;
    let best = -1;
    for (
      let at = grid.search(Math.min(behind, ahead), middle - 2 * size, Math.max(behind, ahead), middle + 2 * size) - 1;
      at >= 0;
      at--
    ) {
      const i = grid.found[at];
      if (direction * (this.outer(i, direction) - frontier) <= 0 || !this.isInWay(i, end)) continue;
      if (this.gap(i, end) < this.gap(best, end) && (!test || test(i))) best = i;
    }
    return best;
  }

  private isInWay(i: number, { from, middle, size }: LineEnd): boolean {
    const { left, top, right, bottom, x, y } = this.regions;
    const width = right[i] - left[i];
    const height = bottom[i] - top[i];
    const inBand =
      height < 0.8 * size
        ? y[i] > middle - 1.1 * size && y[i] < middle + 0.8 * size
        : top[i] < middle && bottom[i] > middle;
    if (!inBand || width * height < Math.max(2, 0.02 * size * size) || height > 5 * size || width > 14 * size)
      return false;
    return (
      !(height > 2.2 * size && width < 0.4 * size) && !this.divided(Math.min(from, x[i]), Math.max(from, x[i]), middle)
    );
  }
}
