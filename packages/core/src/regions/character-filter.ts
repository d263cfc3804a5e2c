/** A network of one hidden layer that tells letters, alone or touching, from everything else. */
export interface CharacterFilter {
  /** For each hidden unit: a weight for each feature, its bias, and its weight in the score. */
  units: number[][];
  /** Regions that score above this are characters. */
  threshold: number;
}
