/** The feeder keeps a batch's queue topped up from its stored listing, and writes its record as chunks finish. */

import { BatchRecords, type BatchStatus, isPending, statusOf, withOutcomes } from "@galley/jobs";
import type { LiveRun } from "@galley/jobs/queue";
import { type FeedJob, type Fleet, jobPriority, needsFeeder, type SourceJob } from "@galley/jobs/queue";
import type { Entry, Outcome } from "@galley/storage";

export const ROUND_MS = 500;
/** The queue holds this many seconds of a batch's work, within bounds that keep Redis small. */
const AHEAD = { seconds: 20, least: 1000, most: 20_000 };
/** How often lost jobs are looked for, when the queue has work and when it has none. */
const AUDIT_MS = { busy: 120_000, idle: 5000 };
/** How far the progress in storage may lag. */
const REPORT_MS = 3000;
const RATE_MEMORY_SECONDS = 30;
/** Bounds a round that meets only chunks with nothing to do. */
const CHUNKS_A_ROUND = 100;

type Last = NonNullable<FeedJob["last"]>;

/** Seconds, sources and pages of late, each fading at the same pace, so that their ratios are speeds. */
function observe({ tally }: LiveRun, last: Last | undefined): Last {
  const [at, settled, pages] = [Date.now(), tally.done + tally.failed, tally.pages];
  if (!last) return { at, audited: 0, settled, pages, recent: [0, 0, 0] };
  const seconds = Math.max(0, at - last.at) / 1000;
  const fade = Math.exp(-seconds / RATE_MEMORY_SECONDS);
  const news = [seconds, settled - last.settled, pages - last.pages];
  const recent = last.recent.map((sum, i) => sum * fade + news[i]) as Last["recent"];
  return { ...last, at, settled, pages, recent };
}

class Round {
  private readonly records: BatchRecords;

  constructor(
    private readonly fleet: Fleet,
    private readonly job: FeedJob,
    private readonly live: LiveRun,
  ) {
    this.records = new BatchRecords(fleet.store, job.out, job.batch);
  }

  /** Adds a job for each source of a chunk that has no outcome. One that exists already is left as it is. */
  async enqueue(chunk: number, entries: Entry[]): Promise<void> {
    const { batch, run } = this.job;
    const jobs = entries.flatMap((entry, index): SourceJob[] => {
      if (!isPending(entry)) return [];
      const { uri, name, revision } = entry;
      return [{ kind: "source", batch, run, chunk, index, source: { uri, name, revision } }];
    });
    await this.fleet.queue.add(jobs, { priority: jobPriority(this.live.submission.priority, false) });
  }

  async current(chunk: number): Promise<{ entries: Entry[]; settled: number }> {
    const listing = await this.records.readListing(this.job.run, chunk);
    const outcomes = await this.fleet.ledger.outcomes(this.job, chunk);
    return { entries: withOutcomes(listing, outcomes), settled: outcomes.size };
  }

  async close(chunk: number): Promise<void> {
    const { entries, settled } = await this.current(chunk);
    // The outcomes have just gone, with all of Redis or through a twin of this job: a record would unsay them.
    if (this.live.state !== "cancelled" && entries.some(isPending)) return;
    await this.records.writeChunk(this.job.run, "record", chunk, entries);
    await this.fleet.ledger.closeChunk(this.job, chunk, settled);
  }

  /** Gives the number of sources queued. A chunk is already on record if Redis has lost the batch before. */
  async open(chunk: number): Promise<number> {
    const { job, records, fleet } = this;
    const [listing, record] = await Promise.all([
      records.readListing(job.run, chunk),
      records.readChunk(job.run, "record", chunk),
    ]);
    if (!(await fleet.ledger.openChunk(job, chunk, listing.filter(isPending).length))) return 0;
    const recount = (record ?? []).map((entry, index) => {
      if (entry.status === "skipped" || isPending(entry) || !isPending(listing[index])) return undefined;
      const { uri, name: _name, revision: _revision, ...outcome } = entry;
      return fleet.ledger.settle({ ...job, chunk, index }, uri, outcome as Outcome);
    });
    await Promise.all(recount);
    await this.enqueue(chunk, record ?? listing);
    return (record ?? listing).filter(isPending).length;
  }

  /** The summary is stored before Redis says that the run has ended. */
  async finish(): Promise<BatchStatus | undefined> {
    const { job, fleet } = this;
    // Read afresh: Redis may have been emptied and rebuilt since this round began.
    const final = (await fleet.ledger.read(job.batch))?.current;
    if (final?.submission.run !== job.run || (await fleet.ledger.openChunks(job))?.length !== 0) return undefined;
    const { total, done, failed } = final.tally;
    const whole = done + failed === total && final.next === final.submission.listing.chunks;
    if (!whole && final.state !== "cancelled") return undefined;
    const state = whole ? "complete" : "cancelled";
    const status = statusOf(final.submission, { ...final, state, finished: new Date().toISOString() });
    await this.records.writeReport(job.run, "summary", status);
    await fleet.ledger.finish(job, state, status.finished as string);
    return status;
  }

  report(): Promise<void> {
    return this.records.writeReport(this.job.run, "progress", statusOf(this.live.submission, this.live));
  }
}

/**
 * One round of feeding. Each step is safe to repeat, and works from what Redis and storage say now.
 * @returns What to remember for the next round, or the run's last status, or nothing if this feeder is not needed.
 */
export async function feed(fleet: Fleet, job: FeedJob): Promise<{ next?: Last; ended?: BatchStatus }> {
  const live = (await fleet.ledger.read(job.batch))?.current;
  if (live?.submission.run !== job.run || live.finished) return {};
  const round = new Round(fleet, job, live);
  if (live.state === "paused") await round.report();
  if (live.epoch !== job.epoch || !needsFeeder(live)) return {};
  const next = observe(live, job.last);
  const chunks = await fleet.ledger.openChunks(job);
  if (!chunks) return {};

  const cancelled = live.state === "cancelled";
  const closing = chunks.filter(([, lacking]) => cancelled || lacking === 0);
  for (const [chunk] of closing) await round.close(chunk);
  const unopened = cancelled ? 0 : live.submission.listing.chunks - live.next;
  if (!unopened && closing.length === chunks.length) {
    const ended = await round.finish();
    return ended ? { ended } : { next };
  }

  const { wait, prioritized } = await fleet.queue.counts();
  if (next.at - next.audited > (wait + prioritized ? AUDIT_MS.busy : AUDIT_MS.idle)) {
    for (const [chunk, lacking] of chunks)
      if (lacking) await round.enqueue(chunk, (await round.current(chunk)).entries);
    next.audited = next.at;
  }

  const [seconds, sources, pages] = next.recent;
  const rates = seconds ? { sources: sources / seconds, pages: pages / seconds } : { sources: 0, pages: 0 };
  const target = Math.min(AHEAD.most, Math.max(AHEAD.least, rates.sources * AHEAD.seconds));
  let queued = chunks.reduce((sum, [, lacking]) => sum + lacking, 0);
  for (let i = 0; i < Math.min(unopened, CHUNKS_A_ROUND) && queued < target; i++)
    queued += await round.open(live.next + i);

  await fleet.ledger.note(job, "rates", rates);
  const { at, settled, reported } = next;
  if (!reported || (settled !== reported.settled && at - reported.at > REPORT_MS)) {
    await round.report();
    next.reported = { at, settled };
  }
  return { next };
}
