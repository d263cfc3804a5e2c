/**
 * Takes off a page what lies over or under its print: a stamp, a watermark or ruling in paler ink, a tint, or heavy
 * grain.
 */

import { LARGEST_TEXTURE, textureOf } from "../audit/texture.ts";
import type { GreyImage } from "../image/grey.ts";
import { smooth } from "../image/smooth.ts";
import { crop } from "../image/view.ts";
import { bandOf, type TextLine } from "../lines/text-line.ts";
import type { Models } from "../models/load.ts";
import { clamp, median, sum } from "../numeric/statistics.ts";
import { PageReader } from "../recognise/page-reader.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import { enclose, type Rect } from "../regions/boxes.ts";
import { findRegions } from "../regions/find-regions.ts";
import type { Stopwatch } from "../report/stopwatch.ts";
import type { Point } from "../result.ts";
import type { Oriented } from "./orient.ts";
import { segment } from "./segment.ts";

/** The lines that are looked at, and those that a remedy is tried on. */
const MOST_EXAMINED = 24;
const MOST_TRIED = 4;
/** In x-heights. An overprint cuts lines short, so it is sought beyond their ends. */
const BEYOND = 5;
/** Steps from the paper's tone to the ink's, and the darkest of them that another ink may have. */
const STEPS = 12;
const DARKEST_OVERPRINT = 8;
/**
 * Strokes that a row of pixels meets for each x-height, and the paper's unevenness as a share of the contrast. Print
 * has under 2 and 0.2.
 */
const MOST_CROSSINGS = 2.3;
const MOST_MOTTLE = 0.23;
/** A remedy must cure this many characters, and this share of the errors that were expected. */
const LEAST_GAIN = 0.5;
const LEAST_GAIN_SHARE = 0.35;

/** Squared paper has at least this many upright rules, and in x-heights they are at most this far apart and at least this long. */
const SQUARES = { rules: 10, pitch: 6, length: 12 };

/** A line with what ails it. */
interface Symptom {
  line: TextLine;
  /** The darkest grey of an overprint, that of the ink under it, and the share of the line that it covers. */
  overprint?: { white: number; black: number; share: number };
  contrast: number;
  isRough: boolean;
}

/** A second ink shows as a peak among the greys between paper and print, which otherwise only the edges of strokes have. */
function overprintIn({ data, width }: GreyImage, box: Rect, paper: number, ink: number): Symptom["overprint"] {
  const counts = new Int32Array(STEPS + 1);
  const gain = STEPS / (paper - ink);
  for (let row = box.top * width; row < box.bottom * width; row += 3 * width)
    for (let at = row + box.left; at < row + box.right; at += 2)
      counts[clamp((paper - data[at]) * gain + 0.5, 0, STEPS) | 0]++;
  const least = 0.008 * sum(counts);
  for (let step = DARKEST_OVERPRINT; step >= 2; step--) {
    const valley = (from: number, to: number): number => Math.min(...counts.subarray(from, to));
    const isPeak = counts[step] > least + 1.4 * Math.max(valley(1, step), valley(step + 1, STEPS));
    if (isPeak && counts[step] >= counts[step - 1])
      return { white: paper - (step + 0.8) / gain, black: ink, share: counts[step] / sum(counts) };
  }
  return undefined;
}

/** A line's band of small letters with margins in x-heights, in whole pixels of the image. */
function boxAround(line: TextLine, { width, height }: GreyImage, beside: number, above: number): Rect {
  const { left, top, right, bottom } = enclose([bandOf(line, line.left), bandOf(line, line.right)]);
  const { xHeight } = line;
  return {
    left: Math.floor(clamp(left - beside * xHeight, 0, width - 1)),
    top: Math.floor(clamp(top - above * xHeight, 0, height - 1)),
    right: Math.ceil(clamp(right + beside * xHeight, 1, width)),
    bottom: Math.ceil(clamp(bottom + above * xHeight, 1, height)),
  };
}

function examine(image: GreyImage, line: TextLine): Symptom {
  const { xHeight } = line;
  const box = boxAround(line, image, 0, 0.65);
  const { ground, ink, rows, mottle } = textureOf(image, box);
  const measured = Math.min(box.right - box.left, LARGEST_TEXTURE);
  const isRough = mottle > MOST_MOTTLE || (rows.crossings * xHeight) / measured > MOST_CROSSINGS;
  const overprint =
    ground - ink > 60 ? overprintIn(image, boxAround(line, image, BEYOND, 0.65), ground, ink) : undefined;
  return {
    line: overprint ? { ...line, left: line.left - BEYOND * xHeight, right: line.right + BEYOND * xHeight } : line,
    overprint,
    contrast: ground - ink,
    isRough,
  };
}

function clipped({ data, width, height }: GreyImage, white: number, black: number): GreyImage {
  const tones = Uint8ClampedArray.from({ length: 256 }, (_, grey) => (255 * (grey - black)) / (white - black));
  return { width, height, data: data.map((grey) => tones[grey]) };
}

const errorsOf = (lines: ReadLine[]): number => sum(lines.flatMap(({ words }) => words.map((word) => word.errors)));
const lettersOf = (lines: ReadLine[]): number => sum(lines.map(({ text }) => text.replaceAll(" ", "").length));

type Remedy = (image: GreyImage) => GreyImage;

/** Reads a line from a copy of its surroundings alone, since a remedy takes long over a whole page. */
function readAfter(remedy: Remedy, page: GreyImage, line: TextLine, models: Models): Promise<ReadLine> {
  const { left, top, right, bottom } = boxAround(line, page, 2, 2);
  const baseline = line.baseline.map(([x, y]): Point => [x - left, y - top]);
  const reader = new PageReader(remedy(crop(page, left, top, right - left, bottom - top)), { scale: 1 }, models);
  return reader.sample({ ...line, left: line.left - left, right: line.right - left, baseline });
}

/** The page after a remedy, if the lines that suggest it most read badly, and clearly better with it. */
async function remedied(
  { view, reader }: Oriented,
  symptoms: Symptom[],
  remedy: Remedy,
  models: Models,
): Promise<GreyImage | undefined> {
  if (symptoms.length < 2) return undefined;
  const lines = symptoms.slice(0, MOST_TRIED).map(({ line }) => line);
  const [before, after]: ReadLine[][] = [[], []];
  for (const line of lines) before.push(await reader.sample(line));
  const least = Math.max(LEAST_GAIN, LEAST_GAIN_SHARE * errorsOf(before));
  if (errorsOf(before) < least) return undefined;
  for (const line of lines) after.push(await readAfter(remedy, view.image, line, models));
  const gain = errorsOf(before) - errorsOf(after) + Math.min(lettersOf(after) - lettersOf(before), 3) / 4;
  return gain > least ? remedy(view.image) : undefined;
}

/** Its ruling must come off even where the print reads well through it, or the squares would be taken for a table's cells. */
function isSquared({ rules, xHeight }: Oriented["groups"]): boolean {
  const long = rules.vertical.filter(({ top, bottom }) => bottom - top > SQUARES.length * xHeight);
  const places = long.map(({ left }) => left).sort((a, b) => a - b);
  const steps = places.slice(1).map((place, i) => place - places[i]);
  return places.length >= SQUARES.rules && median(steps.filter((step) => step > xHeight)) < SQUARES.pitch * xHeight;
}

/** Finds the page's lines again without its overprint or grain, where it has either and reads better for that. */
export async function restore(page: Oriented, models: Models, watch: Stopwatch): Promise<Oriented> {
  const { view, groups } = page;
  const lines = page.lines.filter(
    ({ glyphs, xHeight }) => glyphs >= 4 && xHeight > 0.6 * groups.xHeight * groups.scale,
  );
  const symptoms = lines
    .filter((_, i) => i % Math.ceil(lines.length / MOST_EXAMINED) === 0)
    .map((line) => examine(view.image, line));
  const overprinted = symptoms
    .filter(({ overprint }) => overprint)
    .sort((a, b) => (b.overprint?.share ?? 0) - (a.overprint?.share ?? 0));
  // On grain most lines are grain too, and the text is what stands out from it best.
  const rough = symptoms.filter(({ isRough }) => isRough).sort((a, b) => b.contrast - a.contrast);
  const tone = (end: "white" | "black"): number => median(overprinted.map(({ overprint }) => overprint?.[end] ?? 0));
  const xHeight = median(rough.slice(0, MOST_TRIED).map(({ line }) => line.xHeight));
  const lift: Remedy = (part) => clipped(part, tone("white"), tone("black"));
  const lifted =
    overprinted.length >= 2 && isSquared(groups) ? lift(view.image) : await remedied(page, overprinted, lift, models);
  const image =
    lifted ?? (await remedied(page, rough, (part) => smooth(part, Math.max(1, Math.round(xHeight / 14))), models));
  if (!image) return page;
  const regions = findRegions(image, lifted ? groups.xHeight * groups.scale : xHeight, models.page.filter);
  const restored = await segment({ ...view, image }, regions, models, watch);
  // Clipping takes pale words away too, so the audit must see the page as it was.
  const isSameFrame = restored.view.image === image;
  return isSameFrame ? { ...page, ...restored, unrestored: lifted && view.image } : page;
}
