/** Puts words into the blocks of a supplied layout, which keep their ids, types, outlines and order. */
import { boxAround, distanceTo } from "../../blocks.ts";
import { mean } from "../../numeric/statistics.ts";
import type { ReadLine } from "../../recognise/read-line.ts";
import type { SuppliedBlock, SuppliedCell } from "../../zoning.ts";
import { type ArrangedBlock, arrangeAll, linesOf, tableOf } from "../arrange.ts";
import type { PageLayout } from "../page-layout.ts";
import { piecesOf, sheetOf } from "../pieces.ts";
import { rowOf } from "../rows.ts";
import { zoneOf } from "../zones.ts";
import { goodLines } from "./lines.ts";
import { groupedBy, Outlines, type PlacedWord, placedWords } from "./outlines.ts";

type Content = Pick<ArrangedBlock, "rows" | "cells" | "lineIds">;

/** The rows that Galley's own arranging makes of some words. */
function foundRows(words: PlacedWord[], lines: ReadLine[], layout: PageLayout): ReadLine[][] {
  return words.length > 0 ? arrangeAll(linesOf(words, lines), layout).flatMap((block) => block.rows) : [];
}

function inLines(block: SuppliedBlock, words: PlacedWord[], lines: ReadLine[], layout: PageLayout): Content {
  const good = [...goodLines(block, words, lines, 4 * layout.xHeight)].filter(([, own]) => own.length > 0);
  const taken = new Set(good.flatMap(([, own]) => own));
  const start = ({ line, word }: PlacedWord): number => lines[line].words[word].left;
  const rows = good.map(([{ id }, own]) => ({
    id,
    row: linesOf(
      own.sort((a, b) => start(a) - start(b)),
      lines,
    ),
  }));
  const level = (row: ReadLine[]): number => mean(row.map(({ baseline: [[x, y]] }) => y - layout.skew * x));
  // Words that the file's lines miss join the line beside them, or else stand between the lines above and below.
  for (const row of foundRows(
    words.filter((word) => !taken.has(word)),
    lines,
    layout,
  )) {
    const beside =
      good.length > 0 &&
      rows.find(
        (other) => other.row[0].turn === row[0].turn && Math.abs(level(other.row) - level(row)) < 0.6 * row[0].xHeight,
      );
    const below = good.length > 0 ? rows.findIndex((other) => level(other.row) > level(row)) : -1;
    if (beside)
      beside.row = linesOf(
        placedWords([...beside.row, ...row], layout).sort((a, b) => a.centre[0] - b.centre[0]),
        [...beside.row, ...row],
      );
    else rows.splice(below < 0 ? rows.length : below, 0, { id: undefined, row });
  }
  return { rows: rows.map(({ row }) => row), lineIds: rows.map(({ id }) => id) };
}

function inCells(cells: SuppliedCell[], words: PlacedWord[], lines: ReadLine[], layout: PageLayout): Content {
  const outlines = new Outlines(cells, 8 * layout.xHeight);
  const nearest = ({ centre }: PlacedWord): SuppliedCell =>
    outlines.smallestAround(centre, layout.xHeight) ??
    cells.reduce((a, b) =>
      distanceTo(boxAround(b.outline), centre) < distanceTo(boxAround(a.outline), centre) ? b : a,
    );
  const byCell = groupedBy(words, nearest);
  const parts = cells.map((cell) => foundRows(byCell.get(cell) ?? [], lines, layout).flat());
  const rows = [...groupedBy([...cells.keys()], (i) => cells[i].row).values()].map((row) =>
    row.flatMap((i) => parts[i]),
  );
  return {
    rows: rows.filter((row) => row.length > 0),
    cells: cells.map((cell, i) => ({ ...cell, text: parts[i].map((part) => part.text).join(" ") })),
  };
}

/** A table that the file only outlines gets a grid of Galley's own. */
function inGrid(words: PlacedWord[], lines: ReadLine[], layout: PageLayout): Content {
  const own = linesOf(words, lines);
  const sheet = sheetOf(own, layout);
  const { rows, cells } = tableOf(zoneOf(piecesOf(own, sheet).map((piece) => rowOf([piece], 0))), own, sheet);
  return { rows, cells };
}

/** Words that lie in no block are left out. */
export function arrangeInto(supplied: SuppliedBlock[], lines: ReadLine[], layout: PageLayout): ArrangedBlock[] {
  const outlines = new Outlines(
    supplied.filter(({ type }) => type !== "separator"),
    16 * layout.xHeight,
  );
  const byBlock = groupedBy(placedWords(lines, layout), (word) => outlines.smallestAround(word.centre, layout.xHeight));
  const bare = { ...layout, letters: [], marks: [], pictures: [], rules: { horizontal: [], vertical: [] } };
  return supplied.map((block): ArrangedBlock => {
    const { type, id, outline, cells } = block;
    const words = byBlock.get(block) ?? [];
    const isGrid = type === "table" && words.length > 0 && words.every((word) => lines[word.line].turn === 0);
    const content = cells?.length
      ? inCells(cells, words, lines, bare)
      : isGrid
        ? inGrid(words, lines, { ...bare, rules: layout.rules })
        : inLines(block, words, lines, bare);
    return { type, id, supplied: block.supplied, outline, ...content };
  });
}
