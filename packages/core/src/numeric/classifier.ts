/** A network of one hidden layer over named features, which gives a probability or a share. */
export interface Classifier {
  /** The names of its inputs, in order. */
  features: string[];
  /** For each hidden unit: a weight for each feature, its bias, and its weight in the score. */
  units: number[][];
}

export type Features = Record<string, number>;

/** The log odds. */
export function scoreOf(units: number[][], features: ArrayLike<number>): number {
  const count = features.length;
  let score = 0;
  for (let u = 0; u < units.length; u++) {
    const unit = units[u];
    let activation = unit[count];
    for (let i = 0; i < count; i++) activation += unit[i] * features[i];
    score += 0.5 * (activation + Math.abs(activation)) * unit[count + 1];
  }
  return score;
}

export function predict({ features: names, units }: Classifier, features: Features): number {
  const inputs = new Float64Array(names.length);
  for (let i = 0; i < names.length; i++) inputs[i] = features[names[i]];
  return 1 / (1 + Math.exp(-scoreOf(units, inputs)));
}

/** The log odds of a probability, kept finite. */
export function logit(probability: number): number {
  return Math.log((probability + 0.002) / (1.002 - probability));
}
