import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { JobContext } from "@galley/jobs";
import { Downloads } from "@galley/jobs";
import {
  connectRedis,
  fromRedis,
  type JobData,
  joinFleet,
  QUEUE,
  queueOptions,
  type WorkerReport,
} from "@galley/jobs/queue";
import { messageOf, openStore } from "@galley/storage";
import { Worker } from "bullmq";
import { pino } from "pino";
import { fleetGate } from "./host-gate.ts";
import { serveProbes } from "./http.ts";
import { Jobs } from "./jobs.ts";
import { Metrics } from "./metrics.ts";
import { ModelCache } from "./models.ts";
import { BatchWatchdog } from "./watchdog.ts";

const TEND_MS = 3000;
const PROBE_MS = 2000;
/** After the drain's deadline, the time for handing unfinished jobs back. */
const HAND_BACK_MS = 2000;

export interface WorkerOptions {
  host: string;
  port?: number;
  drainSeconds: number;
  /** How long a silent worker keeps its jobs. */
  leaseSeconds: number;
  tries: number;
  stallSeconds: number;
  /** Fires when the worker is to stop. */
  stopping: AbortSignal;
}

/** Whether the work succeeded in time. */
async function within(ms: number, work: Promise<unknown>): Promise<boolean> {
  const settled = work.then(
    () => true,
    () => false,
  );
  return Promise.race([settled, sleep(ms, false, { ref: false })]);
}

/** Takes jobs until told to stop, then drains. The caller ends the process, since Redis may be holding a socket. */
export async function runWorker(given: JobContext, options: WorkerOptions): Promise<void> {
  const redis = await connectRedis(process.env.REDIS_URL, true);
  const log = pino({ timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } });
  const { stopping, tries } = options;
  const { pool, identity } = given;
  const store = openStore(options.stallSeconds, fleetGate(redis));
  const fleet = joinFleet(store, redis);
  const metrics = new Metrics();
  const watchdog = new BatchWatchdog(fleet, log);
  const { roster } = fleet;
  const self: WorkerReport = {
    host: hostname(),
    pid: process.pid,
    version: identity.version,
    engines: pool.size,
    busy: 0,
    pages: 0,
  };
  const onPage: JobContext["onPage"] = (page) => {
    self.pages++;
    metrics.page(page);
  };
  const context = {
    ...given,
    store,
    downloads: new Downloads(store),
    onNotice: (message: string) => log.warn(message),
    stopping,
    onPage,
    onStage: metrics.stage.bind(metrics),
  };
  const jobs = new Jobs({ fleet, context, watchdog, models: new ModelCache(context), metrics, log, tries });

  // A worker whose engine cannot start should say so now, not take jobs.
  await pool.use((engine) => engine.start());
  pool.expect(Number.POSITIVE_INFINITY);
  let port: number | undefined;
  if (options.port !== undefined) {
    metrics.includeProcess();
    const server = await serveProbes(options.host, options.port, {
      async unready() {
        if (stopping.aborted) return "draining";
        return redis.status === "ready" && (await within(PROBE_MS, redis.ping()))
          ? undefined
          : "Redis is not answering";
      },
      async metrics() {
        metrics.samplePool(pool);
        if (redis.status === "ready") await within(PROBE_MS, metrics.sampleFleet(fleet));
        return metrics.registry.metrics();
      },
    });
    port = (server.address() as AddressInfo).port;
  }

  const worker = new Worker<JobData>(QUEUE, (job) => jobs.process(job), {
    ...queueOptions(redis),
    autorun: false,
    concurrency: pool.maxInFlight,
    lockDuration: options.leaseSeconds * 1000,
    stalledInterval: (options.leaseSeconds * 1000) / 2,
    // BullMQ would fail the innocent jobs of a lost worker along with the guilty. Jobs decides instead.
    maxStalledCount: Number.MAX_SAFE_INTEGER,
    runRetryDelay: 1000,
  });
  worker.on("error", (error) => log.warn({ error: messageOf(error) }, "queue error"));
  worker.on("completed", (job) => jobs.afterward(job).catch(() => {}));
  // BullMQ does not try to start a second time, and its loop would spin on the first failure.
  await fromRedis(worker.waitUntilReady());
  redis.on("close", () => watchdog.doubt());
  void worker.run();
  log.info({ engines: pool.size, port, ...identity }, "worker ready");

  const tend = async (): Promise<void> => {
    let reported: number | undefined;
    while (!stopping.aborted) {
      try {
        const at = Date.now();
        if ((await roster.report({ ...self, busy: pool.busy }, at)) !== reported) watchdog.doubt();
        reported = at;
        await watchdog.tend();
      } catch (error) {
        log.warn({ error: messageOf(error) }, "cannot check on the batches");
      }
      await sleep(TEND_MS);
    }
  };
  void tend();

  if (!stopping.aborted) await once(stopping, "abort");
  log.info({ seconds: options.drainSeconds }, "draining");
  const closed = worker.close();
  const drained = await within(options.drainSeconds * 1000, closed);
  await pool.close();
  if (!drained) await within(HAND_BACK_MS, closed);
  if (redis.status === "ready") await within(PROBE_MS, roster.leave(self));
  log.info({ drained }, "worker stopped");
}
