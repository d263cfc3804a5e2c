/** Lays corrections over a reading. They are tied to places on the page, since a new reading may cut lines otherwise. */
import { isDeepStrictEqual } from "node:util";
import { clamp, mean } from "@galley/core/numeric";
import type { Box, Line, Point, Word } from "@galley/core/result";
import { cornersOf, enclose } from "@galley/formats";
import type { ReadPage, Result } from "@galley/formats/result";
import type { Correction } from "./record.ts";
import { retype } from "./retype.ts";

/** A line as it stands. One that was struck out has no text. */
export type CorrectedLine = Line & { correction?: Correction };

const centre = ([x, y, width, height]: Box): Point => [x + width / 2, y + height / 2];
const textOf = (words: Word[]): string => words.map((word) => word.text).join(" ");

function holds([left, top, width, height]: Box, [x, y]: Point): boolean {
  return x >= left && x <= left + width && y >= top && y <= top + height;
}

function coincide(a: Word, b: Word): boolean {
  return holds(a.box, centre(b.box)) || holds(b.box, centre(a.box));
}

/** What is left of a line beside a correction that covers only part of it. */
function remnant(line: Line, words: Word[]): Line[] {
  if (words.length === 0) return [];
  const box = enclose(words.map((word) => word.box));
  const inside = ([x, y]: Point): Point => [clamp(x, box[0], box[0] + box[2]), clamp(y, box[1], box[1] + box[3])];
  const confidence = mean(words.map((word) => word.confidence));
  const shape = { box, polygon: cornersOf(box), baseline: line.baseline.map(inside) };
  return [{ ...line, ...shape, text: textOf(words), confidence, words }];
}

/** A line that the new reading lost goes beside the nearest one, on the side that its baseline says. */
function withLost(lines: CorrectedLine[], lost: CorrectedLine): CorrectedLine[] {
  if (lines.length === 0) return [{ ...lost, block: 0 }];
  const [x, y] = centre(lost.box);
  const distances = lines.map(({ box }) => Math.hypot(centre(box)[0] - x, centre(box)[1] - y));
  const nearest = distances.indexOf(Math.min(...distances));
  const level = ({ direction }: Line): number => direction.bottom[0];
  const at = nearest + Number(level(lost) > level(lines[nearest]));
  return lines.toSpliced(at, 0, { ...lost, block: lines[nearest].block });
}

function withCorrection(lines: CorrectedLine[], correction: Correction): CorrectedLine[] {
  const { read, text, rotation } = correction;
  const corrected = { ...retype(read, text, rotation), correction };
  const same = lines.findIndex((line) => !line.correction && isDeepStrictEqual(line.polygon, read.polygon));
  if (same >= 0) return lines.with(same, { ...corrected, block: lines[same].block });

  let placed = false;
  const changed = lines.flatMap((line) => {
    const covered = line.words.map((word) => read.words.some((other) => coincide(word, other)));
    if (line.correction || !covered.includes(true)) return [line];
    const [before, after] = [
      line.words.slice(0, covered.indexOf(true)),
      line.words.slice(covered.lastIndexOf(true) + 1),
    ];
    const replacement = placed ? [] : [{ ...corrected, block: line.block }];
    placed = true;
    // Words that the first reading missed may have been typed in.
    const added = (test: (line: string) => boolean): boolean => test(text) && !test(read.text);
    return [
      ...remnant(line, added((whole) => whole.startsWith(`${textOf(before)} `)) ? [] : before),
      ...replacement,
      ...remnant(line, added((whole) => whole.endsWith(` ${textOf(after)}`)) ? [] : after),
    ];
  });
  return placed ? changed : withLost(lines, corrected);
}

/** A correction of another version of the scan holds only if the same text is still read in the same place. */
function stillHolds({ read, text }: Correction, page: ReadPage): boolean {
  return page.lines.some((line) => holds(line.box, centre(read.box)) && [read.text, text].includes(line.text));
}

export function correctionsFor(result: Result, page: ReadPage, corrections: Correction[]): Correction[] {
  const ofPage = corrections.filter((correction) => correction.page === page.number);
  return ofPage.filter((correction) => correction.sha256 === result.source.sha256 || stillHolds(correction, page));
}

export function correctedLines(result: Result, page: ReadPage, corrections: Correction[]): CorrectedLine[] {
  return correctionsFor(result, page, corrections).reduce(withCorrection, page.lines);
}

/** The result as it is delivered. Its error estimates stay the engine's own. */
export function applyCorrections(result: Result, corrections: Correction[]): Result {
  const pages = result.pages.map((page) => {
    if (page.status === "failed") return page;
    const kept = correctedLines(result, page, corrections).filter((line) => line.text !== "");
    const lines = kept.map(({ correction: _, ...line }) => line);
    return { ...page, status: lines.length > 0 ? "ok" : "blank", lines } satisfies ReadPage;
  });
  return { ...result, pages };
}
