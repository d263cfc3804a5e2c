import type { Entry } from "@galley/storage";
import { UsageError } from "@galley/storage";
import { type Fleet, revive, wake } from "./fleet.ts";
import type { LiveBatch, LiveRun } from "./ledger.ts";
import { emptyListing, storeListing } from "./listing.ts";
import { BatchRecords } from "./records.ts";
import { noSuchBatch } from "./register.ts";
import type { RunState } from "./status.ts";
import { newRunId } from "./submission.ts";
import { launch } from "./submit.ts";

/** With `out`, a batch that Redis has lost is first rebuilt from storage. */
export interface BatchName {
  batch: string;
  out?: string;
}

async function find(fleet: Fleet, { batch, out }: BatchName): Promise<LiveBatch> {
  const live = await (out ? revive(fleet, batch, out) : fleet.ledger.read(batch));
  if (!live) throw noSuchBatch(batch, out);
  return live;
}

function unlisted(batch: string): UsageError {
  return new UsageError(`the listing of ${batch} is unfinished: wait for its submit, or run the same one again`);
}

/** Pauses, resumes or cancels. Pages that are being read are finished; the queue drops the rest. */
export async function control(fleet: Fleet, name: BatchName, state: Exclude<RunState, "complete">): Promise<LiveBatch> {
  const live = await find(fleet, name);
  if (!live.current) throw unlisted(name.batch);
  const was = live.current.state;
  if (was === "cancelled" && state !== "cancelled") {
    throw new UsageError(`${name.batch} was cancelled: use galley retry to take it up again`);
  }
  await fleet.ledger.control(live.current.submission, state);
  return (await wake(fleet, name.batch)) ?? live;
}

async function* failedAsPending(entries: AsyncIterable<Entry>): AsyncIterable<Entry> {
  // The listed revision is left out, since the source may have been mended.
  for await (const entry of entries) {
    yield entry.status === "failed" ? { uri: entry.uri, name: entry.name, status: "pending" } : entry;
  }
}

function hasRetries({ state, tally }: LiveRun): boolean {
  return tally.failed > 0 || (state === "cancelled" && tally.done < tally.total);
}

/** Starts a new run from the last one's record: what is done stays done, and all else is pending. */
export async function retry(fleet: Fleet, name: BatchName, say: (news: string) => void): Promise<LiveBatch> {
  const live = await find(fleet, name);
  if (!live.current || live.listing) throw unlisted(name.batch);
  if (!hasRetries(live.current)) {
    say(`${name.batch} has nothing to retry`);
    return live;
  }
  const last = live.current.submission;
  const records = new BatchRecords(fleet.store, last.plan.out, last.batch);
  const entries = records.entries(last, (chunk) => fleet.ledger.outcomes(last, chunk));
  const next = { ...last, run: newRunId(last.run), submitted: new Date().toISOString(), listing: emptyListing() };
  await storeListing(records, next.run, failedAsPending(entries), next.listing, say);
  return launch(fleet, next, say);
}
