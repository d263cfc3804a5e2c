import { heightAt } from "../lines/baseline.ts";
import type { TextLine } from "../lines/text-line.ts";

/** In x-heights of the page. */
const CELL = 14;
/** Lines that must read as nothing in a cell, with none that reads as text, before it is given up. */
const PATIENCE = 3;
/** The same for a whole page. */
const PAGE_PATIENCE = 50;

/** Remembers where lines keep reading as nothing, so that pictures and noise cost little. */
export class NonTextMap {
  private readonly failures = new Map<number, number>();
  private failuresBeforeText = 0;
  private hasText = false;

  constructor(private readonly xHeight: number) {}

  covers(line: TextLine): boolean {
    if (this.failuresBeforeText >= PAGE_PATIENCE && !this.hasText) return true;
    return this.cellsOf(line).every((cell) => (this.failures.get(cell) ?? 0) >= PATIENCE);
  }

  record(line: TextLine, isText: boolean): void {
    this.hasText ||= isText;
    this.failuresBeforeText++;
    for (const cell of this.cellsOf(line)) {
      this.failures.set(cell, isText ? Number.NEGATIVE_INFINITY : (this.failures.get(cell) ?? 0) + 1);
    }
  }

  private cellsOf({ left, right, baseline }: TextLine): number[] {
    const size = CELL * this.xHeight;
    const cells: number[] = [];
    for (let column = Math.floor(left / size); column * size <= right; column++) {
      cells.push(column * 0x8000 + Math.floor(heightAt(baseline, Math.max(left, column * size)) / size));
    }
    return cells;
  }
}
