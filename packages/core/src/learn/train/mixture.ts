import { DirectionFit } from "../../lines/direction.ts";
import { heightRatio, inclination } from "../../lines/measures.ts";
import { Cost, MEASURES, type Mixture, type Mixtures } from "../../lines/mixture.ts";
import type { Random } from "../../numeric/random.ts";
import { mean, quantile, sum } from "../../numeric/statistics.ts";
import type { Regions } from "../../regions/boxes.ts";

export type Samples = Record<keyof Mixtures, number[]>;

const MOST_COMPONENTS = 4;
const ROUNDS = 60;
/** The bands pile up at 0, where EM would shrink σ until one pixel of noise cost a fortune. */
const LEAST_DEVIATION = 0.03;
/** The cost ignores weights, so a rare, wide component would accept anything. */
const LEAST_WEIGHT = 0.02;
/** θ lets this share of true values cost nothing or less. */
const ACCEPTED = 0.95;

export function emptySamples(): Samples {
  return { heightRatio: [], centroidAngle: [], distance: [], topBand: [], middleBand: [], bottomBand: [] };
}

/** Measures a true line, given from left to right, in runs from three letters to all of it: the search scores all of these. */
export function sampleLine(regions: Regions, members: number[], skew: number, samples: Samples, random: Random): void {
  for (let i = 1; i < members.length; i++) {
    const [a, b, c] = members.slice(i - 1, i + 2);
    samples.heightRatio.push(heightRatio(regions, a, b));
    if (c !== undefined) samples.centroidAngle.push(Math.abs(inclination(regions, a, b) - inclination(regions, b, c)));
  }
  const fit = new DirectionFit(regions, skew);
  for (let start = 0; start + 3 <= members.length; ) {
    const run = members.slice(start, start + Math.round(3 * (members.length / 3) ** random.next()));
    start += run.length;
    fit.fit(run, run.length);
    if (fit.middleBand <= 0) continue;
    for (const member of run) samples.distance.push(fit.distance(member));
    for (const band of ["topBand", "middleBand", "bottomBand"] as const) samples[band].push(fit[band]);
  }
}

/** EM from starts at evenly spaced quantiles. */
function fitComponents(values: number[], count: number): Mixture & { logLikelihood: number } {
  const centre = mean(values);
  const spread = Math.max(LEAST_DEVIATION, Math.sqrt(mean(values.map((value) => (value - centre) ** 2))));
  const means = Array.from({ length: count }, (_, k) => quantile(values, (k + 0.5) / count));
  const deviations = means.map((_, k) => (spread * (1 + k / 10)) / count);
  const weights = means.map(() => 1 / count);
  const shares = new Float64Array(count);
  let logLikelihood = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const [mass, first, second] = [0, 1, 2].map(() => new Float64Array(count));
    logLikelihood = 0;
    for (const value of values) {
      for (let k = 0; k < count; k++) {
        shares[k] = (weights[k] / deviations[k]) * Math.exp(-0.5 * ((value - means[k]) / deviations[k]) ** 2) + 1e-300;
      }
      const total = sum(shares);
      logLikelihood += Math.log(total);
      for (let k = 0; k < count; k++) {
        mass[k] += shares[k] / total;
        first[k] += (shares[k] / total) * value;
        second[k] += (shares[k] / total) * value * value;
      }
    }
    for (let k = 0; k < count; k++) {
      weights[k] = mass[k] / values.length;
      means[k] = first[k] / mass[k];
      deviations[k] = Math.sqrt(Math.max(LEAST_DEVIATION ** 2, second[k] / mass[k] - means[k] ** 2));
    }
  }
  return { weights, means, deviations, threshold: 0, logLikelihood };
}

/** Fits a mixture, with as many components as BIC favours, and sets its threshold. */
export function fitMixture(values: number[]): Mixture {
  const fits = Array.from({ length: MOST_COMPONENTS }, (_, i) => fitComponents(values, i + 1));
  const criteria = fits.map((fit, i) => (3 * i + 2) * Math.log(values.length) - 2 * fit.logLikelihood);
  const best = fits[criteria.indexOf(Math.min(...criteria))];
  const common = (row: number[]): number[] => row.filter((_, k) => best.weights[k] >= LEAST_WEIGHT);
  const mixture = {
    weights: common(best.weights),
    means: common(best.means),
    deviations: common(best.deviations),
    threshold: 0,
  };
  return {
    ...mixture,
    threshold: quantile(
      values.map((value) => new Cost(mixture).at(value)),
      ACCEPTED,
    ),
  };
}

export function fitMixtures(samples: Samples): Mixtures {
  return Object.fromEntries(MEASURES.map((measure) => [measure, fitMixture(samples[measure])])) as Mixtures;
}
