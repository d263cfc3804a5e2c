/**
 * For whole numbers within 2^30 of zero. V8 turns Math.min and its kin into branches, which pixels make the processor
 * guess wrongly about half the time.
 */
export function lesser(a: number, b: number): number {
  return (b + ((a - b) & ((a - b) >> 31))) | 0;
}

export function greater(a: number, b: number): number {
  return (a - ((a - b) & ((a - b) >> 31))) | 0;
}

/** 1 when a < b, and otherwise 0. */
export function isBelow(a: number, b: number): number {
  return (a - b) >>> 31;
}

/** The lesser of two finite fractions, to within rounding. */
export function least(a: number, b: number): number {
  return 0.5 * (a + b - Math.abs(a - b));
}

export function most(a: number, b: number): number {
  return 0.5 * (a + b + Math.abs(a - b));
}
