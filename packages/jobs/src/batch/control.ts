import { type Entry, UsageError } from "@galley/storage";
import { type Fleet, wake } from "./fleet.ts";
import { launch, nameInUse, predecessor, publish } from "./launch.ts";
import type { LiveBatch, LiveRun } from "./ledger.ts";
import { emptyListing, storeListing } from "./listing.ts";
import { isUnderWay, reconcile } from "./reconcile.ts";
import { BatchRecords } from "./records.ts";
import { noSuchBatch } from "./register.ts";
import type { SteeredState } from "./status.ts";
import { newRunId } from "./submission.ts";
import { entriesOf } from "./submit.ts";

/** `out` finds a batch that Redis has lost, or whose name has since been given to another. */
export interface BatchName {
  batch: string;
  out?: string;
}

function unlisted(batch: string): UsageError {
  return new UsageError(`the listing of ${batch} is unfinished: wait for its submit, or run the same one again`);
}

async function find(fleet: Fleet, { batch, out }: BatchName): Promise<LiveBatch & { current: LiveRun }> {
  const live = await reconcile(fleet, batch, out);
  if (!live) throw noSuchBatch(batch, out);
  if (!live.current) throw unlisted(batch);
  return { ...live, current: live.current };
}

/** Pauses, resumes or cancels. Pages that are being read are finished; the queue drops the rest. */
export function control(fleet: Fleet, name: BatchName, state: SteeredState): Promise<LiveBatch> {
  return fleet.ledger.exclusively(name.batch, async () => {
    const live = await find(fleet, name);
    const { submission, state: was, epoch } = live.current;
    if (was === "cancelled" && state !== "cancelled") {
      throw new UsageError(`${name.batch} was cancelled: use galley retry to take it up again`);
    }
    // A watched batch is complete whenever it has caught up, and can still be stopped then.
    const reopens = was === "complete" && submission.watch && state !== "running";
    if (!isUnderWay(live.current) && !reopens) return live;
    if (live.detached && state === "running") throw nameInUse(name.batch);
    const records = new BatchRecords(fleet.store, name.out ?? submission.plan.out, name.batch);
    await records.writeControl(submission.run, state, Math.max(Date.now(), epoch + 1));
    if (reopens) await records.append(submission, []);
    const changed = await publish(fleet, submission);
    await wake(fleet, submission);
    return changed;
  });
}

/**
 * Starts a new run that differs from the last one only in its listing.
 * @returns Nothing if the batch has changed meanwhile.
 */
export async function relist(
  fleet: Fleet,
  earlier: LiveRun,
  entries: AsyncIterable<Entry>,
  say: (news: string) => void,
): Promise<LiveBatch | undefined> {
  const last = earlier.submission;
  const records = new BatchRecords(fleet.store, last.plan.out, last.batch);
  const next = { ...last, run: newRunId(last.run), submitted: new Date().toISOString(), listing: emptyListing() };
  await storeListing(records, next.run, entries, next.listing, say);
  const live = await launch(fleet, next, earlier, say);
  if (!live) await records.withdraw(next.run, next.listing.chunks);
  return live;
}

async function* failedAsPending(entries: AsyncIterable<Entry>): AsyncIterable<Entry> {
  for await (const entry of entries) {
    if (entry.status === "failed" && !entry.unlisted) {
      // The listed revision is left out, since the source may have been mended.
      const { revision, pages, error, ...source } = entry;
      yield { ...source, status: "pending" };
    } else {
      yield entry;
    }
  }
}

function hasRetries({ state, tally, submission, volumeFailures = [] }: LiveRun): boolean {
  return (
    tally.failed + volumeFailures.length > 0 ||
    (state === "cancelled" && (tally.done < tally.total || Boolean(submission.plan.volume)))
  );
}

/** Starts a new run from the last one's record: what is done stays done, and all else is pending. */
export async function retry(fleet: Fleet, name: BatchName, say: (news: string) => void): Promise<LiveBatch> {
  for (;;) {
    const live = await find(fleet, name);
    if (live.listing) throw unlisted(name.batch);
    const { submission } = live.current;
    const stored = await new BatchRecords(fleet.store, submission.plan.out, name.batch).readState(submission);
    // Redis has not yet counted the record of a run that it lost.
    if (!hasRetries(live.current) && !stored.report.failed) {
      say(`${name.batch} has nothing to retry`);
      return live;
    }
    await predecessor(fleet, name.batch, submission.plan.out);
    const next = await relist(fleet, live.current, failedAsPending(entriesOf(fleet, live.current)), say);
    if (next) return next;
  }
}
