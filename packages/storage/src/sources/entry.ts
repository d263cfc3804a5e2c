import type { ResultHead } from "@galley/formats";
import { type Failure, isSourceFault, ServiceError } from "../errors.ts";
import { isWeb } from "../store/location.ts";

export interface Source {
  uri: string;
  /** Its path below the folder or prefix given, which its results keep. */
  name: string;
  /** As the listing saw it. A manifest gives none. */
  revision?: string;
  /** Its place in the METS or IIIF manifest that named it. */
  origin?: ResultHead["source"]["origin"];
}

/** How a source ended. `pages` counts those with a result; `reused` marks a source that needed no reading. */
export type Outcome =
  { status: "done"; pages: number; reused?: true } | { status: "failed"; pages: number; error: Failure };

/** `unlisted` marks what failed in the listing. It stands for no file that could be read, so only a new listing mends it. */
export type SourceEntry = Source & (Outcome | { status: "pending" }) & { unlisted?: true };

/** One line of a listing or of a batch's record. */
export type Entry = SourceEntry | { uri: string; status: "skipped"; reason: string };

/** Counts of sources, but for `pages`. `skipped` lies outside `total`, and `reused` inside `done`. */
export interface Tally {
  total: number;
  done: number;
  failed: number;
  skipped: number;
  reused: number;
  pages: number;
}

export function emptyTally(): Tally {
  return { total: 0, done: 0, failed: 0, skipped: 0, reused: 0, pages: 0 };
}

export function count(tally: Tally, entry: Entry | Outcome): void {
  tally[entry.status === "skipped" ? "skipped" : "total"]++;
  if (entry.status === "skipped" || entry.status === "pending") return;
  tally[entry.status]++;
  tally.pages += entry.pages;
  if (entry.status === "done" && entry.reused) tally.reused++;
}

/** The end of a source that storage failed to deliver each time, though it was otherwise working. */
export function unavailable({ message }: Error): Outcome {
  return { status: "failed", pages: 0, error: { code: "unavailable", message } };
}

/** A manifest, package or page that could not be listed. It may stand for many scans, so it must not pass as skipped. */
export function unlisted(uri: string, name: string, error: unknown): SourceEntry {
  const isBusyServer = error instanceof ServiceError && error.passing && isWeb(uri);
  if (!isSourceFault(error) && !isBusyServer) throw error;
  const failure = { code: isSourceFault(error) ? error.code : "unavailable", message: error.message };
  return { uri, name, status: "failed", pages: 0, error: failure, unlisted: true };
}
