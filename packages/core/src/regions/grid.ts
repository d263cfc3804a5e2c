import { clamp, groupBy } from "../numeric/statistics.ts";

/** Finds the points that lie in a rectangle without looking at the rest. */
export class Grid {
  /** The points of the last `search`. */
  readonly found: Int32Array;
  private readonly columns: number;
  private readonly rows: number;
  private readonly start: Int32Array;
  private readonly items: Int32Array;

  constructor(
    private readonly xs: ArrayLike<number>,
    private readonly ys: ArrayLike<number>,
    count: number,
    private readonly cell: number,
  ) {
    let [width, height] = [0, 0];
    for (let i = 0; i < count; i++) {
      width = Math.max(width, xs[i]);
      height = Math.max(height, ys[i]);
    }
    this.columns = Math.floor(width / cell) + 1;
    this.rows = Math.floor(height / cell) + 1;
    const cells = groupBy(count, this.columns * this.rows, (i) => this.row(ys[i]) * this.columns + this.column(xs[i]));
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
