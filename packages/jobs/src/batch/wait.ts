import { setTimeout as sleep } from "node:timers/promises";
import { patiently } from "@galley/storage";
import { type Fleet, revive } from "./fleet.ts";
import { liveStatus } from "./ledger.ts";
import { noSuchBatch } from "./register.ts";
import type { BatchStatus } from "./status.ts";

const POLL_MS = 400;

/** Follows a batch to its end, through outages and a Redis that loses everything. */
export async function waitFor(
  fleet: Fleet,
  { batch, out }: BatchStatus,
  onStatus: (status: BatchStatus) => void,
  say: (news: string) => void,
): Promise<BatchStatus> {
  for (;;) {
    const live = await patiently(() => revive(fleet, batch, out), say, Number.POSITIVE_INFINITY);
    if (!live) throw noSuchBatch(batch, out);
    // Another producer's listing is waited for only while that producer lives.
    const status = liveStatus(live.current && !live.listing?.alive ? { current: live.current } : live);
    onStatus(status);
    if (status.finished || status.state === "cancelled") return status;
    await sleep(POLL_MS);
  }
}
