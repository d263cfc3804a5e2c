/** Reads one patch in one way after another, until a reading accounts for it. */
import { inkOf, type Patch } from "../audit/audit.ts";
import type { GreyImage } from "../image/grey.ts";
import { smooth, stretched } from "../image/smooth.ts";
import { beforeTurn, rectAfterTurn, turn } from "../image/view.ts";
import { heightAt } from "../lines/baseline.ts";
import type { TextLine, Turn } from "../lines/text-line.ts";
import type { Models } from "../models/load.ts";
import { clamp, sum } from "../numeric/statistics.ts";
import type { PageReader } from "../recognise/page-reader.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import { areaOf, enclose, overlap, type Rect, sharedArea } from "../regions/boxes.ts";
import type { Point } from "../result.ts";
import { type Verdict, type Verifier, weigh } from "../verify/verify.ts";
import { type CutOut, cutOut } from "./cut-out.ts";
import { asOneLine, inRowOf, searched } from "./patch-lines.ts";

export interface Recovery {
  page: GreyImage;
  xHeight: number;
  models: Models;
  verifier: Verifier;
  /** A reader for a cut-out, in the page's language. */
  readerFor: (image: GreyImage) => PageReader;
  /** Gives a verified line to the recogniser that was asked for. */
  finish: (line: ReadLine, reader: PageReader) => Promise<ReadLine>;
}

/** The least probability of writing that is worth a reading. */
export const WORTH_READING = 0.2;
/** A cut-out is given up when so many more of its lines have read as nothing than as text. */
const LINE_PATIENCE = 3;
/** The share of a patch that a reading must account for, to end the search for a better one. */
const ENOUGH = 0.6;
/** In x-heights. */
const FARTHEST_HOST = 14;

/** One way to read a patch. */
interface Attempt {
  turn: Turn;
  smoothed?: boolean;
  find: (image: GreyImage) => TextLine[];
}

interface Outcome {
  verdicts: Verdict[];
  /** Finishes the lines, which are by then on the page. */
  finish: () => Promise<ReadLine[]>;
}

/** The nearest line in whose row a patch stands. */
function hostOf(patch: Rect, lines: ReadLine[]): ReadLine | undefined {
  let [host, nearest] = [undefined as ReadLine | undefined, Number.POSITIVE_INFINITY];
  for (const line of lines) {
    const { left, right, baseline, xHeight } = line;
    const gap = -overlap(left, right, patch.left, patch.right);
    if (line.turn !== 0 || gap > Math.min(nearest, FARTHEST_HOST * xHeight)) continue;
    const foot = heightAt(baseline, (patch.left + patch.right) / 2);
    const fits = patch.top > foot - 2.4 * xHeight && patch.bottom < foot + 1.2 * xHeight;
    if (fits && overlap(patch.top, patch.bottom, foot - xHeight, foot) > 0) [host, nearest] = [line, gap];
  }
  return host;
}

/** Likeliest first. */
function attemptsAt(
  patch: Patch,
  { place }: CutOut,
  host: ReadLine | undefined,
  { models, xHeight }: Recovery,
): Attempt[] {
  const [width, height] = [patch.right - patch.left, patch.bottom - patch.top];
  const [length, thickness] = [Math.max(width, height), Math.min(width, height)];
  const expected = thickness > 4 * xHeight && length < 4 * thickness ? xHeight : clamp(thickness / 2.2, 6, 4 * xHeight);
  const search = (image: GreyImage): TextLine[] => searched(image, expected, models);
  const attempts: Attempt[] = host ? [{ turn: 0, find: (image) => inRowOf(host, image, place) }] : [];
  if (patch.writing < WORTH_READING) return host ? attempts : [{ turn: 0, find: search }];
  const isSmall = length < 4 * xHeight;
  if (isSmall) return [...attempts, { turn: 0, find: asOneLine }];
  if (height > 2 * width) return ([90, 270, 0] as const).map((turn) => ({ turn, find: search }));
  attempts.push({ turn: 0, find: search }, { turn: 0, find: asOneLine, smoothed: true }, { turn: 180, find: search });
  if (thickness > 3 * xHeight) attempts.push({ turn: 0, find: search, smoothed: true });
  if (thickness > 3 * xHeight && width < 3 * height)
    attempts.push({ turn: 90, find: search }, { turn: 270, find: search });
  return attempts;
}

function moved(line: ReadLine, turn: Turn, { left: x, top: y }: Rect): ReadLine {
  const { search } = line;
  const lift = y - (search?.direction.slope ?? 0) * x;
  const lifted = ([first, second]: [number, number]): [number, number] => [first + lift, second + lift];
  return {
    ...line,
    turn,
    left: line.left + x,
    right: line.right + x,
    baseline: line.baseline.map((point): Point => [point[0] + x, point[1] + y]),
    words: line.words.map((word) => ({ ...word, left: word.left + x, right: word.right + x })),
    search: search && {
      ...search,
      direction: {
        slope: search.direction.slope,
        top: lifted(search.direction.top),
        bottom: lifted(search.direction.bottom),
      },
    },
  };
}

/** A short level line at the place on the page where a turned one lies, by which to find its neighbours. */
function standIn(line: ReadLine, page: GreyImage): ReadLine {
  if (line.turn === 0) return line;
  const middle = (line.left + line.right) / 2;
  const [x, y] = beforeTurn(middle, heightAt(line.baseline, middle), line.turn, page);
  const baseline: Point[] = [
    [x, y],
    [x + 1, y],
  ];
  return { ...line, left: x - line.xHeight, right: x + line.xHeight, baseline };
}

async function attempt(
  patch: Patch,
  cut: CutOut,
  { turn: degrees, smoothed, find }: Attempt,
  recovery: Recovery,
): Promise<Outcome> {
  const { page, xHeight, verifier } = recovery;
  const thickness = Math.min(patch.right - patch.left, patch.bottom - patch.top, Math.max(36, 3 * xHeight));
  const plain = smoothed ? stretched(smooth(cut.image, Math.max(1, Math.round(thickness / 22)))) : cut.image;
  const image = degrees === 0 ? plain : turn({ image: plain, toSupplied: (x, y) => [x, y] }, degrees).image;
  const reader = recovery.readerFor(image);
  const place = rectAfterTurn(cut.place, degrees, page);
  const inCutOut = new Map<ReadLine, ReadLine>();
  const weighed: Verdict[] = [];
  let patience = patch.writing < WORTH_READING ? 3 * LINE_PATIENCE : LINE_PATIENCE;
  for (const found of find(image)) {
    const read = await reader.read(found);
    const verdict = weigh(moved(read, degrees, place), xHeight);
    inCutOut.set(verdict.line, read);
    weighed.push(verdict);
    patience += verdict.probability > 0.5 && read.text.length > 3 ? 1 : -1;
    if (patience === 0) break;
  }
  const verdicts = verifier.verify(weighed, { ...patch, onPage: (line) => standIn(line, page) });
  const finish = async (): Promise<ReadLine[]> => {
    const lines: ReadLine[] = [];
    for (const { line } of verdicts)
      lines.push(moved(await recovery.finish(inCutOut.get(line) ?? line, reader), degrees, place));
    return lines.filter((line) => line.words.length > 0);
  };
  return { verdicts, finish };
}

/** The characters that are expected to be right. */
const worthOf = ({ verdicts }: Outcome): number =>
  sum(
    verdicts.map(
      ({ line, probability }) =>
        probability * sum(line.words.map((word) => word.text.length * (0.25 + word.confidence))),
    ),
  );

/** @param read The boxes of the words on the page, which are left out of the patch. */
export async function readPatch(
  patch: Patch,
  lines: ReadLine[],
  read: Rect[],
  recovery: Recovery,
): Promise<ReadLine[]> {
  const cut = cutOut(recovery.page, patch, read);
  let best: Outcome | undefined;
  for (const way of attemptsAt(patch, cut, hostOf(patch, lines), recovery)) {
    const outcome = await attempt(patch, cut, way, recovery);
    // A turn must do clearly better, since figures and some letters read either way up.
    if (worthOf(outcome) <= (best ? (way.turn === 0 ? 1 : 1.3) * worthOf(best) : 0)) continue;
    best = outcome;
    const sure = outcome.verdicts.filter(({ probability, features }) => probability > 0.8 && features.confidence > 0);
    const covered = sure.map(({ line }) => enclose(inkOf(line, recovery.page)));
    const extent = covered.length > 0 ? enclose(covered) : undefined;
    const isAll =
      extent && sharedArea(extent, patch) > 0.4 * areaOf(patch) && worthOf(outcome) > ENOUGH * patch.characters;
    if (isAll) break;
  }
  return best?.finish() ?? [];
}
