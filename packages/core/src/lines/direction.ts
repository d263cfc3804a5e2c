import { greater, least, most } from "../numeric/branchless.ts";
import { sortStart } from "../numeric/statistics.ts";
import type { Regions } from "../regions/boxes.ts";
import type { Direction } from "../result.ts";

/** Up to this many regions, every pair proposes a slope; longer groups try a fixed spread of pairs. */
export const ALL_PAIRS_LIMIT = 6;
export const SPREAD_PAIRS = 10;
/** Squared pixels. Residuals closer than this tie, and the slope nearest the page's skew wins. */
export const TIE = 1e-7;

/** The first of two values, unless the second is nearer to the aim. */
function nearer(aim: number, first: number, second: number): number {
  const isSecond = +(Math.abs(second - aim) < Math.abs(first - aim));
  return isSecond * second + (1 - isSecond) * first;
}

/**
 * Fits the text direction T to groups of regions: a least-median-of-squares slope through the bottoms, and
 * two offsets each for tops and bottoms. The result stays in the fields, so that a fit allocates nothing.
 */
export class DirectionFit {
  slope = Number.NaN;
  t1 = Number.NaN;
  t2 = Number.NaN;
  b1 = Number.NaN;
  b2 = Number.NaN;
  /** The height of the tallest region, h_max. */
  tallest = 0;
  private readonly xs: Float64Array;
  private readonly ys: Float64Array;
  private readonly values: Float64Array;
  private leastResidual = Number.NaN;
  private low = Number.NaN;
  private high = Number.NaN;

  constructor(
    private readonly regions: Regions,
    private readonly skew: number,
  ) {
    [this.xs, this.ys, this.values] = [0, 1, 2].map(() => new Float64Array(regions.count));
  }

  /** @param members The first `count` are the group, from left to right. */
  fit(members: ArrayLike<number>, count: number): void {
    const { left, top, bottom } = this.regions;
    const { xs, ys, values } = this;
    let tallest = 0;
    for (let i = 0; i < count; i++) {
      const member = members[i];
      xs[i] = left[member];
      ys[i] = bottom[member];
      tallest = greater(tallest, bottom[member] - top[member]);
    }
    this.tallest = tallest;

    this.chooseSlope(count);
    const { slope } = this;
    for (let i = 0; i < count; i++) values[i] = ys[i] - slope * xs[i];
    this.splitOffsets(count);
    this.b1 = this.low;
    this.b2 = this.high;
    for (let i = 0; i < count; i++) values[i] = top[members[i]] - slope * xs[i];
    this.splitOffsets(count);
    this.t1 = this.low;
    this.t2 = this.high;
  }

  /** The same without sorting, for three regions that begin at three places. Such triplets are most of all fits. */
  fitThree(a: number, b: number, c: number): void {
    const { left, top, bottom } = this.regions;
    const { skew } = this;
    const near = nearer(
      skew,
      (bottom[b] - bottom[a]) / (left[b] - left[a]),
      (bottom[c] - bottom[a]) / (left[c] - left[a]),
    );
    const slope = nearer(skew, near, (bottom[c] - bottom[b]) / (left[c] - left[b]));
    this.slope = slope;
    this.tallest = greater(greater(bottom[a] - top[a], bottom[b] - top[b]), bottom[c] - top[c]);
    this.splitThree(bottom[a] - slope * left[a], bottom[b] - slope * left[b], bottom[c] - slope * left[c]);
    this.b1 = this.low;
    this.b2 = this.high;
    this.splitThree(top[a] - slope * left[a], top[b] - slope * left[b], top[c] - slope * left[c]);
    this.t1 = this.low;
    this.t2 = this.high;
  }

  /** Eq. 3, divided by h_max. */
  distance(member: number): number {
    const rise = this.slope * this.regions.left[member];
    const top = this.regions.top[member] - rise;
    const bottom = this.regions.bottom[member] - rise;
    const fromTops = least(Math.abs(this.t1 - top), Math.abs(this.t2 - top));
    const fromBottoms = least(Math.abs(this.b1 - bottom), Math.abs(this.b2 - bottom));
    return most(fromTops, fromBottoms) / this.tallest;
  }

  /** Eqs. 4 to 6, divided by h_max. The middle band keeps its sign, so that stacked rows are no line. */
  get topBand(): number {
    return (this.t2 - this.t1) / this.tallest;
  }

  get middleBand(): number {
    return (this.b1 - this.t2) / this.tallest;
  }

  get bottomBand(): number {
    return (this.b2 - this.b1) / this.tallest;
  }

  get direction(): Direction {
    return { slope: this.slope, top: [this.t1, this.t2], bottom: [this.b1, this.b2] };
  }

  private chooseSlope(count: number): void {
    this.slope = this.skew;
    this.leastResidual = Number.POSITIVE_INFINITY;
    if (count <= ALL_PAIRS_LIMIT) {
      for (let i = 0; i < count; i++) for (let j = i + 1; j < count; j++) this.propose(i, j, count);
      return;
    }
    const half = count >> 1;
    const pairs = Math.min(SPREAD_PAIRS, count - half);
    for (let pair = 0; pair < pairs; pair++) {
      const i = ((pair * (count - half)) / pairs) | 0;
      this.propose(i, i + half, count);
    }
  }

  private propose(first: number, second: number, count: number): void {
    const { xs, ys, values } = this;
    if (xs[first] === xs[second]) return;
    const slope = (ys[second] - ys[first]) / (xs[second] - xs[first]);
    const rank = count >> 1;
    // The proposal's own two points have no residual, and that is the median of three.
    let residual = 0;
    if (rank > 1) {
      const offset = ys[first] - slope * xs[first];
      const limit = this.leastResidual + TIE;
      let near = 0;
      for (let i = 0; i < count; i++) {
        const miss = ys[i] - slope * xs[i] - offset;
        values[near] = miss * miss;
        near += +(miss * miss <= limit);
      }
      if (near <= rank) return;
      sortStart(values, near);
      residual = values[rank];
    }
    if (residual < this.leastResidual - TIE || Math.abs(slope - this.skew) < Math.abs(this.slope - this.skew)) {
      this.slope = slope;
      this.leastResidual = residual;
    }
  }

  /** The middle value joins the nearer end. */
  private splitThree(a: number, b: number, c: number): void {
    const low = least(least(a, b), c);
    const high = most(most(a, b), c);
    const below = a + b + c - high - 2 * low;
    const above = high - low - below;
    this.low = low;
    this.high = high - above * +(below * below >= above * above - TIE);
  }

  /** The two of `values` that leave the least squared distance to the nearer one: the best split, in sorted order. */
  private splitOffsets(count: number): void {
    const { values } = this;
    sortStart(values, count);
    const origin = values[0];
    let total = 0;
    for (let i = 0; i < count; i++) total += values[i] - origin;
    this.low = this.high = origin;
    let leastError = Number.POSITIVE_INFINITY;
    // Both sides' means rise with the split, so the values nearest them only move forward.
    for (let split = 1, lower = 0, u = 0, v = 1; split < count; split++) {
      lower += values[split - 1] - origin;
      if (values[split] === values[split - 1]) continue;
      const upper = total - lower;
      const lowMean = origin + lower / split;
      const highMean = origin + upper / (count - split);
      while (u + 1 < split && values[u + 1] - lowMean < lowMean - values[u] - TIE) u++;
      if (v < split) v = split;
      while (v + 1 < count && values[v + 1] - highMean < highMean - values[v] - TIE) v++;
      const low = values[u] - origin;
      const high = values[v] - origin;
      // Less the sum of the squares of all values, which no choice changes.
      const error = low * (split * low - 2 * lower) + high * ((count - split) * high - 2 * upper);
      if (error < leastError - TIE) {
        leastError = error;
        this.low = values[u];
        this.high = values[v];
      }
    }
  }
}
