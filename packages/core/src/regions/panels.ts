import type { GreyImage } from "../image/grey.ts";
import { quantile } from "../numeric/statistics.ts";
import { enclose, type Rect } from "./boxes.ts";
import type { PageRegions } from "./find-regions.ts";

/** Grey levels by which a dark cell's lightest point must stand out, to be a light letter. */
const LIGHT_MARK = 70;
const FEWEST_MARKED_CELLS = 4;

/** The 4-connected sets of cells that pass a test. */
function* patches(columns: number, count: number, test: (cell: number) => boolean): Generator<number[]> {
  const seen = new Uint8Array(count);
  for (let first = 0; first < count; first++) {
    if (seen[first] || !test(first)) continue;
    const cells = [first];
    seen[first] = 1;
    for (const cell of cells) {
      const column = cell % columns;
      for (const next of [
        column > 0 ? cell - 1 : -1,
        column + 1 < columns ? cell + 1 : -1,
        cell - columns,
        cell + columns,
      ]) {
        if (next < 0 || next >= count || seen[next] || !test(next)) continue;
        seen[next] = 1;
        cells.push(next);
      }
    }
    yield cells;
  }
}

/** Moves each side of a box to the outermost row or column, within `slack`, that is nearly all dark. */
function snap({ data, width, height }: GreyImage, rough: Rect, slack: number, dark: number): Rect | undefined {
  const isDark = (start: number, step: number, count: number): boolean => {
    let light = 0;
    for (let i = 0; i < count; i++) light += Number(data[start + i * step] >= dark);
    return light < 0.15 * count;
  };
  const [left, top] = [rough.left + slack, rough.top + slack / 2].map(Math.floor);
  const isDarkRow = (y: number): boolean => isDark(y * width + left, 1, rough.right - slack - left);
  const isDarkColumn = (x: number): boolean => isDark(top * width + x, width, rough.bottom - slack / 2 - top);
  const edge = (outer: number, inward: number, limit: number, test: (at: number) => boolean): number => {
    for (let at = outer - inward * slack, tried = 0; tried <= 2 * slack; at += inward, tried++) {
      if (at >= 0 && at < limit && test(at)) return at;
    }
    return Number.NaN;
  };
  const box = {
    left: edge(rough.left, 1, width, isDarkColumn),
    top: edge(rough.top, 1, height, isDarkRow),
    right: edge(rough.right, -1, width, isDarkColumn) + 1,
    bottom: edge(rough.bottom, -1, height, isDarkRow) + 1,
  };
  return box.right - box.left > slack && box.bottom - box.top > slack / 2 ? box : undefined;
}

/** Dark rectangles with light marks in them, in the image's pixels: they may hold white text. */
export function darkPanels(image: GreyImage, { paper, scale }: PageRegions): Rect[] {
  const { columns, grey, mean, lightest, cell } = paper;
  const dark = 0.5 * quantile(grey, 0.8);
  const size = Math.round(cell * scale);
  const panels: Rect[] = [];
  for (const cells of patches(columns, mean.length, (i) => mean[i] < dark)) {
    if (cells.filter((i) => lightest[i] - mean[i] > LIGHT_MARK).length < FEWEST_MARKED_CELLS) continue;
    const rough = enclose(
      cells.map((i) => {
        const [left, top] = [(i % columns) * cell * scale, Math.floor(i / columns) * cell * scale].map(Math.round);
        return { left, top, right: Math.min(image.width, left + size), bottom: Math.min(image.height, top + size) };
      }),
    );
    const width = rough.right - rough.left;
    const height = rough.bottom - rough.top;
    // A scanner's black border surrounds the page, and so fills little of its box.
    if (width < 4 * size || cells.length * size * size < 0.5 * width * height) continue;
    const panel = snap(image, rough, size, dark);
    if (panel) panels.push(panel);
  }
  return panels;
}
