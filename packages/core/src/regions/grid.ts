import { clamp, groupBy } from "../numeric/statistics.ts";

/** Finds the points that lie in a rectangle without looking at the rest. */
export class Grid {
  /** The points of the last `search`. */
  readonly found: Int32Array;
  private readonly columns: number;
  private readonly rows: number;
  private readonly start: Int32Array;
  private readonly items: Int32Array;
  private readonly xs: Float32Array;
  private readonly ys: Float32Array;

  constructor(
    across: ArrayLike<number>,
    down: ArrayLike<number>,
    count: number,
    private readonly cell: number,
  ) {
    // One kind of array, whatever the caller holds, keeps `search` fast.
    const xs = new Float32Array(across);
    const ys = new Float32Array(down);
    this.xs = xs;
    this.ys = ys;
    let width = 0;
    let height = 0;
    for (let i = 0; i < count; i++) {
      width = Math.max(width, xs[i]);
      height = Math.max(height, ys[i]);
    }
    this.columns = Math.floor(width / cell) + 1;
    this.rows = Math.floor(height / cell) + 1;
    const keys = new Int32Array(count);
    for (let i = 0; i < count; i++) keys[i] = this.row(ys[i]) * this.columns + this.column(xs[i]);
    const cells = groupBy(keys, this.columns * this.rows);
    this.start = cells.start;
    this.items = cells.items;
    this.found = new Int32Array(count);
  }

  /** Puts the points within the bounds, edges included, at the start of `found`, and says how many. */
  search(left: number, top: number, right: number, bottom: number): number {
    const { xs, ys, start, items, found, columns } = this;
    const first = this.column(left);
    const last = this.column(right);
    let count = 0;
    for (let row = this.row(top), end = this.row(bottom); row <= end; row++) {
      for (let at = start[row * columns + first], stop = start[row * columns + last + 1]; at < stop; at++) {
        const i = items[at];
        if (xs[i] >= left && xs[i] <= right && ys[i] >= top && ys[i] <= bottom) found[count++] = i;
      }
    }
    return count;
  }

  private column(x: number): number {
    return clamp((x / this.cell) | 0, 0, this.columns - 1);
  }

  private row(y: number): number {
    return clamp((y / this.cell) | 0, 0, this.rows - 1);
  }
}
