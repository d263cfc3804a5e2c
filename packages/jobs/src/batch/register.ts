import { checkBuckets, type Entry, isSourceFault, ServiceError, type Store, UsageError } from "@galley/storage";
import pMap from "p-map";
import type { Fleet } from "./fleet.ts";
import { type LiveBatch, liveStatus } from "./ledger.ts";
import { reconcile } from "./reconcile.ts";
import { BatchRecords } from "./records.ts";
import { type BatchStatus, stalled } from "./status.ts";
import { entriesOf } from "./submit.ts";

export function noSuchBatch(batch: string, out?: string): UsageError {
  if (out) return new UsageError(`there is no batch ${batch} under ${out}`);
  return new UsageError(`Redis knows no batch ${batch}: if it has lost it, add --out with the batch's output location`);
}

/** Where batches are looked up. */
export interface Register {
  all(): Promise<BatchStatus[]>;
  one(batch: string): Promise<BatchStatus>;
  entries(batch: string): AsyncIterable<Entry>;
}

/** Redis's counts, once Redis has been checked against storage. */
export function liveRegister(fleet: Fleet): Register {
  async function statusNow(known: LiveBatch, workers: number): Promise<BatchStatus> {
    const { batch } = liveStatus(known);
    try {
      const status = liveStatus((await reconcile(fleet, batch)) ?? known);
      return workers ? status : stalled(status, "no worker is running: start one with the same REDIS_URL");
    } catch (error) {
      if (!(error instanceof ServiceError || isSourceFault(error))) throw error;
      const status = liveStatus(known);
      return { ...status, problem: status.problem ?? `its record cannot be checked: ${error.message}` };
    }
  }
  return {
    async all() {
      const [batches, workers] = await Promise.all([fleet.ledger.readAll(), fleet.roster.workers()]);
      return pMap(batches, (live) => statusNow(live, workers.length), { concurrency: 32 });
    },
    async one(batch) {
      const [live, workers] = await Promise.all([fleet.ledger.read(batch), fleet.roster.workers()]);
      if (!live) throw noSuchBatch(batch);
      return statusNow(live, workers.length);
    },
    async *entries(batch) {
      const current = (await fleet.ledger.read(batch))?.current;
      if (current) yield* entriesOf(fleet, current);
    },
  };
}

/** Needs no Redis. */
export async function storedRegister(store: Store, out: string): Promise<Register> {
  await checkBuckets(store, [out]);
  const statusOf = (batch: string): Promise<BatchStatus | undefined> => new BatchRecords(store, out, batch).status();
  return {
    async all() {
      const statuses = await pMap(await BatchRecords.names(store, out), statusOf, { concurrency: 8 });
      return statuses.filter((status) => status !== undefined);
    },
    async one(batch) {
      const status = await statusOf(batch);
      if (!status) throw noSuchBatch(batch, out);
      return status;
    },
    async *entries(batch) {
      const records = new BatchRecords(store, out, batch);
      const { listed } = await records.latest();
      if (listed) yield* records.entries(listed);
    },
  };
}
