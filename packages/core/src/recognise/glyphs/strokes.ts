/** Optional work on a line's strokes. */
import { argMax } from "../../numeric/choose.ts";
import { type Ink, rowTotals } from "./binarise.ts";

/** Rows beside the fullest that hold this share of its ink belong to the same stroke. */
const SAME_STROKE = 0.8;

/** The rows of the header line: the one with most ink, and the rest of its thickness. `bottom` is exclusive. */
export function headerLine(ink: Ink): { top: number; bottom: number } {
  const totals = rowTotals(ink);
  const fullest = argMax(totals);
  let [top, bottom] = [fullest, fullest + 1];
  while (totals[top - 1] > SAME_STROKE * totals[fullest]) top--;
  while (totals[bottom] > SAME_STROKE * totals[fullest]) bottom++;
  return { top, bottom };
}

/** Parts the letters of a script that hangs them from a head stroke, in place. */
export function removeHeaderLine(ink: Ink): void {
  const { top, bottom } = headerLine(ink);
  ink.data.fill(0, top * ink.width, bottom * ink.width);
}

/** Wears strokes down to one pixel, in place (Zhang and Suen, 1984). The outermost pixels are left. */
export function thin({ data, width, height }: Ink): void {
  const ring = [-width, 1 - width, 1, 1 + width, width, width - 1, -1, -1 - width];
  for (let pass = 0, idle = 0; idle < 2; pass++) {
    const worn: number[] = [];
    for (let at = width; at < (height - 1) * width; at++) {
      if (!data[at] || (at + 1) % width < 2) continue;
      const around = ring.map((offset) => data[at + offset]);
      const [north, , east, , south, , west] = around;
      const neighbours = around.reduce((a, b) => a + b);
      const strokes = around.filter((inked, i) => inked && !around[(i + 7) % 8]).length;
      const sheltered = pass % 2 ? north && west && (east || south) : east && south && (north || west);
      if (neighbours >= 2 && neighbours <= 6 && strokes === 1 && !sheltered) worn.push(at);
    }
    for (const at of worn) data[at] = 0;
    idle = worn.length > 0 ? 0 : idle + 1;
  }
}
