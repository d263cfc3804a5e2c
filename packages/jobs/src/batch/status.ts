import { emptyTally, type Failure, type Tally } from "@galley/storage";
import { BATCH_VERSION, type Cause, type ListedSubmission, type Priority } from "./submission.ts";

/** The states that a user can ask for. */
export type SteeredState = "running" | "paused" | "cancelled";
export type RunState = SteeredState | "complete";

export interface VolumeFailure extends Failure {
  uri: string;
}

/** What `galley status --json` prints for a batch. total = done + failed + pending. */
export interface BatchStatus extends Tally {
  version: number;
  batch: string;
  state: RunState | "listing";
  complete: boolean;
  pending: number;
  pagesPerSecond: number;
  secondsLeft: number | null;
  failures: Cause[];
  /** Volumes that lack a page or could not be written. It is there only when the run has ended with some. */
  volumeFailures?: VolumeFailure[];
  /** Why the batch is not moving, if a worker or the lack of a producer says so. */
  problem: string | null;
  out: string;
  run: string | null;
  priority: Priority | null;
  submitted: string | null;
  finished: string | null;
}

/** How far a run has come. */
export interface Standing {
  state: RunState;
  tally: Tally;
  failures: Cause[];
  volumeFailures?: VolumeFailure[];
  /** Recent speed, per second. */
  rates?: { sources: number; pages: number };
  problem?: string;
  finished?: string;
}

export function statusOf(submission: ListedSubmission, standing: Standing): BatchStatus {
  const { batch, run, plan, priority, submitted, listing } = submission;
  const { state, tally, failures, problem = null, finished = null } = standing;
  const { total, done, failed, skipped, reused, pages } = tally;
  const pending = total - done - failed;
  const rates = state === "running" ? standing.rates : undefined;
  // A retry's listing holds the pages of earlier runs.
  const ownPages = pages - listing.tally.pages;
  const overall = finished ? ownPages / Math.max(1, (Date.parse(finished) - Date.parse(submitted)) / 1000) : 0;
  return {
    version: BATCH_VERSION,
    batch,
    state,
    complete: state === "complete",
    ...{ total, done, failed, pending, skipped, reused, pages },
    pagesPerSecond: Number((rates?.pages ?? overall).toFixed(2)),
    secondsLeft: pending === 0 ? 0 : rates?.sources ? Math.round(pending / rates.sources) : null,
    failures: failures.toSorted((a, b) => b.count - a.count),
    ...(finished && standing.volumeFailures?.length ? { volumeFailures: standing.volumeFailures } : {}),
    problem: state === "running" ? problem : null,
    ...{ out: plan.out, run, priority, submitted, finished },
  };
}

export function standingOf(report: BatchStatus): Standing {
  const { state, total, done, failed, skipped, reused, pages, failures, finished } = report;
  const tally = { total, done, failed, skipped, reused, pages };
  return {
    state: state as RunState,
    tally,
    failures,
    volumeFailures: report.volumeFailures,
    finished: finished ?? undefined,
  };
}

/** A running batch that is known not to be moving, whatever its speed was. */
export function stalled(status: BatchStatus, problem: string): BatchStatus {
  if (status.state !== "running") return status;
  return { ...status, pagesPerSecond: 0, secondsLeft: null, problem: status.problem ?? problem };
}

/** A producer that has begun and not finished. */
export interface OpenListing {
  batch: string;
  out: string;
  /** Sources listed so far. */
  listed: number;
  /** Whether it was heard from lately. */
  alive: boolean;
}

/** A batch with an unfinished listing is never complete, whatever became of its earlier run. */
export function whileListing(
  earlier: BatchStatus | undefined,
  { batch, out, listed, alive }: OpenListing,
): BatchStatus {
  const blank = { ...emptyTally(), total: listed, pending: listed, pagesPerSecond: 0, failures: [] };
  return {
    ...(earlier ?? { version: BATCH_VERSION, batch, ...blank, out, run: null, priority: null, submitted: null }),
    state: "listing",
    complete: false,
    secondsLeft: null,
    finished: null,
    problem: alive ? null : "its listing is unfinished: if no submit is running, run the same one again",
  };
}
