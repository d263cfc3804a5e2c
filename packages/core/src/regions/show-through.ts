import { LEVELS } from "../image/darkness.ts";
import type { Candidate } from "./candidates.ts";

/** In x-heights. */
const CELL = 3;
/** A region must be this dark, relative to the darkest letters around it. */
const LEAST_SHARE = 0.4;

/** Drops regions far fainter than the print beside them. A faint passage with no dark print near it stays. */
export function withoutShowThrough(regions: Candidate[], xHeight: number, width: number, height: number): Candidate[] {
  const cell = CELL * xHeight;
  const columns = Math.ceil(width / cell) + 2;
  const darkest = new Uint8Array(columns * (Math.ceil(height / cell) + 2));
  const cellOf = ({ left, top }: Candidate): number =>
    (1 + Math.floor(top / cell)) * columns + 1 + Math.floor(left / cell);
  for (const region of regions) {
    const size = (region.bottom - region.top) / xHeight;
    if (size > 0.7 && size < 2.5) darkest[cellOf(region)] = Math.max(darkest[cellOf(region)], region.peak);
  }
  return regions.filter((region) => {
    if (region.peak >= LEAST_SHARE * LEVELS) return true;
    let darker = 0;
    for (let row = cellOf(region) - columns, rows = 0; rows < 3; rows++, row += columns) {
      for (let at = row - 1; at <= row + 1; at++) darker += Number(region.peak < LEAST_SHARE * darkest[at]);
    }
    // Stops are lighter than letters where the scan is coarse, so it takes more to drop a small region.
    const isSmall = region.bottom - region.top < 0.5 * xHeight;
    return darker < 2 || (isSmall && region.peak > 2);
  });
}
