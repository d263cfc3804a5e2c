import { setTimeout as sleep } from "node:timers/promises";
import { patiently } from "@galley/storage";
import type { Fleet } from "./fleet.ts";
import { type LiveBatch, liveStatus } from "./ledger.ts";
import { reconcile } from "./reconcile.ts";
import { noSuchBatch } from "./register.ts";
import type { BatchStatus } from "./status.ts";

const POLL_MS = 250;
/** Between checks against storage, only Redis is asked. */
const RECONCILE_MS = 10_000;

/** Follows a batch to its end, through outages and a Redis that loses everything or goes back in time. */
export async function waitFor(
  fleet: Fleet,
  start: BatchStatus,
  onStatus: (status: BatchStatus) => void,
  say: (news: string) => void,
  signal?: AbortSignal,
): Promise<BatchStatus> {
  const { batch, out } = start;
  let [last, checked] = [start, Date.now()];
  const look = async (): Promise<LiveBatch | undefined> => {
    signal?.throwIfAborted();
    const live = await fleet.ledger.read(batch);
    const { run, listing } = live?.current?.submission ?? {};
    if (run === last.run && listing?.tally.total === last.total && Date.now() - checked < RECONCILE_MS) return live;
    checked = Date.now();
    return reconcile(fleet, batch, out);
  };
  for (;;) {
    const live = await patiently(look, say, Number.POSITIVE_INFINITY);
    if (!live) throw noSuchBatch(batch, out);
    // Another producer's listing is waited for only while that producer lives.
    last = liveStatus(live.current && !live.listing?.alive ? { current: live.current } : live);
    onStatus(last);
    if (last.finished || last.state === "cancelled") return last;
    await sleep(POLL_MS, undefined, { signal });
  }
}
