/** What the commands that deal in batches share. It is loaded only by them, since it brings Redis and BullMQ. */
import { type Fleet, joinFleet } from "@galley/jobs/batch/fleet";
import { type LiveBatch, liveStatus } from "@galley/jobs/batch/ledger";
import { connectRedis } from "@galley/jobs/batch/redis";
import type { BatchStatus } from "@galley/jobs/batch/status";
import { openStore } from "@galley/jobs/store/open";
import { waitFor } from "@galley/producer/wait";
import type { FollowFlags } from "./options.ts";
import { describe } from "./status-view.ts";
import { EXIT, startProgress, warn } from "./terminal.ts";

async function follow(fleet: Fleet, start: BatchStatus): Promise<BatchStatus> {
  warn(`Waiting for the workers to read ${start.batch}. Ctrl-C leaves it running.`);
  const progress = await startProgress();
  let troubled = false;
  const show = ({ done, failed, total, state, pagesPerSecond, problem }: BatchStatus): void => {
    progress.update(done + failed, total, state === "running" ? `${pagesPerSecond} pages/s, ${failed} failed` : state);
    if (problem && !troubled) progress.say(problem);
    troubled = Boolean(problem);
  };
  return waitFor(fleet, start, show, progress.say).finally(progress.stop);
}

/** Changes a batch, waits for it if asked to, and prints how it stands. */
export async function actOnBatch(flags: FollowFlags, act: (fleet: Fleet) => Promise<LiveBatch>): Promise<void> {
  const redis = await connectRedis(process.env.REDIS_URL, false);
  try {
    const fleet = joinFleet(openStore(), redis);
    let status = liveStatus(await act(fleet));
    if (flags.wait) status = await follow(fleet, status);
    console.log(flags.json ? JSON.stringify(status) : describe(status));
    if (flags.wait && status.done < status.total) process.exitCode = EXIT.someFailed;
  } finally {
    redis.disconnect();
  }
}
