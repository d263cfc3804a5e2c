/** What the commands that deal in batches share. It is loaded only by them, since it brings Redis and BullMQ. */

import type { FollowFlags } from "@galley/command";
import { counted, EXIT, startProgress, warn } from "@galley/command";
import type { BatchStatus } from "@galley/jobs";
import {
  type BatchName,
  connectRedis,
  control,
  type Fleet,
  joinFleet,
  liveStatus,
  nameOf,
  type Request,
  retry,
  submit,
  waitFor,
  watch,
} from "@galley/jobs/queue";
import { openStore } from "@galley/storage";
import { describe } from "./status-view.ts";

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
async function actOnBatch(flags: FollowFlags, act: (fleet: Fleet) => Promise<BatchStatus>): Promise<void> {
  const redis = await connectRedis(process.env.REDIS_URL, false);
  try {
    const fleet = joinFleet(openStore(), redis);
    let status = await act(fleet);
    if (flags.wait) status = await follow(fleet, status);
    console.log(flags.json ? JSON.stringify(status) : describe(status));
    if (flags.wait && (status.done < status.total || status.volumeFailures || status.state === "cancelled"))
      process.exitCode = EXIT.someFailed;
  } finally {
    redis.disconnect();
  }
}

export function startBatch(request: Request, flags: FollowFlags): Promise<void> {
  return actOnBatch(flags, (fleet) => submit(fleet, request, warn).then(liveStatus));
}

export function watchBatch(request: Request, flags: FollowFlags & { settleSeconds: number }): Promise<void> {
  const stop = new AbortController();
  // The listener goes with the first signal, so a second ends the process at once.
  for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => stop.abort());
  return actOnBatch(flags, (fleet) => {
    warn(`Watching for the batch ${nameOf(request)}. Ctrl-C stops adding to it.`);
    return watch(fleet, request, {
      settleSeconds: flags.settleSeconds,
      signal: stop.signal,
      say: warn,
      onAdded: ({ total }, sources) => warn(`Added ${counted(sources, "source")}, which makes ${total}`),
    });
  });
}

/** Without a state, the batch's failures are tried again. */
export function controlBatch(
  name: BatchName,
  state: "paused" | "running" | "cancelled" | undefined,
  flags: FollowFlags,
): Promise<void> {
  return actOnBatch(flags, (fleet) =>
    (state ? control(fleet, name, state) : retry(fleet, name, warn)).then(liveStatus),
  );
}
