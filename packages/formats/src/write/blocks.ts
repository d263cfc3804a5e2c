/** A page as the writers walk it: blocks with their lines, and tables with their cells. */
import { cellsOfWords, cornersOf, encloseBoxes, plainParagraphs } from "@galley/core/blocks";
import { median } from "@galley/core/numeric";
import type { Block, Cell, Line, Point, Word } from "@galley/core/result";
import type { Page } from "../result.ts";

export type FilledBlock = Block & { lines: Line[] };
export type FilledCell = Cell & { lines: Line[] };

/** A page's blocks in reading order. */
export function blocksOf(page: Page): FilledBlock[] {
  if (page.status === "failed") return [];
  const blocks = page.blocks.map((block): FilledBlock => ({ ...block, lines: [] }));
  const strays = plainParagraphs(page.lines.filter((line) => !blocks[line.block]));
  for (const line of page.lines) blocks[line.block]?.lines.push(line);
  // A line that names no block, as in a result edited by hand, is still written.
  const extra = strays.blocks.map((block, b) => ({ ...block, lines: strays.lines.filter((line) => line.block === b) }));
  return [...blocks, ...extra];
}

export const holdsText = ({ type }: Block): boolean => type !== "picture" && type !== "separator";

/** Some words of a table's row as a line of their own, with the part of the row's baseline that lies under them. */
function partOf(row: Line, words: Word[]): Line {
  const box = encloseBoxes(words.map((word) => word.box));
  const [start, end] = [row.baseline[0], row.baseline[row.baseline.length - 1]];
  const along = Math.abs(end[1] - start[1]) > Math.abs(end[0] - start[0]) ? 1 : 0;
  const across = 1 - along;
  const slope = (end[across] - start[across]) / (end[along] - start[along] || 1);
  const levelAt = (place: number): number => start[across] + slope * (place - start[along]);
  const isForward = end[along] >= start[along];
  const [near, size] = [box[across], box[across + 2]];
  const level = levelAt(box[along] + box[along + 2] / 2);
  // A cell's further lines lie off the row's baseline, and stand on the feet of their own words.
  const footIsFar = isForward === (along === 0);
  const foot = median(words.map((word) => word.box[across] + (footIsFar ? word.box[across + 2] : 0)));
  const rowSize = row.direction.bottom[0] - row.direction.top[0];
  const shift = level < near - 0.6 * rowSize || level > near + size + 0.6 * rowSize ? foot - level : 0;
  const ends = [box[along], box[along] + box[along + 2]].map((place): Point => {
    const height = Math.round(levelAt(place) + shift);
    return along === 0 ? [place, height] : [height, place];
  });
  const text = words.map((word) => word.text).join(" ");
  const sure = words.reduce((sum, word) => sum + word.confidence * word.text.length, 0);
  const confidence = sure / Math.max(1, text.length - words.length + 1);
  const baseline = isForward ? ends : ends.reverse();
  return { ...row, id: undefined, text, confidence, words, box, polygon: cornersOf(box), baseline };
}

/** Whether the second word begins a printed line, by starting no farther along the row than the first. */
function wraps({ baseline }: Line, before: Word, word: Word): boolean {
  const run = [0, 1].map((axis) => baseline[baseline.length - 1][axis] - baseline[0][axis]);
  const along = Math.abs(run[1]) > Math.abs(run[0]) ? 1 : 0;
  const [a, b] = [before.box, word.box];
  const gap = run[along] >= 0 ? b[along] - a[along] - a[along + 2] : a[along] - b[along] - b[along + 2];
  return gap < -0.5 * Math.min(a[along + 2], b[along + 2]);
}

/** A table's cells, each with the printed lines in it. */
export function cellsOf({ cells = [], lines }: FilledBlock): FilledCell[] {
  const filled = cells.map((cell): FilledCell => ({ ...cell, lines: [] }));
  const byRow = new Map<number, FilledCell[]>();
  for (const cell of filled) {
    for (let row = cell.row; row < cell.row + cell.rowSpan; row++)
      if (!byRow.get(row)?.push(cell)) byRow.set(row, [cell]);
  }
  for (const row of cells.length > 0 ? lines : []) {
    // A raised mark may stand in the cell above, so the words keep to the row that most of them are in.
    const places = cellsOfWords(cells, row.words).map((i) => cells[i].row);
    const place = places.sort((a, b) => a - b)[places.length >> 1];
    const own = byRow.get(place) ?? [];
    const owners = cellsOfWords(own, row.words);
    for (let from = 0, to = 1; from < row.words.length; to++) {
      if (to < row.words.length && owners[to] === owners[from] && !wraps(row, row.words[to - 1], row.words[to]))
        continue;
      own[owners[from]].lines.push(partOf(row, row.words.slice(from, to)));
      from = to;
    }
  }
  return filled;
}

/** The page's lines as they are printed: a table's row comes apart where one of its cells has several lines. */
export function printedLines(page: Page): Line[] {
  return blocksOf(page).flatMap((block) =>
    block.lines.flatMap((row) => {
      const isWrapped = block.cells?.length && row.words.some((word, i) => i > 0 && wraps(row, row.words[i - 1], word));
      return isWrapped ? cellsOf({ ...block, lines: [row] }).flatMap((cell) => cell.lines) : [row];
    }),
  );
}

/** A table's text by row and column. A spanning cell's stands in its first place. */
export function gridOf(cells: Cell[]): string[][] {
  const rows = cells.reduce((most, cell) => Math.max(most, cell.row + cell.rowSpan), 0);
  const columns = cells.reduce((most, cell) => Math.max(most, cell.column + cell.columnSpan), 0);
  const grid = Array.from({ length: rows }, () => new Array<string>(columns).fill(""));
  for (const { row, column, text } of cells) grid[row][column] = `${grid[row][column]} ${text}`.trim();
  return grid;
}
