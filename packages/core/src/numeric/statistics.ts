export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

/** The value that `share` of the values lie below; NaN when there are none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))] ?? Number.NaN;
}

export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}

/** The first bin at which the running count passes `share` of the whole. */
export function histogramQuantile(counts: ArrayLike<number>, share: number): number {
  let rest = share * sum(counts);
  for (let bin = 0; bin < counts.length; bin++) {
    rest -= counts[bin];
    if (rest < 0) return bin;
  }
  return counts.length - 1;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** The indices 0 to count - 1, grouped by a small whole-number key and otherwise in order. */
export function groupBy(
  count: number,
  keys: number,
  keyOf: (index: number) => number,
): { start: Int32Array; items: Int32Array } {
  const start = new Int32Array(keys + 2);
  for (let i = 0; i < count; i++) start[keyOf(i) + 2]++;
  for (let key = 2; key < start.length; key++) start[key] += start[key - 1];
  const items = new Int32Array(count);
  for (let i = 0; i < count; i++) items[start[keyOf(i) + 1]++] = i;
  return { start, items };
}
