/** What a comparison leaves in the results for the report. */
import { hash } from "node:crypto";
import { parseVersioned } from "@galley/jobs";
import { inFolder, STATE_FOLDER, type Store } from "@galley/storage";
import { listResults } from "../catalogue/listing.ts";
import type { ComparedPage, Verdict } from "./compare.ts";

const MOST_PAGES = 25;

export interface ComparisonSummary {
  version: 1;
  created: string;
  earlier: string;
  /** Of the results and corrections that were compared. */
  revision: string;
  counts: Record<Verdict | "unmatched" | "failed", number>;
  /** The mean over the pages that were compared. */
  agreement: number;
  /** The pages on which the earlier OCR is ahead by most. */
  worst: ComparedPage[];
}

const locationIn = (results: string): string => inFolder(results, `${STATE_FOLDER}/comparison.json`);
const leadOf = ({ comparison }: ComparedPage): number =>
  comparison ? comparison.errors - comparison.earlierErrors : 0;

export async function resultNames(store: Store, results: string): Promise<{ names: string[]; revision: string }> {
  const { revisions } = await listResults(store, results);
  const names = [...revisions.keys()].sort(new Intl.Collator("en", { numeric: true }).compare);
  return { names, revision: hash("sha256", names.map((name) => `${name} ${revisions.get(name)}`).join("\n")) };
}

export function emptyComparison(earlier: string, revision: string): ComparisonSummary {
  const counts = { galley: 0, earlier: 0, same: 0, unmatched: 0, failed: 0 };
  return { version: 1, created: new Date().toISOString(), earlier, revision, counts, agreement: 0, worst: [] };
}

export function comparedPages({ counts }: ComparisonSummary): number {
  return counts.galley + counts.earlier + counts.same;
}

export function addToComparison(summary: ComparisonSummary, row: ComparedPage): void {
  const { comparison } = row;
  summary.counts[comparison?.better ?? (row.failed ? "failed" : "unmatched")]++;
  if (comparison) summary.agreement += (comparison.agreement - summary.agreement) / comparedPages(summary);
  if (comparison?.better === "earlier")
    summary.worst = [...summary.worst, row].sort((a, b) => leadOf(b) - leadOf(a)).slice(0, MOST_PAGES);
}

export function storeComparison(store: Store, results: string, summary: ComparisonSummary): Promise<void> {
  return store.write(locationIn(results), JSON.stringify(summary), "application/json");
}

/** The last comparison, if there was one, and whether any result has changed since. */
export async function lastComparison(
  store: Store,
  results: string,
): Promise<(ComparisonSummary & { isStale: boolean }) | undefined> {
  const body = await store.read(locationIn(results));
  if (!body) return undefined;
  const summary = parseVersioned<ComparisonSummary>(body.toString(), locationIn(results));
  return { ...summary, isStale: summary.revision !== (await resultNames(store, results)).revision };
}
