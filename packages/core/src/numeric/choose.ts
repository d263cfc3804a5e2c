import type { Random } from "./random.ts";

/** The index of the first largest value. */
export function argMax(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

/** The first item with the highest score. */
export function bestOf<T>(items: readonly T[], score: (item: T) => number): T {
  return items[argMax(items.map(score))];
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  const keyed = items.map((item) => ({ item, key: random.next() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}

/** Sets `share` of the items aside at random. */
export function setAside<T>(items: readonly T[], share: number, random: Random): { kept: T[]; aside: T[] } {
  const kept = shuffled(items, random);
  return { aside: kept.splice(0, Math.round(share * items.length)), kept };
}

export function grouped<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Each distinct item with its count, commonest first. */
export function tally<T>(items: Iterable<T>): [T, number][] {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}
