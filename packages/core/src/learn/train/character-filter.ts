import { scoreOf } from "../../numeric/classifier.ts";
import type { Random } from "../../numeric/random.ts";
import { mean, quantile } from "../../numeric/statistics.ts";
import type { CharacterFilter } from "../../regions/character-filter.ts";

export interface LabelledRegion {
  features: number[];
  /** A number from 0 to 1 stands for a partial truth. */
  isCharacter: boolean | number;
}

const USUAL_EFFORT = { hidden: 14, steps: 1_500_000, rate: 0.02, start: 0.3 };

/** Fits the filter by stochastic gradient descent on the logistic loss, and sets its threshold to pass `recall` of the characters. */
export function trainCharacterFilter(
  regions: LabelledRegion[],
  recall: number,
  random: Random,
  { hidden, steps, rate, start } = USUAL_EFFORT,
): CharacterFilter {
  const count = regions[0].features.length;
  const centres = regions[0].features.map((_, i) => mean(regions.map(({ features }) => features[i])));
  const spreads = centres.map(
    (centre, i) => Math.sqrt(mean(regions.map(({ features }) => (features[i] - centre) ** 2))) || 1,
  );
  const standard = regions.map(({ features }) => features.map((value, i) => (value - centres[i]) / spreads[i]));
  const units = Array.from({ length: hidden }, () => Array.from({ length: count + 2 }, () => random.normal(start)));

  for (let step = 0; step < steps; step++) {
    const index = random.integer(0, regions.length - 1);
    const features = standard[index];
    const chance = 1 / (1 + Math.exp(-scoreOf(units, features)));
    const push = rate * (1 - step / steps) * (Number(regions[index].isCharacter) - chance);
    for (const unit of units) {
      let activation = unit[count];
      for (let i = 0; i < count; i++) activation += unit[i] * features[i];
      if (activation <= 0) continue;
      for (let i = 0; i < count; i++) unit[i] += push * unit[count + 1] * features[i];
      unit[count] += push * unit[count + 1];
      unit[count + 1] += push * activation;
    }
  }

  // Standardising is linear, so it folds into the weights.
  for (const unit of units) {
    for (let i = 0; i < count; i++) {
      unit[i] /= spreads[i];
      unit[count] -= unit[i] * centres[i];
    }
  }
  const scores = regions.filter((region) => region.isCharacter).map(({ features }) => scoreOf(units, features));
  return { units, threshold: quantile(scores, 1 - recall) };
}
