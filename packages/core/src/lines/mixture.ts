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

/** Eq. 14. Negative for typical values: that reward is what makes links form. The weights play no part. */
export function cost({ means, deviations, threshold }: Mixture, value: number): number {
  let least = Number.POSITIVE_INFINITY;
  for (let i = 0; i < means.length; i++) {
    const z = (value - means[i]) / deviations[i];
    if (z * z < least) least = z * z;
  }
  return least - threshold;
}
