import type { Source } from "@galley/storage";
import { type JobsOptions, Queue } from "bullmq";
import type { Share } from "../results/process-source.ts";
import type { Due, Place, RunId } from "./ledger.ts";
import { type Connection, fromRedis, queueOptions } from "./redis.ts";
import type { BatchStatus } from "./status.ts";
import { type ListedSubmission, PRIORITIES, type Priority } from "./submission.ts";

export const QUEUE = "ocr";
/** A job that needs a worker is in one of these, so an autoscaler must watch them all. */
const WORK_STATES = ["wait", "prioritized", "active", "delayed"] as const;

/** How far a run's speed, and its progress in storage, may lag. */
const SOON_MS = 2000;

/** What a job has been through. */
interface History {
  /** Times that it was put back, which sets the next wait. */
  waits?: number;
  /** Of those, the times that storage was otherwise working. */
  tries?: number;
  /** Times that it was started alone, under suspicion of killing workers. */
  trials?: number;
}

export interface FeedJob extends RunId, History {
  kind: "feed";
}

export interface NotifyJob extends RunId, History {
  kind: "notify";
  out: string;
  /** The URLs that have not yet taken the summary. */
  urls: string[];
  summary: BatchStatus;
}

export interface VolumesJob extends RunId, History {
  kind: "volumes";
  share: number;
  chunks: number;
}

export interface SourceJob extends Place, History {
  kind: "source";
  source: Source;
  /** Times that its pages were shared out. */
  rounds?: number;
}

export interface PagesJob extends Place, History, Omit<Share, "status"> {
  kind: "pages";
}

export type JobData = FeedJob | NotifyJob | VolumesJob | SourceJob | PagesJob;

/** Lower runs first. A document that is under way goes before the rest of its batch, and feeders before all. */
export function jobPriority(priority: Priority, underWay: boolean): number {
  return 2 * PRIORITIES.indexOf(priority) + (underWay ? 1 : 2);
}

/** Ids are fixed by a job's place, so adding one again while it exists does nothing. BullMQ forbids colons. */
function idOf(data: JobData, round = 0): string {
  if (data.kind === "feed") return `feed-${data.run}`;
  if (data.kind === "volumes") return `volumes-${data.run}-${data.chunks}-${data.share}`;
  if (data.kind === "notify") return `notify-${data.run}-${Date.parse(data.summary.finished as string)}`;
  const source = `source-${data.run}-${data.chunk}-${data.index}`;
  return data.kind === "source" ? source : `${source}-${round}-page-${data.numbers[0]}`;
}

export class WorkQueue {
  private readonly queue: Queue<JobData>;

  constructor(connection: Connection) {
    this.queue = new Queue<JobData>(QUEUE, {
      ...queueOptions(connection),
      // The ledger holds what became of a job, and the feeder adds again any that ended without an outcome.
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 100 } },
    });
    // A lost connection shows in the commands.
    this.queue.on("error", () => {});
  }

  async add(jobs: JobData[], options: JobsOptions = {}, round = 0): Promise<void> {
    const bulk = jobs.map((data) => ({ name: data.kind, data, opts: { ...options, jobId: idOf(data, round) } }));
    if (bulk.length) await fromRedis(this.queue.addBulk(bulk));
  }

  /** A run has at most one feeder job, so its rounds never overlap. One that is waiting for later is brought forward. */
  async feed({ batch, run }: RunId, due: Due): Promise<void> {
    const job = { kind: "feed", batch, run } as const;
    await this.add([job], due === "soon" ? { delay: SOON_MS } : {});
    if (due === "soon") return;
    const queued = await fromRedis(this.queue.getJob(idOf(job)));
    // BullMQ refuses if the job is no longer delayed.
    if (queued?.delay && !queued.data.waits) await queued.promote().catch(() => {});
  }

  notify({ batch, run, plan, notify = [] }: ListedSubmission, summary: BatchStatus): Promise<void> {
    return this.add([{ kind: "notify", batch, run, out: plan.out, urls: notify, summary }]);
  }

  async counts(): Promise<Record<(typeof WORK_STATES)[number], number>> {
    const { wait, prioritized, active, delayed } = await fromRedis(this.queue.getJobCounts(...WORK_STATES));
    return { wait, prioritized, active, delayed };
  }
}
