import type { Chain } from "../../hmm/decoders.ts";
import { sum } from "../../numeric/statistics.ts";

/** Counts from a text, by each character's place in an alphabet. */
export interface LetterPairs {
  starts: number[];
  /** Row i counts what follows character i. */
  pairs: number[][];
}

/** Characters outside the alphabet are passed over. */
export function countLetterPairs(lines: Iterable<string>, alphabet: string): LetterPairs {
  const zeros = (): number[] => new Array(alphabet.length).fill(0);
  const counts = { starts: zeros(), pairs: zeros().map(zeros) };
  for (const line of lines) {
    let row: number[] | undefined = counts.starts;
    for (const character of line) {
      const index = alphabet.indexOf(character);
      if (row && index >= 0) row[index]++;
      row = counts.pairs[index];
    }
  }
  return counts;
}

export function normalised(weights: number[]): number[] {
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/** Start, prior and letter-pair probabilities, with one added to each count. */
export function chainOf({ starts, pairs }: LetterPairs): Chain {
  const smoothed = (counts: number[]): number[] => normalised(counts.map((count) => count + 1));
  return {
    start: smoothed(starts),
    end: starts.map(() => 1),
    prior: smoothed(starts.map((count, to) => count + sum(pairs.map((row) => row[to])))),
    moves: pairs.flatMap((row, from) => smoothed(row).map((probability, to) => ({ from, to, probability }))),
  };
}
