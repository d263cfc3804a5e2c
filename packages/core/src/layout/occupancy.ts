import type { PageRegions } from "../regions/find-regions.ts";

/** In x-heights. */
const SLIVER = 0.36;

/** Where a page's letters are, on a coarse grid. */
export class Occupancy {
  readonly rowHeight: number;
  readonly rows: number;
  /** 1 for each letter that is on the grid. */
  readonly counted: Uint8Array;
  private readonly cellWidth: number;
  private readonly columns: number;
  private readonly cells: Uint8Array;

  constructor({ letters, xHeight, width, height }: PageRegions) {
    const { left, top, right, bottom } = letters;
    this.cellWidth = Math.max(1, Math.round(xHeight / 8));
    this.rowHeight = Math.max(2, Math.round(xHeight * 0.7));
    this.columns = Math.ceil(width / this.cellWidth) + 1;
    this.rows = Math.ceil(height / this.rowHeight) + 1;
    this.cells = new Uint8Array(this.columns * this.rows);
    const mark = (i: number): void => {
      // A headline's spaces are as wide as a gutter between columns of body type.
      const size = bottom[i] - top[i];
      const pad = size > 2.8 * xHeight && right[i] - left[i] > 0.4 * size ? 0.25 * size : 0;
      const first = this.column(left[i] - pad);
      const last = this.column(right[i] - 1 + pad);
      for (let row = this.row(top[i]), end = this.row(bottom[i] - 1); row <= end; row++) {
        for (let at = row * this.columns + first, stop = at + last - first; at <= stop; at++) this.cells[at] = 1;
      }
      this.counted[i] = 1;
    };
    this.counted = new Uint8Array(letters.count);
    const slivers: number[] = [];
    for (let i = 0; i < letters.count; i++) {
      if (right[i] - left[i] < SLIVER * xHeight) slivers.push(i);
      else mark(i);
    }
    // A sliver with no letter beside it may be a bit of a broken rule, which lies inside a gutter.
    const reach = SLIVER * xHeight;
    for (const i of slivers) {
      const row = this.row(letters.y[i]);
      if (Math.min(this.clearance(row, left[i] - 1, -1, reach), this.clearance(row, right[i], 1, reach)) < reach)
        mark(i);
    }
  }

  row(y: number): number {
    return Math.max(0, Math.min(this.rows - 1, (y / this.rowHeight) | 0));
  }

  /** The distance from x to the first letter in a row, looking left (-1) or right (1), up to `limit`. */
  clearance(row: number, x: number, direction: number, limit: number): number {
    const { cells, cellWidth, columns } = this;
    for (
      let column = this.column(x), distance = 0;
      distance < limit && column >= 0 && column < columns;
      column += direction
    ) {
      if (cells[row * columns + column]) return distance;
      distance += cellWidth;
    }
    return limit;
  }

  private column(x: number): number {
    return Math.max(0, Math.min(this.columns - 1, (x / this.cellWidth) | 0));
  }
}
