/** How a table's lines and its cells belong together. */
import { cellsOfWords } from "@galley/core/blocks";
import type { Cell, Word } from "@galley/core/result";
import type { CorrectedLine } from "./place-lines.ts";
import { type Frame, joined } from "./shapes.ts";

const spans = ({ row, rowSpan }: Cell, wanted: number): boolean => wanted >= row && wanted < row + rowSpan;

/** The row in which most of a line's words stand. */
function rowOf(cells: Cell[], { words }: CorrectedLine): number {
  const homes = cellsOfWords(cells, words).map((i) => cells[i]);
  const votes = homes.map(({ row }) => homes.filter((home) => spans(home, row)).length);
  return homes[votes.indexOf(Math.max(...votes))]?.row;
}

/** The words in each cell. A line is one row, so a mark that strays over a border stays in its row. */
export function wordsInCells(cells: Cell[], lines: CorrectedLine[]): Word[][] {
  const held = new Map(cells.map((cell): [Cell, Word[]] => [cell, []]));
  for (const line of cells.length ? lines : []) {
    const row = rowOf(cells, line);
    const own = cells.filter((cell) => spans(cell, row));
    for (const [i, at] of cellsOfWords(own, line.words).entries()) held.get(own[at])?.push(line.words[i]);
  }
  return [...held.values()];
}

/** Makes each row one line again where a correction, made before the table was found, covers only part of it. */
export function wholeRows(cells: Cell[], lines: CorrectedLine[], frame: Frame): CorrectedLine[] {
  const rows: CorrectedLine[] = [];
  for (const line of lines) {
    const last = rows.at(-1);
    if (last && rowOf(cells, last) === rowOf(cells, line)) rows[rows.length - 1] = joined(last, line, frame);
    else rows.push(line);
  }
  return rows;
}
