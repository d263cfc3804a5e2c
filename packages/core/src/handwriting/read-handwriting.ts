/** Finds and reads a page's handwriting. */
import type { GreyImage } from "../image/grey.ts";
import { BASELINE_MAP } from "../models/folder.ts";
import type { Models } from "../models/load.ts";
import { median, sum } from "../numeric/statistics.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import type { Writing } from "../settings.ts";
import { type Mapper, openMapper } from "./baseline-map.ts";
import { findMappedLines, type MappedLine } from "./find-lines.ts";
import { firmWords, type Handwriting, REACH, surelyRead, wordsOn, worthOf } from "./merge.ts";
import { type HandOptions, readHandLines, turnsOf } from "./read-lines.ts";

/** The share of a line that the print recogniser must have read surely to overrule the map. */
const PLAINLY_PRINT = 0.6;
/** The mean confidence under which a page's handwriting is beyond the recogniser, and is reported as unread. */
const LEGIBLE = 0.25;
/** Characters: enough to judge that by. */
const ENOUGH_TO_JUDGE = 60;

/** The natural logarithm of the ratio within which two sizes are of one hand. */
const SAME_SIZE = 0.35;
/** A line that the map is this sure of, and of this many x-heights, is writing however it reads. */
const CERTAIN = { strength: 0.8, length: 8 };

const mappers = new WeakMap<Models, Promise<Mapper>>();

const maps = new WeakMap<GreyImage, MappedLine[]>();

/** An image is mapped once, for its orientation and for its lines. */
export async function mapLines(image: GreyImage, models: Models): Promise<MappedLine[]> {
  const mapper = mappers.get(models) ?? openMapper(models.part(BASELINE_MAP));
  mappers.set(models, mapper);
  const lines = maps.get(image) ?? (await findMappedLines(image, await mapper));
  maps.set(image, lines);
  return lines;
}

const lengthOf = ({ left, right, xHeight }: MappedLine): number => (right - left) / xHeight;

/** The lines, and the parts of lines, that are worth reading as handwriting. */
function candidates(mapped: MappedLine[], printed: ReadLine[]): MappedLine[] {
  const written = mapped.filter(({ print }) => print < 0.5);
  const size =
    sum(written.map(lengthOf)) > sum(mapped.map(lengthOf)) / 3 ? median(written.map(({ xHeight }) => xHeight)) : 0;
  // The map can take a neat hand for print. It then has the size of the writing around it, and does not read as print.
  const mayBeWritten = (line: MappedLine): boolean =>
    line.print < 0.5 ||
    (Math.abs(Math.log(line.xHeight / size)) < SAME_SIZE &&
      surelyRead(line, wordsOn(line, printed, REACH.own)) < PLAINLY_PRINT);
  return mapped.flatMap((line) =>
    (line.parts && !line.parts.every(mayBeWritten) ? line.parts : [line]).filter(
      (part) => part.parts || mayBeWritten(part),
    ),
  );
}

/** Whether a reading is of writing, as against a flourish, a stain or a part of a picture. */
function isWriting(line: MappedLine, { text, posterior }: ReadLine): boolean {
  const letters = text.replace(/[^\p{L}\d]/gu, "").length;
  const isDense = text.length > 0.22 * lengthOf(line);
  return letters > 0 && isDense && line.strength * posterior > (letters >= 5 ? 0.25 : letters >= 3 ? 0.4 : 0.6);
}

export async function readHandwriting(
  image: GreyImage,
  printed: ReadLine[],
  models: Models,
  options: HandOptions & { writing?: Writing },
): Promise<Handwriting> {
  const mapped = await mapLines(image, models);
  const wanted = options.writing === "hand" ? mapped : candidates(mapped, printed);
  const found: Handwriting = { lines: [], illegible: [], misread: new Set() };
  if (wanted.length === 0) return found;
  const { lines, language } = await readHandLines(wanted, turnsOf(image), models, options);
  const firm = firmWords(printed);
  for (const [i, line] of lines.entries()) {
    const rivals = wordsOn(line, printed, REACH.own);
    const hasClaim = wanted[i].print >= 0.5 ? rivals.length > 0 : surelyRead(line, rivals) > PLAINLY_PRINT;
    if (hasClaim && worthOf(rivals) >= worthOf(line.words)) continue;
    const isCertain =
      wanted[i].strength > CERTAIN.strength && wanted[i].print < 0.5 && lengthOf(wanted[i]) > CERTAIN.length;
    if (isWriting(wanted[i], line)) found.lines.push(line);
    else if (isCertain) found.illegible.push(line);
    else continue;
    const loops = wordsOn(line, printed, REACH.loops).filter(({ confidence }) => confidence < 0.5);
    // A note or a stamp that crosses print does not take its words away.
    for (const word of [...rivals, ...loops]) if (hasClaim || !firm.has(word)) found.misread.add(word);
  }
  const words = found.lines.flatMap((line) => line.words);
  const characters = sum(words.map(({ text }) => text.length));
  const sure = sum(words.map(({ text, confidence }) => text.length * confidence));
  const isIllegible = characters > ENOUGH_TO_JUDGE && sure < LEGIBLE * characters;
  return isIllegible
    ? { ...found, lines: [], illegible: [...found.lines, ...found.illegible] }
    : { ...found, language };
}
