import { bandOf } from "../lines/text-line.ts";
import { mean, median } from "../numeric/statistics.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import { overlap, type Rect } from "../regions/boxes.ts";
import { Grid } from "../regions/grid.ts";

/** The posterior that a line needs by its count of letters and figures: in type of about the page's size, and in other type. */
const NEEDED = [
  { characters: 8, usual: 0.6, unusual: 0.74 },
  { characters: 4, usual: 0.68, unusual: 0.85 },
  { characters: 2, usual: 0.76, unusual: 0.93 },
  { characters: 1, usual: 0.87, unusual: 0.98 },
];
/** Shorter lines than this need support from their surroundings, since a blot can look like a letter or two. */
const SHORT = 4;
/** In x-heights: the most room that a character takes, letter-spaced. */
const WIDEST_PITCH = 3.2;
/** Lines this much fainter than the page's are show-through or pencil, unless they read very clearly. */
const FAINT = 0.45;
const CLEAR = 0.92;

const characterCount = ({ text }: ReadLine): number => text.replace(/[^\p{L}\d]/gu, "").length;

/** Screens and ornaments read as one letter over and over. Roman numerals repeat too, but not for long. */
export function isPattern(text: string): boolean {
  const letters = text.replace(/[^\p{L}\d]/gu, "");
  const rest = letters.replace(/([^\dIXCMixc])\1{2,}/gu, "");
  return rest.length < 0.5 * letters.length || (/(\D)\1{5}/.test(letters) && new Set(letters).size <= 4);
}

/** Whether a line reads as text on its own evidence. */
export function isText(line: ReadLine, usualXHeight: number): boolean {
  const characters = characterCount(line);
  const size = line.foundXHeight / usualXHeight;
  const needed = NEEDED.find((row) => characters >= row.characters);
  if (!needed || (characters < SHORT && size < 0.55)) return false;
  if (isPattern(line.text)) return false;
  // The network passes over what is no text, so a few clear characters from much ink are an accident.
  const width = (line.right - line.left) / line.foundXHeight;
  if (width > WIDEST_PITCH * (line.text.length + 0.7) && line.glyphs > line.text.length) return false;
  if (characters === 1 && width > 2.2 * line.text.length + 0.5) return false;
  return line.posterior > (size > 0.6 && size < (characters < 8 ? 1.6 : 9) ? needed.usual : needed.unusual);
}

const foundBand = (line: ReadLine, x?: number): Rect => bandOf({ ...line, xHeight: line.foundXHeight }, x);

/** Keeps the lines that are text, as the recognition stage of Neumann and Matas does. They come longest first. */
export function verify(lines: ReadLine[], xHeight: number): ReadLine[] {
  const passed = new Set(lines.filter((line) => isText(line, xHeight)));
  const rows = lines.filter((line) => line.glyphs >= 2 * SHORT);
  // Where most rows of letters read as nothing, or many do and the rest as nonsense, those that pass are accidents.
  const confidence = mean([...passed].flatMap((line) => line.words.map((word) => word.confidence)));
  const least =
    rows.filter((line) => passed.has(line)).length < (confidence < 0.35 ? 0.65 : 0.25) * rows.length ? CLEAR : 0;
  const long = [...passed].filter((line) => characterCount(line) >= 2 * SHORT);
  const faint = FAINT * (median(long.map((line) => line.contrast)) || 0);
  const bands = lines.map((line) => foundBand(line));
  const middles = bands.map((band) => (band.left + band.right) / 2);
  const grid = new Grid(
    middles,
    bands.map((band) => band.bottom),
    lines.length,
    6 * xHeight,
  );
  const around = (i: number, across: number, down: number): number[] => {
    const count = grid.search(
      bands[i].left - across,
      bands[i].top - down,
      bands[i].right + across,
      bands[i].bottom + down,
    );
    return [...grid.found.subarray(0, count)].filter((other) => other !== i);
  };

  const covered = new Set<number>();
  for (const [i, line] of lines.entries()) {
    if (!passed.has(line) || covered.has(i)) continue;
    const { left, right, foundXHeight: size } = line;
    // The same ink read twice: accents, raised figures or the halves of broken letters, as a line of their own.
    for (const other of around(i, 0, 2 * size)) {
      const band = foundBand(line, middles[other]);
      const inner = bands[other];
      const isInside = overlap(left, right, inner.left, inner.right) > 0.7 * (inner.right - inner.left);
      const shared = overlap(band.top - 0.55 * size, band.bottom + 0.2 * size, inner.top, inner.bottom);
      const isOwnLine = characterCount(lines[other]) >= 2 * SHORT && inner.bottom - inner.top < 0.5 * size;
      if (other > i && isInside && shared > 0.6 * (inner.bottom - inner.top) && !isOwnLine) covered.add(other);
    }
  }

  return lines.filter((line, i) => {
    if (!passed.has(line) || covered.has(i)) return false;
    if (line.posterior < least) return false;
    if (line.contrast < faint && (line.posterior < CLEAR || characterCount(line) < 2)) return false;
    if (characterCount(line) >= SHORT) return true;
    // In a picture or along a torn edge, lines that read as nothing lie all around.
    const reach = 5 * Math.max(xHeight, line.foundXHeight);
    const neighbours = around(i, reach, reach).filter((other) => lines[other].foundXHeight > 0.4 * xHeight);
    const failed = neighbours.filter((other) => !passed.has(lines[other])).length;
    if (failed >= 2 && failed > neighbours.length - failed) return false;
    return long.length > 0 || lines.length <= 6 || passed.size > lines.length / 2;
  });
}
