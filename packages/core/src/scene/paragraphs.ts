import { median } from "../numeric/statistics.ts";

export interface Placed {
  left: number;
  right: number;
  /** The middle of its small letters, with the photograph's skew taken out. */
  level: number;
  xHeight: number;
  text: string;
}

/** In x-heights. Pieces of a row that lie closer than this are one line. */
const WIDEST_TAB = 40;

/** Sorts an area's lines, given by level, into rows from left to right. */
function rowsOf<T extends Placed>(area: T[]): T[][] {
  const rows: T[][] = [];
  for (const line of area) {
    const row = rows[rows.length - 1];
    const isBeside = (other: T): boolean =>
      other.right <= line.left + line.xHeight || line.right <= other.left + line.xHeight;
    if (row && line.level - row[0].level < 0.55 * (line.xHeight + row[0].xHeight) && row.every(isBeside))
      row.push(line);
    else rows.push([line]);
  }
  return rows.map((row) => row.sort((a, b) => a.left - b.left));
}

function joinPieces<T extends Placed>(row: T[]): T[][] {
  const lines = [[row[0]]];
  for (let i = 1; i < row.length; i++) {
    const [before, piece] = [row[i - 1], row[i]];
    const size = Math.min(before.xHeight, piece.xHeight);
    const isNear = piece.left - before.right < WIDEST_TAB * size && Math.abs(piece.level - before.level) < 0.7 * size;
    if (isNear && Math.max(before.xHeight, piece.xHeight) < 1.7 * size) lines[lines.length - 1].push(piece);
    else lines.push([piece]);
  }
  return lines;
}

/** An area's paragraphs, each a list of lines, each a list of pieces. Extra leading, an indent or other type begins one. */
export function paragraphsOf<T extends Placed>(area: T[]): T[][][] {
  const rows = rowsOf(area);
  const pitch = median(rows.slice(1).map((row, i) => row[0].level - rows[i][0].level));
  const paragraphs: T[][][] = [];
  rows.forEach((row, i) => {
    const [line, above, below] = [row[0], rows[i - 1]?.[0], rows[i + 1]?.[0]];
    const size = line.xHeight;
    const begins =
      !above ||
      line.level - above.level > Math.min(Math.max(1.35 * pitch, 3 * size), 7 * size) ||
      Math.abs(Math.log(size / above.xHeight)) > (line.level - above.level > 1.12 * pitch ? 0.22 : 0.42) ||
      (line.left - above.left > 1.2 * size &&
        /[.!?:"»—]$/.test(rows[i - 1][rows[i - 1].length - 1].text) &&
        (!below || line.left - below.left > -size));
    if (begins) paragraphs.push([]);
    paragraphs[paragraphs.length - 1].push(...joinPieces(row));
  });
  return paragraphs;
}
