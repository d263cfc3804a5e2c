/** The paper's formulas as printed, slow and obvious, for the fast code to agree with. */
import fc from "fast-check";
import { Random } from "../numeric/random.ts";
import { addRegion, emptyRegions, type Regions } from "../regions/boxes.ts";
import { ALL_PAIRS_LIMIT, SPREAD_PAIRS, TIE } from "./direction.ts";

/** Rows of letters with ascenders, descenders, gaps and strays. */
export const textLike = fc.integer().map((seed): Regions => {
  const random = new Random(seed);
  const regions = emptyRegions(200);
  const slope = random.normal(0.03);
  for (let row = 0, rows = random.integer(1, 3); row < rows; row++) {
    for (let left = random.integer(0, 30), count = random.integer(1, 12); count > 0; count--) {
      const foot = Math.round(100 + 34 * row + slope * left + random.normal(random.chance(0.1) ? 7 : 0.6));
      const right = left + random.integer(6, 18);
      const top = foot - (random.chance(0.35) ? 23 : 16) + random.integer(-1, 1);
      const bottom = foot + (random.chance(0.15) ? 6 : 0);
      addRegion(
        regions,
        { left, top, right, bottom },
        (left + right) / 2 + random.normal(0.7),
        (top + bottom) / 2 + random.normal(1),
      );
      left = right + random.pick([1, 2, 2, 3, 12]);
    }
  }
  return regions;
});

export function offsetError(offsets: number[], u: number, v: number): number {
  return offsets.reduce((total, o) => total + Math.min((o - u) ** 2, (o - v) ** 2), 0);
}

/** The best two of the offsets, by trying every pair. */
function bestPair(offsets: number[]): [number, number] {
  const sorted = offsets.toSorted((a, b) => a - b);
  const pairs = sorted.flatMap((u, i) => sorted.slice(i).map((v): [number, number] => [u, v]));
  const error = (pair: [number, number]): number => offsetError(offsets, pair[0], pair[1]);
  return pairs.reduce((best, pair) => (error(pair) < error(best) - TIE ? pair : best));
}

export function literalDirection(
  { left, top, bottom }: Regions,
  members: number[],
  skew: number,
): { slope: number; tops: number[]; bottoms: number[] } {
  const n = members.length;
  const half = Math.floor(n / 2);
  const spread = Math.min(SPREAD_PAIRS, n - half);
  const pairs =
    n <= ALL_PAIRS_LIMIT
      ? members.flatMap((a, i) => members.slice(i + 1).map((b) => [a, b]))
      : Array.from({ length: spread }, (_, k) => Math.floor((k * (n - half)) / spread)).map((i) => [
          members[i],
          members[i + half],
        ]);
  const proposals = pairs
    .filter(([a, b]) => left[a] !== left[b])
    .map(([a, b]) => {
      const slope = (bottom[b] - bottom[a]) / (left[b] - left[a]);
      const residuals = members.map((c) => (bottom[c] - bottom[a] - slope * (left[c] - left[a])) ** 2);
      return { slope, median: residuals.sort((x, y) => x - y)[half] };
    });
  const least = Math.min(...proposals.map((proposal) => proposal.median));
  const tied = proposals.filter((proposal) => proposal.median <= least + TIE);
  const slope = tied.sort((a, b) => Math.abs(a.slope - skew) - Math.abs(b.slope - skew))[0]?.slope ?? skew;
  const offsets = (edge: Int32Array): number[] => members.map((c) => edge[c] - slope * left[c]);
  return { slope, tops: bestPair(offsets(top)), bottoms: bestPair(offsets(bottom)) };
}
