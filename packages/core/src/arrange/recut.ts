/** Where the layout shows that the line finder cut the ink wrongly, cuts it again and has it read. */
import type { ReadLine } from "../recognise/read-line.ts";
import { wordRect } from "../recognise/read-line.ts";
import type { Rect } from "../regions/boxes.ts";
import { findCombs } from "./combs.ts";
import { type ReadCutting, without } from "./cutting.ts";
import { allPieces, findRows, findZones } from "./find-zones.ts";
import { holdsCentre } from "./frame.ts";
import { withNotesApart } from "./margins.ts";
import { layoutModel } from "./model.ts";
import type { PageLayout } from "./page-layout.ts";
import { type Piece, type Sheet, sheetOf } from "./pieces.ts";
import { recutTable } from "./tables/recut.ts";
import { LevelIndex } from "./visibility.ts";

async function withCombs(
  given: ReadLine[],
  ink: () => LevelIndex<Rect>,
  sheet: Sheet,
  read: ReadCutting,
): Promise<[ReadLine[], Rect[]]> {
  const [areas, added]: [Rect[], ReadLine[]] = [[], []];
  for (const { area, cutting } of findCombs(ink, sheet)) {
    const line = cutting && (await read(cutting));
    if (line && line.posterior < 0.6) continue;
    areas.push(area);
    if (line) added.push(line);
  }
  if (areas.length === 0) return [given, areas];
  const inComb = (l: number, w: number): boolean =>
    areas.some((area) => holdsCentre(area, sheet.frame.rect(wordRect(given[l], given[l].words[w]))));
  return [[...without(given, inComb), ...added], areas];
}

/** Reads marginal notes, comb boxes and the cells of tables again from their ink. Other lines come back as they were. */
export async function recutLines(given: ReadLine[], layout: PageLayout, read: ReadCutting): Promise<ReadLine[]> {
  const sheet = sheetOf(given, layout);
  let index: LevelIndex<Rect> | undefined;
  const ink = (): LevelIndex<Rect> => {
    index ??= new LevelIndex(
      [...layout.letters, ...layout.marks].map((box) => sheet.frame.rect(box)),
      4 * sheet.size,
    );
    return index;
  };
  const [lines, combs] = await withCombs(await withNotesApart(given, ink, sheet, read), ink, sheet, read);
  const rows = findRows(allPieces(lines, layout, sheet), sheet, layoutModel);
  if (rows.filter((row) => row.cellGaps > 0).length < 2) return lines;

  const removed = new Map<number, Piece[]>();
  const added: ReadLine[] = [];
  for (const zone of findZones(rows, sheet, layoutModel)) {
    if (zone.type !== "table" || combs.some((area) => holdsCentre(zone, area))) continue;
    const replacement = await recutTable(zone, lines, ink(), sheet, read);
    for (const piece of replacement.removed) removed.set(piece.line, [...(removed.get(piece.line) ?? []), piece]);
    added.push(...replacement.added);
  }
  const isGone = (l: number, w: number): boolean =>
    removed.get(l)?.some(({ from, to }) => w >= from && w < to) ?? false;
  return [...without(lines, isGone), ...added];
}
