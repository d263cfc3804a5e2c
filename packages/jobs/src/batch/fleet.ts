import type { Store } from "@galley/storage";
import { Ledger, type LiveBatch, type LiveRun } from "./ledger.ts";
import { WorkQueue } from "./queue.ts";
import { BatchRecords } from "./records.ts";
import type { Connection } from "./redis.ts";
import type { RunState } from "./status.ts";

/** What producers and workers share. */
export interface Fleet {
  store: Store;
  ledger: Ledger;
  queue: WorkQueue;
}

export function joinFleet(store: Store, redis: Connection): Fleet {
  return { store, ledger: new Ledger(redis), queue: new WorkQueue(redis) };
}

/** A paused batch has no jobs at all, so that its fleet can scale to zero. */
export function needsFeeder({ state, finished }: LiveRun): boolean {
  return !finished && state !== "paused";
}

/** Makes sure that the batch has a feeder if it needs one. It does no harm when it has. */
export async function wake({ ledger, queue }: Fleet, batch: string): Promise<LiveBatch | undefined> {
  const live = await ledger.read(batch);
  if (live?.current && needsFeeder(live.current)) {
    const { submission, epoch } = live.current;
    await queue.add([{ kind: "feed", batch, run: submission.run, out: submission.plan.out, epoch }]);
  }
  return live;
}

/** Like `wake`, but first rebuilds the batch from storage if Redis has lost it. */
export async function revive(fleet: Fleet, batch: string, out: string): Promise<LiveBatch | undefined> {
  const live = await wake(fleet, batch);
  if (live?.current) return live;
  const records = new BatchRecords(fleet.store, out, batch);
  const { newest, listed } = await records.latest();
  if (listed) {
    const { state, finished, failures, total, done, failed, skipped, reused, pages } = await records.readReport(listed);
    // An unfinished run is counted afresh, as its feeder meets each chunk of the record.
    const counts = finished
      ? { tally: { total, done, failed, skipped, reused, pages }, failures, finished }
      : listed.listing;
    await fleet.ledger.commit(listed, { state: state as RunState, ...counts });
  }
  if (newest && !newest.listing && !live) await fleet.ledger.announce(newest, { batch, out, listed: 0, alive: false });
  return wake(fleet, batch);
}
