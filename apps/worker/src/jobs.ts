import type { ListedSubmission } from "@galley/jobs";
import {
  BatchRecords,
  type JobContext,
  LONG_DOCUMENT,
  postSummary,
  processShare,
  processSource,
  type Share,
} from "@galley/jobs";
import type { Fleet, NotifyJob } from "@galley/jobs/queue";
import {
  type FeedJob,
  type JobData,
  jobPriority,
  type PagesJob,
  type SourceJob,
  type VolumesJob,
  wake,
} from "@galley/jobs/queue";
import { backoffMs, isPassing, isSourceFault, isWorking, messageOf, type Outcome, unavailable } from "@galley/storage";
import { Semaphore } from "async-mutex";
import { DelayedError, type Job, WaitingChildrenError } from "bullmq";
import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import { feed } from "./feeder.ts";
import type { Metrics } from "./metrics.ts";
import type { ModelCache } from "./models.ts";
import { writeShare } from "./volumes.ts";
import type { BatchWatchdog } from "./watchdog.ts";

/** A job that has lost this many workers is started alone, so that if it is the killer it takes no other along. */
const SUSPECT_STALLS = 2;
const TRIALS = 5;
/** Each worker that takes part downloads the whole document, so the parts are few. */
const MOST_PARTS = 32;
/** After this many attempts to share a document out, its own job reads what is left. */
const ROUNDS = 3;
/** A receiver that is away is tried for this long after the batch's end, at ever longer intervals. */
const NOTIFY = { giveUpMs: 3 * 24 * 3600_000, longestWaitMs: 600_000 };

export interface WorkerServices {
  fleet: Fleet;
  context: JobContext;
  watchdog: BatchWatchdog;
  models: ModelCache;
  metrics: Metrics;
  log: Logger;
  tries: number;
}

type ReadingJob = Job<SourceJob | PagesJob>;

async function putBack(job: Job<JobData>, change: Partial<JobData>, delayMs: number): Promise<never> {
  await job.updateData({ ...job.data, ...change } as JobData);
  await job.moveToDelayed(Date.now() + delayMs, job.token);
  throw new DelayedError();
}

/** Does what each kind of job asks. A job ends only with an outcome in the ledger, or when nobody wants it. */
export class Jobs {
  private readonly slots: Semaphore;
  /** Batches whose lasting problem was logged in the last minute. Each of their jobs meets it. */
  private readonly logged = new LRUCache<string, true>({ max: 1000, ttl: 60_000 });

  constructor(private readonly services: WorkerServices) {
    this.slots = new Semaphore(services.context.pool.maxInFlight);
  }

  async process(job: Job<JobData>): Promise<void> {
    const { data } = job;
    const log = this.services.log.child({
      batch: data.batch,
      source: "source" in data ? data.source.uri : undefined,
    });
    try {
      if (data.kind === "feed") await this.feed(job, data, log);
      else if (data.kind === "notify") await this.notify(job, data, log);
      else if (data.kind === "volumes") await this.volumes(data, log);
      else await this.admit(job as ReadingJob, log);
    } catch (error) {
      if (error instanceof DelayedError || error instanceof WaitingChildrenError) throw error;
      await this.setback(job, error, log);
    }
  }

  /** A call for the feeder that came during its round found its job still there, and is answered now. */
  async afterward({ data }: Job<JobData>): Promise<void> {
    const { ledger, queue } = this.services.fleet;
    const run = data.kind === "feed" ? (await ledger.read(data.batch))?.current : undefined;
    if (run?.due && !run.finished) await queue.feed(run.submission, run.due);
  }

  private async feed(job: Job<JobData>, data: FeedJob, log: Logger): Promise<void> {
    await this.services.watchdog.confirm(data);
    const ended = await feed(this.services.fleet, data, Boolean(data.waits || job.stalledCounter));
    if (!ended) return;
    const { state, total, done, failed, pending, skipped } = ended;
    log.info({ state, total, done, failed, pending, skipped }, "batch ended");
  }

  private async volumes(data: VolumesJob, log: Logger): Promise<void> {
    const { fleet, watchdog, context } = this.services;
    await watchdog.confirm(data);
    const run = (await fleet.ledger.read(data.batch))?.current;
    if (run?.state !== "running" || run.submission.run !== data.run || run.submission.listing.chunks !== data.chunks)
      return;
    const outcome = await writeShare(context, run.submission, data);
    for (const { uri, code, message } of outcome.failures)
      log.warn({ volume: uri, code, error: message }, "volume failed");
    await fleet.ledger.noteShare(data, data.share, { ...outcome, chunks: data.chunks });
    await wake(fleet, data);
  }

  /** The notice is marked in storage only after every receiver has taken it, so each gets it at least once. */
  private async notify(job: Job<JobData>, data: NotifyJob, log: Logger): Promise<void> {
    const { fleet, watchdog } = this.services;
    const { batch, run, out, summary } = data;
    watchdog.watch(batch, out);
    const posts = await Promise.allSettled(data.urls.map((url) => postSummary(url, summary)));
    const urls = data.urls.filter((_, i) => posts[i].status === "rejected");
    const error = posts.flatMap((post) => (post.status === "rejected" ? messageOf(post.reason) : [])).join("; ");
    const age = Date.now() - Date.parse(summary.finished as string);
    if (urls.length && age < NOTIFY.giveUpMs) {
      const waits = (data.waits ?? 0) + 1;
      const delayMs = Math.max(backoffMs(waits), Math.min(NOTIFY.longestWaitMs, Math.round(age / 4)));
      log.warn({ error, delayMs }, "will notify again");
      await putBack(job, { urls, waits }, delayMs);
    }
    if (urls.length) return log.error({ error }, "gave up notifying");
    await job.updateData({ ...data, urls });
    await new BatchRecords(fleet.store, out, batch).writeNotified(run, summary.finished as string);
    log.info("notified");
  }

  private async admit(job: ReadingJob, log: Logger): Promise<void> {
    const { fleet, watchdog, context } = this.services;
    await watchdog.confirm(job.data);
    const submission = (await fleet.ledger.wanted(job.data)) && (await watchdog.submission(job.data));
    if (!submission) return;
    if (job.stalledCounter < SUSPECT_STALLS) return this.slots.runExclusive(() => this.read(job, submission, log));

    const alone = async (): Promise<void> => {
      const { trials = 0 } = job.data;
      if (trials >= TRIALS) {
        const message = `${trials} workers died while reading it alone`;
        return this.settle(job.data, { status: "failed", pages: 0, error: { code: "worker-lost", message } }, log);
      }
      await job.updateData({ ...job.data, trials: trials + 1 });
      // The trial counts only if this worker does not live to take it back.
      await this.read(job, submission, log).catch(async (error) => {
        await job.updateData({ ...job.data, trials });
        throw error;
      });
    };
    await this.slots.runExclusive(alone, context.pool.maxInFlight);
  }

  private read(job: ReadingJob, submission: ListedSubmission, log: Logger): Promise<void> {
    return this.services.models.use(submission, (context) => this.readWith(context, job, submission, log));
  }

  private async readWith(
    context: JobContext,
    job: ReadingJob,
    { plan, priority }: ListedSubmission,
    log: Logger,
  ): Promise<void> {
    const { data } = job;
    if (data.kind === "pages") {
      await processShare(context, plan, data);
      log.info({ from: data.numbers[0], to: data.numbers.at(-1) }, "pages read");
      return;
    }
    const { rounds = 0 } = data;
    if (rounds) await this.awaitParts(job);
    const started = performance.now();
    const outcome = await processSource(context, plan, data.source, rounds < ROUNDS);
    if (outcome.status !== "shared") {
      return this.settle(data, outcome, log.child({ ms: Math.round(performance.now() - started) }));
    }
    log.info({ pages: outcome.numbers.length }, "pages shared out");
    await this.shareOut(job, outcome, rounds + 1, jobPriority(priority, true));
    await this.awaitParts(job);
    await putBack(job as Job<JobData>, {}, 0);
  }

  private async shareOut(job: ReadingJob, share: Share, round: number, priority: number): Promise<void> {
    const { batch, run, chunk, index } = job.data;
    const { source, formats, numbers } = share;
    const size = Math.max(LONG_DOCUMENT / 2, Math.ceil(numbers.length / MOST_PARTS));
    const parts = Array.from({ length: Math.ceil(numbers.length / size) }, (_, i): PagesJob => {
      const part = numbers.slice(i * size, (i + 1) * size);
      return { kind: "pages", batch, run, chunk, index, source, formats, numbers: part };
    });
    // With the revision, this worker knows its kept copy when the job comes back.
    await job.updateData({ ...job.data, source, rounds: round } as SourceJob);
    await job.changePriority({ priority });
    const parent = { id: job.id as string, queue: job.queueQualifiedName };
    await this.services.fleet.queue.add(parts, { priority, parent, removeDependencyOnFailure: true }, round);
  }

  /** Sets the job aside while any of its parts is unfinished. BullMQ queues it again after the last. */
  private async awaitParts(job: ReadingJob): Promise<void> {
    if (await job.moveToWaitingChildren(job.token as string)) throw new WaitingChildrenError();
  }

  /** A part just ends: the document's own job finds the pages missing and answers for them. */
  private async settle(data: SourceJob | PagesJob, outcome: Outcome, log: Logger): Promise<void> {
    const { fleet, metrics } = this.services;
    const first = data.kind === "source" && (await fleet.ledger.settle(data, data.source.uri, outcome));
    if (!first) return;
    if (first.due) await fleet.queue.feed(data, first.due);
    metrics.source(outcome);
    if (outcome.status === "done") log.info({ pages: outcome.pages, reused: Boolean(outcome.reused) }, "source done");
    else log.warn({ pages: outcome.pages, code: outcome.error.code, error: outcome.error.message }, "source failed");
  }

  /** A try counts against a source only when storage is otherwise working, so no outage can fail it. */
  private async setback(job: Job<JobData>, error: unknown, log: Logger): Promise<void> {
    const { fleet, watchdog, context, metrics } = this.services;
    const { data } = job;
    if (data.kind === "pages" && isSourceFault(error)) return;
    if (context.stopping?.aborted) return putBack(job, {}, 0);
    const submission = "source" in data && isPassing(error) ? await watchdog.submission(data) : undefined;
    const itsOwn = submission && (await isWorking(fleet.store, submission.plan.out));
    const [waits, tries] = [(data.waits ?? 0) + 1, (data.tries ?? 0) + (itsOwn ? 1 : 0)];
    if ("source" in data && tries >= this.services.tries) return this.settle(data, unavailable(error as Error), log);
    const delayMs = backoffMs(waits);
    metrics.retry();
    if (isPassing(error) || !this.logged.has(data.batch)) {
      log.warn({ error: messageOf(error), delayMs }, "will try again");
      if (!isPassing(error)) this.logged.set(data.batch, true);
    }
    if (!itsOwn) await fleet.ledger.note(data, "problem", messageOf(error));
    await putBack(job, { waits, tries }, delayMs);
  }
}
