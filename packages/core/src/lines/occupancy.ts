import { repeat } from "../numeric/repeat.ts";
import { overlap, type Rect, type Regions } from "../regions/boxes.ts";
import type { PageRegions } from "../regions/find-regions.ts";

/** In x-heights. */
const SLIVER = 0.45;
const RULE_BREAK = 40;

function isOnRule(
  { left, top, right, bottom }: Regions,
  i: number,
  rules: Rect[],
  skew: number,
  xHeight: number,
): boolean {
  for (let at = 0; at < rules.length; at++) {
    const rule = rules[at];
    const away = rule.left + rule.right - left[i] - right[i] - skew * (2 * top[i] - rule.top - rule.bottom);
    if (Math.abs(away) < 1.1 * xHeight && overlap(rule.top, rule.bottom, top[i], bottom[i]) > -RULE_BREAK * xHeight)
      return true;
  }
  return false;
}

/** Where a page's letters and horizontal rules are, on a coarse grid. */
export class Occupancy {
  readonly rowHeight: number;
  readonly rows: number;
  /** 1 for each letter that is on the grid. */
  readonly counted: Uint8Array;
  private readonly cellWidth: number;
  private readonly columns: number;
  private readonly cells: Uint8Array;

  constructor({ letters, rules, xHeight, width, height }: PageRegions, skew: number) {
    this.cellWidth = Math.max(1, Math.round(xHeight / 8));
    this.rowHeight = Math.max(2, Math.round(xHeight * 0.7));
    this.columns = Math.ceil(width / this.cellWidth) + 1;
    this.rows = Math.ceil(height / this.rowHeight) + 1;
    this.cells = new Uint8Array(this.columns * this.rows);
    this.counted = new Uint8Array(letters.count);
    repeat(letters.count, (i) => {
      // The bits of a broken rule lie inside a gutter, and must not close it.
      const isSliver = letters.right[i] - letters.left[i] < SLIVER * xHeight;
      if (!(isSliver && isOnRule(letters, i, rules.vertical, skew, xHeight))) this.mark(letters, i, xHeight);
    });
    for (const rule of rules.horizontal) {
      const row = this.row(rule.bottom) * this.columns;
      this.cells.fill(1, row + this.column(rule.left), row + this.column(rule.right));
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

  private mark({ left, top, right, bottom }: Regions, i: number, xHeight: number): void {
    const { cells, columns } = this;
    // A headline's spaces are as wide as a gutter between columns of body type.
    const size = bottom[i] - top[i];
    const pad = 0.25 * size * (+(size > 2.8 * xHeight) & +(right[i] - left[i] > 0.4 * size));
    const first = this.column(left[i] - pad);
    const last = this.column(right[i] - 1 + pad);
    for (let row = this.row(top[i]) * columns, end = this.row(bottom[i] - 1) * columns; row <= end; row += columns) {
      for (let at = row + first; at <= row + last; at++) cells[at] = 1;
    }
    this.counted[i] = 1;
  }

  private column(x: number): number {
    return Math.max(0, Math.min(this.columns - 1, (x / this.cellWidth) | 0));
  }
}
