export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

const few = new Float64Array(256);
const tally = new Int32Array(256);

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

/** The value that `share` of the first `count` values lie below. It leaves them sorted. */
export function quantileOfStart(values: Float64Array, count: number, share: number): number {
  sortStart(values, count);
  return values[Math.min(count - 1, (share * count) | 0)];
}

/** The value that `share` of the values lie below; NaN when there are none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const { length } = values;
  if (length === 0) return Number.NaN;
  const sorted = length <= few.length ? few : new Float64Array(length);
  sorted.set(values);
  return quantileOfStart(sorted, length, share);
}

export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}

/** How often each value comes among every `step`-th byte of a range. Valid until the next call. */
export function histogram(bytes: Uint8Array, from: number, to: number, step: number): Int32Array {
  tally.fill(0);
  for (let at = from; at < to; at += step) tally[bytes[at]]++;
  return tally;
}

/** The first bin at which the running count passes `share` of the whole. */
export function histogramQuantile(counts: Int32Array, share: number): number {
  let total = 0;
  for (let bin = 0; bin < counts.length; bin++) total += counts[bin];
  let rest = share * total;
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
  const groups = { start: new Int32Array(limit + 2), items: new Int32Array(keys.length) };
  countKeys(keys, groups.start);
  runTotals(groups.start);
  placeKeys(keys, groups.start, groups.items);
  return groups;
}

function countKeys(keys: Int32Array, start: Int32Array): void {
  for (let i = 0; i < keys.length; i++) start[keys[i] + 2]++;
}

function runTotals(counts: Int32Array): void {
  for (let i = 1; i < counts.length; i++) counts[i] += counts[i - 1];
}

function placeKeys(keys: Int32Array, start: Int32Array, items: Int32Array): void {
  for (let i = 0; i < keys.length; i++) items[start[keys[i] + 1]++] = i;
}
