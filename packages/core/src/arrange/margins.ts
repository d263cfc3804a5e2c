/** Early printers set marginal notes so close to the text that the search runs them into its lines. */
import { median, quantile } from "../numeric/statistics.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import { enclose, type Rect } from "../regions/boxes.ts";
import { levelLine, type ReadCutting } from "./cutting.ts";
import { heightOf, holdsCentre, middleX, sharedX, widthOf } from "./frame.ts";
import { type Piece, piecesOf, type Sheet } from "./pieces.ts";
import { phrasesOf } from "./tables/phrases.ts";
import { cuttingOf } from "./tables/recut.ts";
import { LevelIndex } from "./visibility.ts";

/** In x-heights: the shortest line of a column, how far up and down its edge is judged, and how straight that is. */
const LONG = 22;
const REACH = 30;
const FLUSH = 0.7;
/** In x-heights: how far a note stands out. On the left, less than `HANGING` may be a hanging indent. */
const OVERHANG = { least: 1.8, most: 17 };
const HANGING = 4.5;
const LEAST_POSTERIOR = 0.6;

/** A line that stands out past the edge of its column. `side` is -1 for the left and 1 for the right. */
interface Overhang {
  piece: Piece;
  side: number;
  edge: number;
  /** The pieces around that lie wholly in the margin. */
  notes: Piece[];
  /** Whether the line above or below ends where this one does. */
  isMatched: boolean;
}

const endOf = ({ left, right }: Rect, side: number): number => (side < 0 ? left : right);

function overhangOf(piece: Piece, side: number, around: Piece[], size: number): Overhang | undefined {
  const column = around.filter((other) => widthOf(other) > LONG * size && sharedX(other, piece) > 0.6 * widthOf(piece));
  if (column.length < 6) return undefined;
  const outward = (box: Rect): number => side * endOf(box, side);
  const usual = quantile(column.map(outward), 0.45);
  const overhang = (outward(piece) - usual) / size;
  if (overhang < OVERHANG.least || overhang > OVERHANG.most) return undefined;
  const flush = column.filter((other) => Math.abs(outward(other) - usual) < FLUSH * size);
  if (flush.length < 0.4 * column.length) return undefined;
  const distance = (other: Piece): number => Math.abs(other.bottom - piece.bottom);
  const edge = median(
    flush
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, 5)
      .map((other) => endOf(other, side)),
  );
  const notes = around.filter(
    (other) => side * (endOf(other, -side) - edge) > -size && side * (endOf(other, side) - edge) < OVERHANG.most * size,
  );
  if (side < 0 && overhang < HANGING && notes.length < 2) return undefined;
  const isMatched = column.some(
    (other) =>
      other !== piece && distance(other) < 3.5 * size && Math.abs(outward(other) - outward(piece)) < FLUSH * size,
  );
  return { piece, side, edge, notes, isMatched };
}

/** Parts a line's ink at the widest blank near the edge, if what lies beyond is in another type. */
function parted(
  { piece, side, edge, notes, isMatched }: Overhang,
  ink: LevelIndex<Rect>,
): { body: Rect[]; note: Rect[] } | undefined {
  const { size, feet } = piece;
  const footAt = (x: number): number => feet[0] + ((feet[1] - feet[0]) * (x - piece.left)) / widthOf(piece);
  const band = (x: number): Rect => ({
    left: piece.left - size / 2,
    right: piece.right + size / 2,
    top: footAt(x) - 1.3 * size,
    bottom: footAt(x) + 0.3 * size,
  });
  const glyphs = ink
    .within(piece.top - size, piece.bottom + size)
    .filter((box) => holdsCentre(band(middleX(box)), box))
    .sort((a, b) => a.left - b.left);
  let [cut, best, end] = [0, 0.05 * size, Number.NEGATIVE_INFINITY];
  for (const [i, glyph] of glyphs.entries()) {
    const miss = Math.abs((side < 0 ? glyph.left : end) - edge);
    const worth = glyph.left - end - 0.25 * miss;
    if (i > 0 && miss < 1.2 * size && worth > best) [cut, best] = [i, worth];
    end = Math.max(end, glyph.right);
  }
  const [note, body] = side < 0 ? [glyphs.slice(0, cut), glyphs.slice(cut)] : [glyphs.slice(cut), glyphs.slice(0, cut)];
  const letters = (boxes: Rect[]): Rect[] => boxes.filter((box) => heightOf(box) > 0.45 * size);
  if (cut === 0 || letters(note).length < 2) return undefined;
  const [small, large] = [note, body].map((boxes) => quantile(letters(boxes).map(heightOf), 0.3));
  const near = letters(side < 0 ? body.slice(0, 14) : body.slice(-14));
  const offset =
    Math.abs(median(letters(note).map((box) => box.bottom)) - median(near.map((box) => box.bottom))) / size;
  const isOther = small < 0.88 * large || offset > 0.25;
  return isOther || (notes.length >= 2 && !isMatched) || (best > 0.5 * size && side > 0 && !isMatched)
    ? { body, note }
    : undefined;
}

/** Reads the text and the note of each such line apart. */
export async function withNotesApart(
  lines: ReadLine[],
  ink: () => LevelIndex<Rect>,
  sheet: Sheet,
  read: ReadCutting,
): Promise<ReadLine[]> {
  const { size, frame } = sheet;
  const pieces = piecesOf(lines, sheet);
  const index = new LevelIndex(pieces, REACH * size);
  const replaced = new Map<ReadLine, ReadLine[]>();
  for (const piece of pieces) {
    const line = lines[piece.line];
    if (
      widthOf(piece) < LONG * size ||
      piece.to - piece.from < line.words.length ||
      line.initial ||
      piece.size > 1.3 * size
    )
      continue;
    const around = index
      .within(piece.top - REACH * size, piece.bottom + REACH * size)
      .filter((other) => sharedX(other, piece) > -OVERHANG.most * size);
    const overhang = overhangOf(piece, -1, around, size) ?? overhangOf(piece, 1, around, size);
    const parts = overhang && parted(overhang, ink());
    if (!parts) continue;

    const ends = levelLine(frame, enclose(parts.body), piece.bottom, line.xHeight, parts.body.length);
    const feet = line.baseline.map(([, y]) => y);
    const [top, bottom] = [Math.min(...feet) - 3 * size, Math.max(...feet) + 2 * size];
    const cut = { left: ends.left - 2, right: ends.right + 2, top, bottom, shift: 0 };
    const body = await read({ line: { ...ends, baseline: line.baseline, search: line.search }, parts: [cut] });
    const noteSize = Math.min(
      size,
      median(overhang.notes.map((note) => note.size)) || quantile(parts.note.map(heightOf), 0.5) / 1.15,
    );
    const phrases =
      phrasesOf(parts.note, noteSize, sheet.rules).sort(
        (a, b) => b.flatMap((p) => p.glyphs).length - a.flatMap((p) => p.glyphs).length,
      )[0] ?? [];
    const notes: ReadLine[] = [];
    for (const phrase of phrases) notes.push(await read(cuttingOf({ ...phrase, room: 0 }, sheet)));
    // A note that does not read is left to the audit.
    const legible = notes.filter((note) => note.words.length > 0 && note.posterior > LEAST_POSTERIOR);
    if (body.words.length > 0 && body.posterior > line.posterior - 0.05) replaced.set(line, [body, ...legible]);
  }
  return replaced.size > 0 ? lines.flatMap((line) => replaced.get(line) ?? line) : lines;
}
