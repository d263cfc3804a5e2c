/** Reads a table again from its ink, once it is known to be one. */
import { median } from "../../numeric/statistics.ts";
import type { ReadLine } from "../../recognise/read-line.ts";
import { enclose, type Rect } from "../../regions/boxes.ts";
import { type Cutting, levelLine, type ReadCutting } from "../cutting.ts";
import { heightOf, holdsCentre, middleX, middleY, sharedX, widthOf } from "../frame.ts";
import type { Piece, Sheet } from "../pieces.ts";
import { LevelIndex } from "../visibility.ts";
import type { Zone } from "../zones.ts";
import { type CellReading, settled } from "./look-alikes.ts";
import { type Phrase, phrasesOf } from "./phrases.ts";
import { charactersOf } from "./signs.ts";

/** What is to take the place of some pieces. */
export interface Replacement {
  removed: Piece[];
  added: ReadLine[];
}

/** The posterior that a cell needs: where text was read before, and where none was. */
const LEAST_POSTERIOR = 0.45;
const LEAST_FOR_NEW = 0.55;
/** A lone ring shares its posterior among 0, O and o, and its column settles which it is. */
const LEAST_FOR_RING = 0.3;
/** A first reading this sure stands, if it was cut as its phrase would be. */
const SURE = 0.97;
const OTHER_SIZES = [0.86, 1.16];

/** The x-height of a table's type. Small letters show it best. */
function typeSize(pieces: Piece[], ink: Rect[], usual: number): number {
  const words = pieces.filter(({ shape }) => shape.length >= 4 && shape.letters > 0.6 && shape.capitals < 0.5);
  if (words.length >= 2) return median(words.map((piece) => piece.size));
  const rough = median(pieces.map((piece) => piece.size));
  return median(ink.map(heightOf).filter((height) => height > 0.7 * rough)) / 1.42 || usual;
}

/** The phrase with a little paper around it, short of any rule. */
export function cuttingOf(phrase: Phrase, { frame, rules }: Sheet): Cutting {
  const { baseline, size, glyphs } = phrase;
  const pad = 0.3 * size;
  const box = {
    // A faint sign, or one on a tint, may not be among the glyphs.
    left: phrase.left - (phrase.room > 2 * size && heightOf(phrase) > 0.85 * size ? 0.75 * size : pad),
    right: phrase.right + pad,
    top: Math.min(phrase.top - pad / 2, baseline - 1.7 * size),
    bottom: Math.max(phrase.bottom + pad / 2, baseline + 0.5 * size),
  };
  for (const rule of rules.horizontalAt.within(box.top - 1, box.bottom + 1).filter((rule) => sharedX(rule, box) > 0)) {
    if (middleY(rule) < phrase.top) box.top = Math.min(phrase.top, Math.max(box.top, rule.bottom + 2));
    if (middleY(rule) > phrase.bottom) box.bottom = Math.max(phrase.bottom, Math.min(box.bottom, rule.top - 2));
  }
  for (const rule of rules.verticalAt.within(baseline, baseline)) {
    if (middleX(rule) < phrase.left) box.left = Math.min(phrase.left, Math.max(box.left, rule.right + 2));
    if (middleX(rule) > phrase.right) box.right = Math.max(phrase.right, Math.min(box.right, rule.left - 2));
  }
  const corners = frame.corners(box).map(([x, y]) => ({ left: x, right: x, top: y, bottom: y }));
  return { line: levelLine(frame, phrase, baseline, size, glyphs.length), parts: [{ ...enclose(corners), shift: 0 }] };
}

/** A lone dash or ditto mark gives a network little to go by, and its shape says what it is. */
function signOf({ glyphs, baseline, size, ...box }: Phrase): string | undefined {
  const rise = (baseline - middleY(box)) / size;
  const isFlat =
    glyphs.length === 1 && heightOf(box) < 0.4 * size && widthOf(box) > Math.max(0.45 * size, 2 * heightOf(box));
  if (isFlat && rise > 0.15 && rise < 1)
    return widthOf(box) > 1.5 * size ? "—" : widthOf(box) > 0.85 * size ? "–" : "-";
  const isRaised = baseline - box.bottom > 0.45 * size && heightOf(box) > 0.3 * size;
  return isRaised && glyphs.length <= 2 && widthOf(box) > 0.3 * size && widthOf(box) < 1.2 * size ? '"' : undefined;
}

async function readPhrase(phrase: Phrase, sheet: Sheet, read: ReadCutting): Promise<ReadLine> {
  const cutting = cuttingOf(phrase, sheet);
  let line = await read(cutting);
  // A network may pass over a character in silence, where the ink shows that there is one.
  const count = charactersOf(phrase).length;
  const miss = ({ text }: ReadLine): number => Math.abs(text.replaceAll(" ", "").length - count);
  for (const scale of OTHER_SIZES) {
    if (line.text.replaceAll(" ", "").length >= count || /\p{L}{3}/u.test(line.text)) break;
    const other = await read({ ...cutting, line: { ...cutting.line, xHeight: scale * phrase.size } });
    if (miss(other) < miss(line) && other.posterior > line.posterior - 0.15) line = other;
  }
  const sign = signOf(phrase);
  const agrees = sign === '"' ? /^["“”„]$/ : /^[-–—−]$/;
  if (!sign || (agrees.test(line.text) && line.posterior > 0.9)) return line;
  const [ascent, descent] = [phrase.baseline - phrase.top, phrase.bottom - phrase.baseline];
  const words = [{ text: sign, confidence: 0.9, errors: 0.1, left: line.left, right: line.right, ascent, descent }];
  return { ...line, words, text: sign, posterior: 0.9, xHeight: phrase.size };
}

function fits(piece: Piece, phrase: Phrase, line: ReadLine): boolean {
  const { size } = phrase;
  const isWhole = piece.to - piece.from === line.words.length;
  const sameEnds = Math.max(Math.abs(piece.left - phrase.left), Math.abs(piece.right - phrase.right)) < 0.3 * size;
  const sameType =
    Math.abs(Math.log(piece.size / size)) < 0.12 && Math.abs(piece.bottom - phrase.baseline) < 0.2 * size;
  return (
    isWhole &&
    sameEnds &&
    (piece.shape.length * piece.shape.letters > 12 ||
      (sameType && line.posterior > SURE && piece.shape.length > 2 && piece.shape.length >= phrase.glyphs.length - 1))
  );
}

/** @param ink The page's letters and marks, in the level frame. */
export async function recutTable(
  zone: Zone,
  lines: ReadLine[],
  ink: LevelIndex<Rect>,
  sheet: Sheet,
  read: ReadCutting,
): Promise<Replacement> {
  const pieces = zone.rows.flatMap((row) => row.pieces).filter((piece) => piece.line >= 0);
  const { size: rough } = zone;
  const area = {
    left: zone.left - 1.2 * rough,
    right: zone.right + 1.2 * rough,
    top: zone.top - 0.7 * rough,
    bottom: zone.bottom + 0.45 * rough,
  };
  const glyphs = ink.within(area.top, area.bottom).filter((box) => holdsCentre(area, box));
  const size = typeSize(pieces, glyphs, sheet.size);
  // Ink beside the table belongs to it only as the sign or the point of a cell.
  const phrases = phrasesOf(glyphs, size, sheet.rules)
    .flat()
    .filter((phrase) => sharedX(phrase, zone) > Math.min(0.5 * widthOf(phrase), size));
  const index = new LevelIndex(pieces, 2 * size);
  const under = (phrase: Phrase): Piece[] =>
    index
      .within(phrase.baseline - 0.7 * size, phrase.baseline - 0.3 * size)
      .filter((piece) => sharedX(piece, phrase) > 0);

  const standing = new Set<Piece>();
  const readings: (CellReading & { old: Piece[] })[] = [];
  const kept: CellReading[] = [];
  for (const phrase of phrases) {
    const old = under(phrase);
    if (old.length === 1 && fits(old[0], phrase, lines[old[0].line])) {
      standing.add(old[0]);
      kept.push({ phrase, line: lines[old[0].line] });
      continue;
    }
    const line = await readPhrase(phrase, sheet, read);
    const inColumn = (): boolean => phrases.some((other) => other !== phrase && sharedX(other, phrase) > 0);
    const before = Math.min(1, ...old.map((piece) => lines[piece.line].posterior));
    const isGood =
      old.length > 0
        ? line.posterior > Math.max(LEAST_POSTERIOR, before - 0.25)
        : inColumn() && line.posterior > (/^[0OoОо]$/.test(line.text) ? LEAST_FOR_RING : LEAST_FOR_NEW);
    if (isGood && line.words.length > 0) readings.push({ phrase, line, old });
  }
  // A first reading stays wherever the second missed one of its words, so that nothing is lost or read twice.
  const again = new Map<Piece, Phrase[]>();
  for (const { phrase, old } of readings)
    for (const piece of old) again.set(piece, [...(again.get(piece) ?? []), phrase]);
  for (const piece of pieces) {
    const words = lines[piece.line].words.slice(piece.from, piece.to);
    const shift = piece.right - words[words.length - 1].right;
    const isCovered = (x: number): boolean =>
      !!again.get(piece)?.some(({ left, right }) => x + shift > left - size && x + shift < right + size);
    const missed = words.filter(({ text, confidence, left, right }) => {
      const [start, end] = [/^[^.·…]/.test(text), /[^.·…]$/.test(text)];
      return (
        confidence > 0.5 && /[\p{L}\d]{2}/u.test(text) && ((start && !isCovered(left)) || (end && !isCovered(right)))
      );
    });
    if (!again.has(piece) || missed.length > 0) standing.add(piece);
  }
  for (let changed = true; changed; ) {
    const sharing = readings.filter(({ old }) => old.some((piece) => standing.has(piece))).flatMap(({ old }) => old);
    changed = sharing.some((piece) => !standing.has(piece));
    for (const piece of sharing) standing.add(piece);
  }
  const final = settled([...kept, ...readings]);
  const added = readings
    .filter(({ old }) => !old.some((piece) => standing.has(piece)))
    .map((cell) => final.get(cell) ?? cell.line);
  return { removed: pieces.filter((piece) => !standing.has(piece)), added };
}
