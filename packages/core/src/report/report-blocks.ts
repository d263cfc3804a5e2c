import type { ArrangedBlock, ArrangedCell } from "../arrange/arrange.ts";
import type { Turn } from "../lines/text-line.ts";
import type { Language } from "../recognise/language/language.ts";
import type { Block, Cell, Line, Point } from "../result.ts";
import type { Geometry } from "./geometry.ts";
import { reportLine } from "./report-line.ts";

/** A cell's outline is stored when a corner lies more than this many pixels inside its box. */
const ASKEW = 2;
/** The characters that it takes to tell a language. */
const TELLING = 25;

function reportCell({ outline, text, id, ...place }: ArrangedCell, geometry: Geometry, turn: Turn): Cell {
  const polygon = outline.map(([x, y]) => geometry.point(x, y, turn));
  const box = geometry.box(polygon);
  const inset = (point: Point, axis: number): number =>
    Math.min(point[axis] - box[axis], box[axis] + box[axis + 2] - point[axis]);
  const isAskew = polygon.some((point) => Math.max(inset(point, 0), inset(point, 1)) > ASKEW);
  return { ...place, box, ...(isAskew && { polygon }), text, ...(id && { id }) };
}

/** A hyphen is a true one when it joins two words that make none together, as in looking-glass. Other languages than English make too many compounds. */
function isHardHyphen(line: Line, next: Line, { dictionary }: Language): boolean {
  const spelt = (word: string): boolean => dictionary.has(word);
  const first = /(?:^|[^\p{L}-])(\p{L}{3,})-$/u.exec(line.text)?.[1];
  const second = first && /^\p{Ll}{4,}/u.exec(next.text)?.[0];
  return !!second && spelt(first) && spelt(second) && !spelt(first + second);
}

/** A short line says little of its language, so it takes the commonest of its block's longer lines in its script. */
function shareLanguage(lines: Line[]): void {
  const votes = new Map<string | undefined, Map<string, number>>();
  for (const { script, language, text } of lines) {
    if (!language || text.length < TELLING) continue;
    const counts = votes.get(script) ?? new Map<string, number>();
    votes.set(script, counts.set(language, (counts.get(language) ?? 0) + 1));
  }
  for (const line of lines) {
    const counts = line.text.length < TELLING && votes.get(line.script);
    if (counts) line.language = [...counts].sort((a, b) => b[1] - a[1])[0][0];
  }
}

/** The blocks and lines of the result. */
export function reportBlocks(
  arranged: ArrangedBlock[],
  geometry: Geometry,
  language?: Language,
): { blocks: Block[]; lines: Line[] } {
  const lines: Line[] = [];
  const blocks = arranged.map(({ type, outline, rows, cells, id, supplied, lineIds }, index): Block => {
    const own = rows.map((row) => reportLine(row, index, geometry));
    for (const [i, lineId] of lineIds?.entries() ?? []) if (lineId) own[i].id = lineId;
    shareLanguage(own);
    for (const [i, next] of own.slice(1).entries())
      if (language?.tag === "en" && isHardHyphen(own[i], next, language)) own[i].hardHyphen = true;
    lines.push(...own);
    const turn = supplied ? 0 : (rows[0]?.[0].turn ?? 0);
    const polygon = outline.map(([x, y]) => geometry.point(x, y, turn));
    const corners = supplied
      ? []
      : own.flatMap(({ box: [x, y, width, height] }): Point[] => [
          [x, y],
          [x + width, y + height],
        ]);
    const table = cells && { cells: cells.map((cell) => reportCell(cell, geometry, turn)) };
    return {
      type,
      box: geometry.box([...polygon, ...corners]),
      polygon,
      ...table,
      ...(id && { id }),
      ...(supplied && { supplied }),
    };
  });
  return { blocks, lines };
}
