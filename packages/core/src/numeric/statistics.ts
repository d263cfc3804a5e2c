export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

const few = new Float64Array(256);

/** Sorts the first `count` values in place. Most calls have a dozen, too few to repay the built-in sort's set-up. */
export function sortStart(values: Float64Array, count: number): void {
  if (count > 48) {
    values.subarray(0, count).sort();
    return;
  }
  for (let i = 1; i < count; i++) {
    const value = values[i];
    let at = i;
    for (; at > 0 && values[at - 1] > value; at--) values[at] = values[at - 1];
    values[at] = value;
  }
}

/** The value that `share` of the values lie below; NaN when there are none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const { length } = values;
  if (length === 0) return Number.NaN;
  const sorted = length <= few.length ? few : new Float64Array(length);
  for (let i = 0; i < length; i++) sorted[i] = values[i];
  sortStart(sorted, length);
  return sorted[Math.min(length - 1, Math.floor(share * length))];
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

/** The indices of `keys`, grouped by key and otherwise in order. Keys are whole numbers below `limit`. */
export function groupBy(keys: Int32Array, limit: number): { start: Int32Array; items: Int32Array } {
  const start = new Int32Array(limit + 2);
  for (let i = 0; i < keys.length; i++) start[keys[i] + 2]++;
  for (let key = 2; key < start.length; key++) start[key] += start[key - 1];
  const items = new Int32Array(keys.length);
  for (let i = 0; i < keys.length; i++) items[start[keys[i] + 1]++] = i;
  return { start, items };
}
