import type { Entry, Store } from "@galley/storage";
import { checkBuckets, UsageError } from "@galley/storage";
import pMap from "p-map";
import { type Ledger, liveStatus } from "./ledger.ts";
import { BatchRecords } from "./records.ts";
import type { BatchStatus } from "./status.ts";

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

export function liveRegister(store: Store, ledger: Ledger): Register {
  return {
    all: async () => (await ledger.readAll()).map(liveStatus),
    async one(batch) {
      const live = await ledger.read(batch);
      if (!live) throw noSuchBatch(batch);
      return liveStatus(live);
    },
    async *entries(batch) {
      const submission = (await ledger.read(batch))?.current?.submission;
      if (!submission) return;
      const records = new BatchRecords(store, submission.plan.out, batch);
      yield* records.entries(submission, (chunk) => ledger.outcomes(submission, chunk));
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
