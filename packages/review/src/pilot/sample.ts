/**
 * Priority sampling (Duffield, Lund and Thorup, 2007): one pass, in memory that does not grow with the listing. Large
 * files are likelier to be drawn, so that a few long documents among single pages are not missed.
 */
import { hash } from "node:crypto";
import { sum } from "@galley/core/numeric";
import { count, type Entry, emptyTally, type SourceEntry, type Tally } from "@galley/storage";

/** Files up to this size have the same chance, and larger ones a chance in proportion to their size. */
const LARGE_BYTES = 8e6;

export interface Drawn {
  source: SourceEntry;
  /** How many sources of the listing it stands for. */
  weight: number;
}

/** Uniform in (0, 1], and the same whatever the order of the listing. */
export function lot(seed: number, label: string): number {
  return (Number.parseInt(hash("sha1", `${seed} ${label}`).slice(0, 12), 16) + 1) / 2 ** 48;
}

/** A revision starts with the size. A manifest gives none. */
const bytesOf = ({ revision }: SourceEntry): number => Number.parseInt(revision ?? "0", 10) || 0;

export async function drawSample(
  entries: AsyncIterable<Entry> | Iterable<Entry>,
  size: number,
  seed: number,
): Promise<{ tally: Tally; sample: Drawn[] }> {
  const tally = emptyTally();
  let kept: { source: SourceEntry; bulk: number; priority: number }[] = [];
  const prune = (): void => {
    kept = kept.sort((a, b) => b.priority - a.priority).slice(0, size + 1);
  };
  for await (const source of entries) {
    count(tally, source);
    if (source.status === "skipped") continue;
    const bulk = Math.max(1, bytesOf(source) / LARGE_BYTES);
    if (kept.push({ source, bulk, priority: bulk / lot(seed, source.name) }) > 2 * size + 1000) prune();
  }
  prune();
  const threshold = kept[size]?.priority ?? 0;
  const drawn = kept.slice(0, size).map(({ source, bulk }) => ({ source, weight: Math.max(1, threshold / bulk) }));
  // The number of sources is known, so the weights are scaled to add up to it.
  const scale = (tally.total - drawn.length) / sum(drawn.map(({ weight }) => weight - 1)) || 0;
  const sample = drawn.map(({ source, weight }) => ({ source, weight: weight > 1 ? 1 + (weight - 1) * scale : 1 }));
  return { tally, sample };
}
