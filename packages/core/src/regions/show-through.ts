import { LEVELS } from "../image/darkness.ts";
import type { StableRegion } from "./candidates.ts";

/** In x-heights. */
const CELL = 3;
/** A region must be this dark, relative to the darkest letters around it. */
const LEAST_SHARE = 0.4;

const isFaint = (region: StableRegion): boolean => region.peak < LEAST_SHARE * LEVELS;

/** The level of the darkest letter in each cell of a page. */
class Darkest {
  private readonly columns: number;
  private readonly peaks: Uint8Array;

  constructor(
    private readonly xHeight: number,
    width: number,
    height: number,
  ) {
    this.columns = Math.ceil(width / (CELL * xHeight)) + 2;
    this.peaks = new Uint8Array(this.columns * (Math.ceil(height / (CELL * xHeight)) + 2));
  }

  add(region: StableRegion): void {
    const size = (region.bottom - region.top) / this.xHeight;
    if (size <= 0.7 || size >= 2.5) return;
    const cell = this.cellOf(region);
    if (region.peak > this.peaks[cell]) this.peaks[cell] = region.peak;
  }

  outshines(region: StableRegion): boolean {
    const { columns, peaks } = this;
    // Stops are lighter than letters where the scan is coarse, so it takes more to drop a small region.
    if (region.bottom - region.top < 0.5 * this.xHeight && region.peak > 2) return false;
    let darker = 0;
    for (let row = this.cellOf(region) - columns, rows = 0; rows < 3; rows++, row += columns) {
      for (let at = row - 1; at <= row + 1; at++) if (region.peak < LEAST_SHARE * peaks[at]) darker++;
    }
    return darker >= 2;
  }

  private cellOf({ left, top }: StableRegion): number {
    const cell = CELL * this.xHeight;
    return (1 + ((top / cell) | 0)) * this.columns + 1 + ((left / cell) | 0);
  }
}

/** Drops regions far fainter than the print beside them. A faint passage with no dark print near it stays. */
export function withoutShowThrough(
  regions: StableRegion[],
  xHeight: number,
  width: number,
  height: number,
): StableRegion[] {
  if (!regions.some(isFaint)) return regions;
  const darkest = new Darkest(xHeight, width, height);
  for (let i = 0; i < regions.length; i++) darkest.add(regions[i]);
  return regions.filter((region) => !isFaint(region) || !darkest.outshines(region));
}
