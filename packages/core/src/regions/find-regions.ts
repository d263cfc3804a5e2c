import { rescale } from "../image/band.ts";
import type { GreyImage } from "../image/grey.ts";
import type { Paper } from "../image/paper.ts";
import { shrink } from "../image/shrink.ts";
import { scoreOf } from "../numeric/classifier.ts";
import { addRegion, emptyRegions, type Regions } from "./boxes.ts";
import { findCandidates, type StableRegion, type StableRegions } from "./candidates.ts";
import type { CharacterFilter } from "./character-filter.ts";
import { isLetterInContext } from "./context.ts";
import type { FeatureMeter } from "./features.ts";
import { Grid } from "./grid.ts";
import { mendIfBroken } from "./mend.ts";
import { type Rules, withoutHairlines } from "./rules.ts";

/** A page's ink, in working pixels. */
export interface PageRegions {
  /** Image pixels to one working pixel. */
  scale: number;
  working: GreyImage;
  width: number;
  height: number;
  xHeight: number;
  paper: Paper;
  rules: Rules;
  hasScreen: boolean;
  /** The vertices of the graph. */
  letters: Regions;
  /** Dots, accents, punctuation and whatever else the filter refused. */
  marks: Regions;
}

/** Working pixels. Lines can be found at this x-height, and time goes by its square. */
const WORKING_X_HEIGHT = 8.5;
const SMALLEST_X_HEIGHT = 6;
const MOST_WORKING_PIXELS = 80e6;
const MOST_ENLARGED = 2e6;
const MOST_ABOVE_USUAL = 8;
const FEW_REGIONS = 12;
/** In x-heights. Anything lower is a mark, whatever its shape. */
export const LOWEST_LETTER = 0.42;

function workingScale({ width, height }: GreyImage, xHeight: number): number {
  // Only faxes and thumbnails have text this small. On a large page it is specks or a halftone's dots.
  const wanted =
    xHeight < SMALLEST_X_HEIGHT && width * height < MOST_ENLARGED
      ? 0.5
      : Math.max(1, Math.floor(xHeight / WORKING_X_HEIGHT));
  const least = Math.sqrt((width * height) / MOST_WORKING_PIXELS);
  return Math.min(wanted >= least ? wanted : Math.ceil(least), width, height);
}

/** Finds stable regions at the coarsest scale that the text allows. */
export function candidatesAtWorkingScale(
  image: GreyImage,
  expected: number | undefined,
): StableRegions & Pick<PageRegions, "scale" | "working"> {
  const attempt = (xHeight: number): StableRegions & Pick<PageRegions, "scale" | "working"> => {
    const scale = workingScale(image, xHeight);
    const working = scale < 1 ? rescale(image, 1 / scale) : shrink(image, scale);
    return { ...findCandidates(working, Math.max(SMALLEST_X_HEIGHT, xHeight / scale)), scale, working };
  };
  // A page's shorter side holds about 120 x-heights.
  const usual = Math.max(WORKING_X_HEIGHT, Math.min(image.width, image.height) / 120);
  const guess = expected ?? usual;
  const first = attempt(guess);
  // A few large ornaments can pass for the text, at a scale that leaves nothing of the real text.
  if (guess > MOST_ABOVE_USUAL * usual && first.regions.length < FEW_REGIONS) return attempt(2 * usual);
  const found = (first.xHeight ?? guess / first.scale) * first.scale;
  const isWrong = (found < 0.68 * guess || found > 1.7 * guess) && workingScale(image, found) !== first.scale;
  return isWrong ? attempt(found) : first;
}

function judge(region: StableRegion, meter: FeatureMeter, filter: CharacterFilter): void {
  meter.measure(region.node, region);
  region.isLetter = scoreOf(filter.units, meter.features) > filter.threshold;
  region.x = meter.x;
  region.y = meter.y;
}

/** Parts the letters from the marks, by shape and then by their neighbours. */
function sift(
  regions: StableRegion[],
  meter: FeatureMeter,
  filter: CharacterFilter,
  xHeight: number,
): Pick<PageRegions, "letters" | "marks"> {
  const { length } = regions;
  const [xs, ys, passed] = [new Float32Array(length), new Float32Array(length), new Uint8Array(length)];
  regions.forEach((region, i) => {
    if (region.bottom - region.top >= LOWEST_LETTER * xHeight) judge(region, meter, filter);
    xs[i] = region.x;
    ys[i] = region.y;
    passed[i] = region.isLetter ? 1 : 0;
  });
  const grid = new Grid(xs, ys, length, 2 * xHeight);
  regions.forEach((region) => {
    region.isLetter = isLetterInContext(region, grid, passed, xHeight);
  });
  regions.forEach((region) => {
    mendIfBroken(region, regions, grid, xHeight);
  });
  const [letters, marks] = [emptyRegions(length), emptyRegions(length)];
  regions.forEach((region) => {
    if (region.area > 0) addRegion(region.isLetter ? letters : marks, region, region.x, region.y);
  });
  return { letters, marks };
}

export function findRegions(image: GreyImage, expected: number | undefined, filter: CharacterFilter): PageRegions {
  const {
    scale,
    working,
    paper,
    rules,
    regions,
    meter,
    hasScreen,
    xHeight = WORKING_X_HEIGHT,
  } = candidatesAtWorkingScale(image, expected);
  const { letters, marks } = sift(regions, meter, filter, xHeight);
  return {
    scale,
    working,
    width: image.width / scale,
    height: image.height / scale,
    xHeight,
    paper,
    rules: withoutHairlines(rules, regions, xHeight),
    hasScreen,
    letters,
    marks,
  };
}
