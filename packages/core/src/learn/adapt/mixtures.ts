/** Refits the six mixtures of the line finder to a user's type. */

import { MEASURES, type Mixture, type Mixtures } from "../../lines/mixture.ts";
import type { LineFinder } from "../../models/load.ts";
import { shuffled } from "../../numeric/choose.ts";
import type { Random } from "../../numeric/random.ts";
import { findRegions } from "../../regions/find-regions.ts";
import type { KnownLine } from "../evaluate/lines.ts";
import { emptySamples, fitMixtures, sampleLine } from "../train/mixture.ts";

/** More lines than this change nothing. With fewer than the least values of any measure, the old mixtures stay. */
const MOST_LINES = 400;
const LEAST_VALUES = 50;

function draw({ weights, means, deviations }: Mixture, random: Random): number {
  const { k } = random.weighted(weights.map((weight, k) => ({ weight, k })));
  return means[k] + random.normal(deviations[k]);
}

/**
 * Measures the letters of each line as the search would. Training lines are straighter and cleaner than whole
 * pages, so as many values again are drawn from the old mixtures. Undefined when the lines hold too few letters.
 */
export function refitMixtures(finder: LineFinder, lines: KnownLine[], random: Random): Mixtures | undefined {
  const samples = emptySamples();
  for (const { image, path } of shuffled(lines, random).slice(0, MOST_LINES)) {
    const { letters, scale } = findRegions(image, path.xHeight, finder.filter);
    const above = (i: number): number => (path.baseline(letters.x[i] * scale) - letters.y[i] * scale) / path.xHeight;
    const members = Array.from({ length: letters.count }, (_, i) => i)
      .filter((i) => above(i) > 0.1 && above(i) < 1)
      .sort((a, b) => letters.x[a] - letters.x[b]);
    sampleLine(letters, members, path.baseline(1) - path.baseline(0), samples, random);
  }
  if (MEASURES.some((measure) => samples[measure].length < LEAST_VALUES)) return undefined;
  for (const measure of MEASURES) {
    const drawn = samples[measure].map(() => draw(finder.mixtures[measure], random));
    samples[measure] = samples[measure].concat(drawn);
  }
  return fitMixtures(samples);
}
