import { emptyTally, type Tally } from "@galley/storage";
import { BATCH_VERSION, type Cause, type ListedSubmission, type Priority } from "./submission.ts";

export type RunState = "running" | "paused" | "cancelled" | "complete";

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
  /** Recent speed, per second. */
  rates?: { sources: number; pages: number };
  problem?: string;
  finished?: string;
}

export function statusOf({ batch, run, plan, priority, submitted }: ListedSubmission, standing: Standing): BatchStatus {
  const { state, tally, failures, problem = null, finished = null } = standing;
  const { total, done, failed, skipped, reused, pages } = tally;
  const pending = total - done - failed;
  const rates = state === "running" ? standing.rates : undefined;
  const overall = finished ? pages / Math.max(1, (Date.parse(finished) - Date.parse(submitted)) / 1000) : 0;
  return {
    version: BATCH_VERSION,
    batch,
    state,
    complete: state === "complete",
    ...{ total, done, failed, pending, skipped, reused, pages },
    pagesPerSecond: Number((rates?.pages ?? overall).toFixed(2)),
    secondsLeft: pending === 0 ? 0 : rates?.sources ? Math.round(pending / rates.sources) : null,
    failures: failures.toSorted((a, b) => b.count - a.count),
    problem: state === "running" ? problem : null,
    ...{ out: plan.out, run, priority, submitted, finished },
  };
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
