import { groupBy } from "../numeric/statistics.ts";

function largest(values: Float32Array, count: number): number {
  let most = 0;
  for (let i = 0; i < count; i++) if (values[i] > most) most = values[i];
  return most;
}

/** The cell that a position falls in, among cells 0 to `last`. */
function cellOf(position: number, last: number): number {
  const cell = position | 0;
  return Math.max(0, Math.min(cell, last));
}

function cellsOf(xs: Float32Array, ys: Float32Array, density: number, columns: number, keys: Int32Array): void {
  for (let i = 0; i < keys.length; i++)
    keys[i] = Math.max(0, (ys[i] * density) | 0) * columns + Math.max(0, (xs[i] * density) | 0);
}

/** Finds the points that lie in a rectangle without looking at the rest. */
export class Grid {
  /** The points of the last `search`. */
  readonly found: Int32Array;
  /** Cells for each pixel. */
  private readonly density: number;
  private readonly columns: number;
  private readonly rows: number;
  private readonly start: Int32Array;
  private readonly items: Int32Array;
  private readonly xs: Float32Array;
  private readonly ys: Float32Array;

  constructor(across: ArrayLike<number>, down: ArrayLike<number>, count: number, cell: number) {
    // One kind of array, whatever the caller holds, keeps `search` fast.
    this.xs = new Float32Array(across);
    this.ys = new Float32Array(down);
    this.density = 1 / cell;
    this.columns = ((largest(this.xs, count) * this.density) | 0) + 1;
    this.rows = ((largest(this.ys, count) * this.density) | 0) + 1;
    const keys = new Int32Array(count);
    cellsOf(this.xs, this.ys, this.density, this.columns, keys);
    const cells = groupBy(keys, this.columns * this.rows);
    this.start = cells.start;
    this.items = cells.items;
    this.found = new Int32Array(count);
  }

  /** Puts the points within the bounds, edges included, at the start of `found`, and says how many. */
  search(left: number, top: number, right: number, bottom: number): number {
    const { xs, ys, start, items, found, columns, density } = this;
    const first = cellOf(left * density, columns - 1);
    const last = cellOf(right * density, columns - 1);
    let count = 0;
    for (
      let row = cellOf(top * density, this.rows - 1), end = cellOf(bottom * density, this.rows - 1);
      row <= end;
      row++
    ) {
      for (let at = start[row * columns + first], stop = start[row * columns + last + 1]; at < stop; at++) {
        const i = items[at];
        found[count] = i;
        count += +(xs[i] >= left) & +(xs[i] <= right) & +(ys[i] >= top) & +(ys[i] <= bottom);
      }
    }
    return count;
  }
}
