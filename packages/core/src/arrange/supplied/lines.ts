/** The line finder for a supplied layout. Its lines say which words make a line, and where to read what the search missed. */
import { fitBaseline, fitXHeight, heightAt } from "../../lines/baseline.ts";
import { median, quantile, sum } from "../../numeric/statistics.ts";
import type { ReadLine } from "../../recognise/read-line.ts";
import { enclose, type Rect, regionsOf } from "../../regions/boxes.ts";
import type { SuppliedBlock, SuppliedLine } from "../../zoning.ts";
import { type Cutting, type ReadCutting, without } from "../cutting.ts";
import { heightOf, middleX, middleY, widthOf } from "../frame.ts";
import type { PageLayout } from "../page-layout.ts";
import { groupedBy, Outlines, type PlacedWord, placedWords, rectAround } from "./outlines.ts";

/** The share of a block's words that its lines must hold, each at one level, for the lines to be used. */
const GOOD_SHARE = 0.75;
const LEAST_POSTERIOR = 0.6;

/** The lines of a block that the file drew well, with the words that lie in each. */
export function goodLines(
  block: SuppliedBlock,
  words: PlacedWord[],
  lines: ReadLine[],
  band: number,
): Map<SuppliedLine, PlacedWord[]> {
  const outlines = new Outlines(block.lines, band);
  const inside = groupedBy(words, (word) => outlines.nearestAround(word.centre));
  const isOneLine = (own: PlacedWord[]): boolean => {
    const ends = own.map(({ line, word }) => lines[line].words[word]).sort((a, b) => a.left - b.left);
    const overlaps = sum(ends.slice(1).map((word, i) => Math.max(0, Math.min(word.right, ends[i].right) - word.left)));
    return overlaps <= 0.15 * sum(ends.map(({ left, right }) => right - left));
  };
  const good = block.lines
    .map((line): [SuppliedLine, PlacedWord[]] => [line, inside.get(line) ?? []])
    .filter(([, own]) => isOneLine(own));
  const filled = good.filter(([, own]) => own.length > 0);
  // Boxes drawn around single words are no lines.
  const found = new Set(words.map((word) => word.line)).size;
  const isGood =
    sum(filled.map(([, own]) => own.length)) >= GOOD_SHARE * words.length && filled.length <= 2 * found + 1;
  return new Map(isGood ? good : []);
}

/** A line through the letters that a supplied outline holds. */
function cuttingOf(
  { outline, baseline: drawn }: SuppliedLine,
  letters: Rect[],
  layout: PageLayout,
): Cutting | undefined {
  const box = rectAround(outline);
  if (letters.length === 0 || heightOf(box) > 2 * widthOf(box)) return undefined;
  const regions = regionsOf(letters.toSorted((a, b) => a.left - b.left));
  const members = [...letters.keys()];
  const ink = enclose(letters);
  const isDrawn = drawn.length > 1 && drawn[drawn.length - 1][0] > drawn[0][0];
  const slope = isDrawn ? (heightAt(drawn, ink.right) - heightAt(drawn, ink.left)) / widthOf(ink) : layout.skew;
  const baseline = fitBaseline(regions, members, [], slope);
  const xHeight = fitXHeight(regions, members, baseline, layout.xHeight);
  // Stops and hyphens are no letters, and lie beyond them.
  const [left, right] = [Math.max(box.left, ink.left - xHeight), Math.min(box.right, ink.right + xHeight)];
  const part = {
    left: Math.min(left, ink.left) - 1,
    right: Math.max(right, ink.right) + 1,
    top: ink.top - xHeight,
    bottom: ink.bottom + xHeight,
    shift: 0,
  };
  return { line: { turn: 0, left, right, baseline, xHeight, glyphs: letters.length }, parts: [part] };
}

/** Reads each good line of the file from its own outline, unless the search found just that line. */
export async function readSuppliedLines(
  blocks: SuppliedBlock[],
  lines: ReadLine[],
  layout: PageLayout,
  read: ReadCutting,
): Promise<ReadLine[]> {
  const { xHeight } = layout;
  const zones = new Outlines(blocks, 16 * xHeight);
  const byBlock = groupedBy(placedWords(lines, layout), (word) => zones.smallestAround(word.centre, xHeight));
  const good = blocks.flatMap((block) => [...goodLines(block, byBlock.get(block) ?? [], lines, 4 * xHeight)]);
  const outlines = new Outlines(
    good.map(([line]) => line),
    4 * xHeight,
  );
  const letters = groupedBy(good.length > 0 ? layout.letters : [], (box) =>
    outlines.nearestAround([middleX(box), middleY(box)]),
  );
  const gone = new Set<string>();
  const added: ReadLine[] = [];
  for (const [line, words] of good) {
    const ink = letters.get(line) ?? [];
    const sources = [...new Set(words.map((word) => lines[word.line]))];
    const isRead = (box: Rect): boolean => sources.some(({ left, right }) => box.right > left && box.left < right);
    const isWhole = sum(sources.map((source) => source.words.length)) === words.length;
    if (
      (isWhole && ink.filter(isRead).length >= 0.9 * ink.length) ||
      sources.some(({ turn, writing }) => turn !== 0 || writing === "hand")
    )
      continue;
    const levels = ink.map((box) => middleY(box) - layout.skew * middleX(box));
    const isOneRow = quantile(levels, 0.9) - quantile(levels, 0.1) < 1.3 * median(ink.map(heightOf));
    const cutting = isOneRow ? cuttingOf(line, ink, layout) : undefined;
    const reading = cutting && (await read(cutting));
    const before = Math.min(1, ...sources.map((source) => source.posterior));
    const length = sum(words.map((word) => lines[word.line].words[word.word].text.length));
    const least = sources.length > 0 ? Math.max(LEAST_POSTERIOR, before - 0.05) : LEAST_POSTERIOR;
    if (!reading || reading.words.length === 0 || reading.posterior < least || reading.text.length < 0.7 * length)
      continue;
    for (const word of words) gone.add(`${word.line} ${word.word}`);
    added.push({
      ...reading,
      initial: sources.find((source) => source.initial && source.left >= reading.left - xHeight)?.initial,
    });
  }
  return [...without(lines, (line, word) => gone.has(`${line} ${word}`)), ...added];
}
