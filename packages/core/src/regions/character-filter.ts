/** A network of one hidden layer that tells letters, alone or touching, from everything else. */
export interface CharacterFilter {
  /** For each hidden unit: a weight for each feature, its bias, and its weight in the score. */
  units: number[][];
  /** Regions that score above this are characters. */
  threshold: number;
}

export function characterScore(units: number[][], features: ArrayLike<number>): number {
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
