import { darkness } from "../image/darkness.ts";
import type { GreyImage } from "../image/grey.ts";
import { measurePaper, type Paper } from "../image/paper.ts";
import { histogramQuantile } from "../numeric/statistics.ts";
import type { Rect } from "./boxes.ts";
import { AREA, BOTTOM, buildComponentTree, FIELDS, LEFT, LEVEL, PEAK, RIGHT, TOP } from "./component-tree.ts";
import { FeatureMeter } from "./features.ts";
import { selectStableRegions } from "./mser.ts";
import { liftRules, type Rules } from "./rules.ts";
import { withoutRemnants } from "./screen.ts";
import { withoutShowThrough } from "./show-through.ts";
import { eraseTexture, withoutScreenDots } from "./texture.ts";

export interface StableRegion extends Rect {
  node: number;
  level: number;
  area: number;
  /** The level of its darkest pixel. */
  peak: number;
  /** The centroid of a region that has been measured, and otherwise the middle of its box. */
  x: number;
  y: number;
  isLetter: boolean;
}

/** A page's stable regions, before the character filter. */
export interface StableRegions {
  paper: Paper;
  rules: Rules;
  regions: StableRegion[];
  /** Whether a coarse halftone was erased. */
  hasScreen: boolean;
  /** The usual x-height that they show, if any looks like a letter. */
  xHeight: number | undefined;
  /** Valid until the next call. */
  meter: FeatureMeter;
}

/** Print is told from dirt as well at this many rows a region as at more. */
const FEATURE_ROWS = 13;

function candidateOf(nodes: Int32Array, node: number): StableRegion {
  const at = FIELDS * node;
  return {
    left: nodes[at + LEFT],
    top: nodes[at + TOP],
    right: nodes[at + RIGHT],
    bottom: nodes[at + BOTTOM],
    node,
    level: nodes[at + LEVEL],
    area: nodes[at + AREA],
    peak: nodes[at + PEAK],
    x: (nodes[at + LEFT] + nodes[at + RIGHT]) / 2,
    y: (nodes[at + TOP] + nodes[at + BOTTOM]) / 2,
    isLetter: false,
  };
}

/** Adds a letter-like region to a histogram of heights, and gives 1 if it is one. */
function countHeight({ left, top, right, bottom, area }: StableRegion, weights: Int32Array): number {
  const width = right - left;
  const height = bottom - top;
  if (height < 4 || height > 255 || width > 6 * height || height > 5 * width) return 0;
  // Round dots fill three quarters of their boxes.
  if (area > (width < 1.3 * height && height < 1.3 * width ? 0.72 : 0.85) * width * height) return 0;
  // By length, so that many specks or a few large blots count for little.
  weights[height] += Math.min(width, 2 * height, 40);
  return 1;
}

/** The height of the small letters: a low quantile of the heights of letter-like regions. */
export function usualXHeight(regions: StableRegion[]): number | undefined {
  const weights = new Int32Array(256);
  let count = 0;
  for (let i = 0; i < regions.length; i++) count += countHeight(regions[i], weights);
  if (count < 3) return undefined;
  // Dots, commas and specks lie well under the middle, and would drag the low quantile down.
  weights.fill(0, 0, Math.ceil(0.58 * histogramQuantile(weights, 0.6)));
  return histogramQuantile(weights, 0.3);
}

/** @param expected The x-height to assume, in this image's pixels. It need only be within a factor of two. */
export function findCandidates(image: GreyImage, expected: number): StableRegions {
  const paper = measurePaper(image, Math.round(2.5 * expected));
  const levels = darkness(image, paper);
  const screen = eraseTexture(levels);
  const rules = liftRules(levels, expected);
  const tree = buildComponentTree(levels);
  const { chosen, owner } = selectStableRegions(tree, expected);
  const stable = chosen.map((node) => candidateOf(tree.nodes, node));
  const regions = withoutShowThrough(
    withoutScreenDots(withoutRemnants(stable, screen, levels)),
    expected,
    image.width,
    image.height,
  );
  const xHeight = usualXHeight(regions);
  return {
    paper,
    rules,
    regions,
    hasScreen: screen.length > 0,
    xHeight,
    meter: new FeatureMeter(levels, tree, owner, xHeight ?? expected, FEATURE_ROWS),
  };
}
