/** It is loaded only by `openFleet`, since it brings Redis and BullMQ. */
import { publishModel, SETTLE_SECONDS } from "@galley/command";
import { type BatchStatus, checkBatchName, checkNotifyUrl, PRIORITIES, type Priority } from "@galley/jobs";
import {
  type BatchName,
  connectRedis,
  control,
  joinFleet,
  liveRegister,
  liveStatus,
  noSuchBatch,
  type Request,
  reconcile,
  retry,
  submit,
  waitFor,
  watch,
} from "@galley/jobs/queue";
import { openStore, parseLocation } from "@galley/storage";
import { checkOptions } from "./options.ts";
import { type Inputs, RUN_RULES, type RunOptions, runOf } from "./runs.ts";

export interface FleetOptions {
  /** Default: REDIS_URL, or else Redis on this machine. */
  redisUrl?: string;
}

export interface SubmitOptions extends RunOptions {
  /** The batch's name. Default: made from the inputs and `out`. */
  batch?: string;
  priority?: Priority;
  /** A model's folder or s3:// prefix, to use in place of the shipped one. */
  model?: string;
  /** Where the summary is posted when the batch ends. */
  notify?: string;
}

export interface WatchOptions extends SubmitOptions {
  /** How long a file must stay as it is before it is read. Default: 10. */
  settleSeconds?: number;
  /** Ends the watch. What has been added is still read. */
  signal?: AbortSignal;
}

export interface FollowOptions {
  onStatus?(status: BatchStatus): void;
  /** Ends the waiting, and not the batch. */
  signal?: AbortSignal;
}

/** A name, or anything with a `batch` and an `out`, such as a status. With `out` it is found even if Redis has lost it. */
export type BatchReference = string | { batch: string; out?: string };

export interface GalleyFleet {
  /** Resolves once the batch is accepted. */
  submit(inputs: Inputs, options: SubmitOptions): Promise<BatchStatus>;
  /** Goes on adding sources as they arrive, until the signal fires or the batch is cancelled. */
  watch(inputs: Inputs, options: WatchOptions): Promise<BatchStatus>;
  status(batch: BatchReference): Promise<BatchStatus>;
  /** Resolves when the batch has ended, and waits out any outage. */
  follow(batch: BatchReference, options?: FollowOptions): Promise<BatchStatus>;
  retry(batch: BatchReference): Promise<BatchStatus>;
  pause(batch: BatchReference): Promise<BatchStatus>;
  resume(batch: BatchReference): Promise<BatchStatus>;
  cancel(batch: BatchReference): Promise<BatchStatus>;
  /** Ends the connection, and any `follow` or `watch`. A program does not exit until this is called. */
  close(): Promise<void>;
}

const SUBMIT_RULES = { ...RUN_RULES, batch: "text", priority: PRIORITIES, model: "text", notify: "text" } as const;
const quiet = (): void => {};

function nameOf(reference: BatchReference): BatchName {
  const { batch, out } = typeof reference === "string" ? { batch: reference, out: undefined } : reference;
  return { batch: checkBatchName(batch), out: out && parseLocation(out) };
}

export async function connectFleet(options: FleetOptions): Promise<GalleyFleet> {
  checkOptions("openFleet", options, { redisUrl: "text" });
  const redis = await connectRedis(options.redisUrl ?? process.env.REDIS_URL, false);
  const fleet = joinFleet(openStore(), redis);
  const closing = new AbortController();
  const until = (signal?: AbortSignal): AbortSignal => AbortSignal.any([closing.signal, ...(signal ? [signal] : [])]);

  async function requestOf(inputs: Inputs, given: SubmitOptions): Promise<Request> {
    const { selection, plan } = runOf(inputs, given);
    const notify = given.notify === undefined ? undefined : [checkNotifyUrl(given.notify)];
    const models = await publishModel(fleet.store, given, plan);
    return { batch: given.batch, selection, plan, priority: given.priority ?? "normal", notify, models };
  }

  async function status(reference: BatchReference): Promise<BatchStatus> {
    const { batch, out } = nameOf(reference);
    if (!out) return liveRegister(fleet).one(batch);
    const live = await reconcile(fleet, batch, out);
    if (!live) throw noSuchBatch(batch, out);
    return live.detached ? liveStatus(live) : liveRegister(fleet).one(batch);
  }

  return {
    async submit(inputs, given) {
      checkOptions("submit", given, SUBMIT_RULES);
      return liveStatus(await submit(fleet, await requestOf(inputs, given), quiet));
    },
    async watch(inputs, given) {
      checkOptions("watch", given, { ...SUBMIT_RULES, settleSeconds: "a number above 0", signal: "anything" });
      const { settleSeconds = SETTLE_SECONDS, signal } = given;
      return watch(fleet, await requestOf(inputs, given), { settleSeconds, signal: until(signal), say: quiet });
    },
    status,
    async follow(batch, given = {}) {
      checkOptions("follow", given, { onStatus: "anything", signal: "anything" });
      return waitFor(fleet, await status(batch), given.onStatus ?? quiet, quiet, until(given.signal));
    },
    retry: async (batch) => liveStatus(await retry(fleet, nameOf(batch), quiet)),
    pause: async (batch) => liveStatus(await control(fleet, nameOf(batch), "paused")),
    resume: async (batch) => liveStatus(await control(fleet, nameOf(batch), "running")),
    cancel: async (batch) => liveStatus(await control(fleet, nameOf(batch), "cancelled")),
    async close() {
      closing.abort();
      redis.disconnect();
    },
  };
}
