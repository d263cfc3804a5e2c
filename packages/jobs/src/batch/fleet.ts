import type { Store } from "@galley/storage";
import { Ledger, type RunId } from "./ledger.ts";
import { WorkQueue } from "./queue.ts";
import type { Connection } from "./redis.ts";
import { Roster } from "./roster.ts";

/** What producers and workers share. */
export interface Fleet {
  store: Store;
  ledger: Ledger;
  queue: WorkQueue;
  roster: Roster;
}

export function joinFleet(store: Store, redis: Connection): Fleet {
  return { store, ledger: new Ledger(redis), queue: new WorkQueue(redis), roster: new Roster(redis) };
}

/** Asks for a round of the run's feeder now, in which it also looks for lost jobs. It does no harm when repeated. */
export async function wake({ ledger, queue }: Fleet, id: RunId): Promise<void> {
  if (await ledger.callFeeder(id)) await queue.feed(id, "now");
}
