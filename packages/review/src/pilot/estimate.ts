/** Totals and ratios from a sample of sources and, within each, of pages: the usual two-stage survey formulas. */
import { mean, sum } from "@galley/core/numeric";

/** With its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** What one source of the sample gave of some quantity. */
export interface Observed {
  weight: number;
  /** The part that was measured for the whole source. */
  whole: number;
  /** The part that was measured on each sampled page, out of `pageCount`. */
  pages: number[];
  pageCount: number;
}

const Z = 1.96;

/** Student's t at 97.5%, by the Cornish-Fisher series. */
function studentT(degrees: number): number {
  return Z + 2.372 / degrees + 2.823 / degrees ** 2 + 2.556 / degrees ** 3 + 1.59 / degrees ** 4;
}

const amountOf = ({ whole, pages, pageCount }: Observed): number =>
  whole + (pages.length ? pageCount * mean(pages) : 0);
const totalOf = (sample: Observed[]): number => sum(sample.map((one) => one.weight * amountOf(one)));

function varianceWithin({ weight, pages, pageCount }: Observed): number {
  const { length } = pages;
  if (length < 2) return 0;
  const middle = mean(pages);
  const spread = sum(pages.map((value) => (value - middle) ** 2)) / (length - 1);
  return (weight * pageCount * (pageCount - length) * spread) / length;
}

/** Half the width of the interval of a total. */
function marginOf(sample: Observed[]): number {
  const drawn = sample.filter(({ weight }) => weight > 1);
  const middle = sum(drawn.map((one) => (one.weight - 1) * amountOf(one))) / sum(drawn.map((one) => one.weight - 1));
  const squares = sum(drawn.map((one) => one.weight * (one.weight - 1) * (amountOf(one) - middle) ** 2));
  const between = drawn.length > 1 ? (squares * drawn.length) / (drawn.length - 1) : 0;
  const within = sample.map((one) => ({ variance: varianceWithin(one), degrees: one.pages.length - 1 }));
  const parts = [{ variance: between, degrees: drawn.length - 1 }, ...within].filter(({ variance }) => variance > 0);
  const variance = sum(parts.map((part) => part.variance));
  // Welch and Satterthwaite's degrees of freedom.
  const degrees = variance ** 2 / sum(parts.map((part) => part.variance ** 2 / part.degrees));
  return variance && studentT(degrees) * Math.sqrt(variance);
}

/** Costs and errors have long upper tails, so the interval is even in their logarithm. */
function around(value: number, margin: number): Estimate {
  const factor = Math.exp(margin / value || 0);
  return { value, low: value / factor, high: value * factor };
}

export function estimateTotal(sample: Observed[]): Estimate {
  return around(totalOf(sample), marginOf(sample));
}

/** Null when the denominator is nothing. */
export function estimateRatio(above: Observed[], below: Observed[]): Estimate | null {
  const denominator = totalOf(below);
  if (denominator === 0) return null;
  const ratio = totalOf(above) / denominator;
  const residuals = above.map((one, i) => ({
    ...one,
    whole: one.whole - ratio * below[i].whole,
    pages: one.pages.map((value, page) => value - ratio * below[i].pages[page]),
  }));
  return around(ratio, marginOf(residuals) / denominator);
}

/** Wilson's interval, which stays honest when the sample holds no case at all. */
export function estimateShare(sample: { weight: number; is: boolean }[]): Estimate {
  const all = sum(sample.map(({ weight }) => weight));
  const value = sum(sample.map(({ weight, is }) => (is ? weight : 0))) / all;
  // Z² over the size of the simple sample from an endless collection that would be as good.
  const slack = (Z ** 2 * sum(sample.map(({ weight }) => weight * (weight - 1)))) / all ** 2;
  const reach = Math.sqrt(slack * value * (1 - value) + slack ** 2 / 4);
  const [low, high] = [-reach, reach].map((side) => (value + slack / 2 + side) / (1 + slack));
  return { value, low: Math.max(0, low), high: Math.min(1, high) };
}

export function scaled({ value, low, high }: Estimate, factor: number): Estimate {
  return { value: value * factor, low: low * factor, high: high * factor };
}
