import { least } from "../numeric/branchless.ts";

/** A one-dimensional Gaussian mixture (eq. 13) and its threshold θ. */
export interface Mixture {
  weights: number[];
  means: number[];
  deviations: number[];
  threshold: number;
}

export const MEASURES = ["heightRatio", "centroidAngle", "distance", "topBand", "middleBand", "bottomBand"] as const;
export type Mixtures = Record<(typeof MEASURES)[number], Mixture>;

/** The weights α of the four energy terms (eq. 12). */
export type TermWeights = Record<"heightRatio" | "centroidAngle" | "distance" | "bands", number>;

export interface EnergyModel {
  mixtures: Mixtures;
  weights: TermWeights;
}

/** Eq. 14, times a weight. Negative for typical values: that reward is what makes links form. */
export class Cost {
  /** For each component, its mean and the inverse of its deviation. The mixture's weights play no part. */
  private readonly components: Float64Array;
  private readonly threshold: number;

  constructor(
    { means, deviations, threshold }: Mixture,
    private readonly weight = 1,
  ) {
    this.components = Float64Array.from(means.flatMap((mean, i) => [mean, 1 / deviations[i]]));
    this.threshold = threshold;
  }

  at(value: number): number {
    const { components } = this;
    let z = Math.abs(value - components[0]) * components[1];
    for (let i = 2; i < components.length; i += 2) z = least(z, Math.abs(value - components[i]) * components[i + 1]);
    return this.weight * (z * z - this.threshold);
  }
}
