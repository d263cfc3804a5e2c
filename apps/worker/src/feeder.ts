/**
 * The feeder keeps a batch's queue topped up from its stored listing, and writes its record. It runs only when
 * something has happened to the batch, so a batch that is waiting costs nothing.
 */
import { BatchRecords, type BatchStatus, isPending, statusOf, type VolumeFailure, withOutcomes } from "@galley/jobs";
import {
  type Fleet,
  jobPriority,
  type LiveRun,
  type Pace,
  type RunId,
  type SourceJob,
  type VolumesJob,
  wake,
} from "@galley/jobs/queue";
import type { Entry, Outcome, SourceEntry } from "@galley/storage";
import { sharesOf } from "./volumes.ts";

/** The queue holds this many seconds of a batch's work, within bounds that keep Redis small. */
const AHEAD = { seconds: 20, least: 1000, most: 20_000 };
const RATE_MEMORY_SECONDS = 30;
/** Bounds a round that meets only chunks with nothing to do. */
const CHUNKS_A_ROUND = 100;

/** Seconds, sources and pages of late, each fading at the same pace, so that their ratios are speeds. */
function observe({ tally, pace: last }: LiveRun): Pace {
  const [at, settled, pages] = [Date.now(), tally.done + tally.failed, tally.pages];
  if (!last) return { at, settled, pages, recent: [0, 0, 0], recorded: {} };
  const seconds = Math.max(0, at - last.at) / 1000;
  const fade = Math.exp(-seconds / RATE_MEMORY_SECONDS);
  const news = [seconds, settled - last.settled, pages - last.pages];
  const recent = last.recent.map((sum, i) => sum * fade + news[i]) as Pace["recent"];
  return { at, settled, pages, recent, recorded: last.recorded };
}

function outcomeOf(entry: SourceEntry & Outcome): Outcome {
  const { pages } = entry;
  if (entry.status === "failed") return { status: "failed", pages, error: entry.error };
  return { status: "done", pages, ...(entry.reused && { reused: true }) };
}

class Round {
  private readonly records: BatchRecords;
  private readonly id: RunId;

  constructor(
    private readonly fleet: Fleet,
    private readonly live: LiveRun,
  ) {
    const { batch, run, plan } = live.submission;
    this.id = { batch, run };
    this.records = new BatchRecords(fleet.store, plan.out, batch);
  }

  /** Adds a job for each source of a chunk that has no outcome. One that exists already is left as it is. */
  async enqueue(chunk: number, entries: Entry[]): Promise<number> {
    const jobs = entries.flatMap((entry, index): SourceJob[] => {
      if (!isPending(entry)) return [];
      const { status, ...source } = entry;
      return [{ kind: "source", ...this.id, chunk, index, source }];
    });
    await this.fleet.queue.add(jobs, { priority: jobPriority(this.live.submission.priority, false) });
    return jobs.length;
  }

  private read(chunk: number): Promise<[listing: Entry[], record: Entry[] | undefined]> {
    const { run } = this.id;
    return Promise.all([this.records.readListing(run, chunk), this.records.readChunk(run, "record", chunk)]);
  }

  /** An open chunk as it stands. Outcomes that are on record and that Redis has lost are counted again first. */
  async current(chunk: number, books?: [Entry[], Entry[] | undefined]): Promise<{ entries: Entry[]; settled: number }> {
    const { ledger } = this.fleet;
    const [listing, record = listing] = books ?? (await this.read(chunk));
    const outcomes = await ledger.outcomes(this.id, chunk);
    const recount = record.map(async (entry, index) => {
      if (entry.status === "skipped" || entry.status === "pending") return;
      if (!isPending(listing[index]) || outcomes.has(index)) return;
      outcomes.set(index, outcomeOf(entry));
      await ledger.settle({ ...this.id, chunk, index }, entry.uri, outcomeOf(entry));
    });
    await Promise.all(recount);
    return { entries: withOutcomes(listing, outcomes), settled: outcomes.size };
  }

  /** Stores a chunk's outcomes so far. Redis lets go of them once they are all there, or the run is cancelled. */
  async record(chunk: number): Promise<void> {
    const { entries, settled } = await this.current(chunk);
    await this.records.writeChunk(this.id.run, "record", chunk, entries);
    await this.fleet.ledger.closeChunk(this.id, chunk, settled);
  }

  /**
   * Gives the number of sources queued, or nothing if the chunk was not opened. A run that is not running opens only
   * the chunks that are on record, to count them again after Redis has lost them.
   */
  async open(chunk: number): Promise<number | undefined> {
    const books = await this.read(chunk);
    const running = this.live.state === "running";
    if (!running && !books[1]) return undefined;
    if (!(await this.fleet.ledger.openChunk(this.id, chunk, books[0].filter(isPending).length))) return undefined;
    const { entries } = await this.current(chunk, books);
    return running ? this.enqueue(chunk, entries) : 0;
  }

  /** Gives the volumes that failed, or nothing while some are still with the workers. */
  private async volumes({ submission, shares = {} }: LiveRun): Promise<VolumeFailure[] | undefined> {
    const { chunks } = submission.listing;
    const all = Array.from({ length: sharesOf(submission) }, (_, share) => share);
    const jobs = all
      .filter((share) => shares[share]?.chunks !== chunks)
      .map((share): VolumesJob => ({ kind: "volumes", ...this.id, share, chunks }));
    await this.fleet.queue.add(jobs, { priority: jobPriority(submission.priority, true) });
    if (jobs.length) return undefined;
    const { volumeFailures = [] } = (await this.records.readSummary(this.id.run)) ?? {};
    const renewed = new Set(all.flatMap((share) => shares[share].renewed));
    return [
      ...volumeFailures.filter(({ uri }) => !renewed.has(uri)),
      ...all.flatMap((share) => shares[share].failures),
    ];
  }

  /** The summary is stored, and its notice queued, before Redis says that the run has ended. */
  async finish(final: LiveRun): Promise<BatchStatus | undefined> {
    const { submission, tally, next } = final;
    const whole = tally.done + tally.failed === tally.total && next === submission.listing.chunks;
    if (final.state === "paused" || (!whole && final.state !== "cancelled")) return undefined;
    // A cancel that comes after the last source still stops a watch, or volumes that are yet to be written.
    const isCut = final.state === "cancelled" && (!whole || submission.watch || submission.plan.volume);
    const volumeFailures = final.state === "cancelled" ? [] : await this.volumes(final);
    if (!volumeFailures) return undefined;
    const state = isCut ? "cancelled" : "complete";
    const status = statusOf(submission, { ...final, state, volumeFailures, finished: new Date().toISOString() });
    await this.records.writeReport(submission, "summary", status);
    if (await this.records.owesNotice(submission, status)) await this.fleet.queue.notify(submission, status);
    await this.fleet.ledger.finish(submission, status);
    return status;
  }

  report(now: LiveRun): Promise<void> {
    return this.records.writeReport(now.submission, "progress", statusOf(now.submission, now));
  }
}

/**
 * One round of feeding. Each step is safe to repeat, and works from what Redis and storage say now.
 * @param interrupted Whether the last round may have stopped half way.
 * @returns The run's summary, if it has just ended.
 */
export async function feed(fleet: Fleet, id: RunId, interrupted: boolean): Promise<BatchStatus | undefined> {
  const { ledger } = fleet;
  const audit = (await ledger.beginRound(id)) || interrupted;
  const look = async (): Promise<LiveRun | undefined> => {
    const run = (await ledger.read(id.batch))?.current;
    return run?.submission.run === id.run && !run.finished ? run : undefined;
  };
  const live = await look();
  if (!live) return undefined;
  const round = new Round(fleet, live);
  const pace = observe(live);
  const [seconds, sources, pages] = pace.recent;
  const rates = seconds ? { sources: sources / seconds, pages: pages / seconds } : { sources: 0, pages: 0 };

  let queued = 0;
  for (const [chunk, lacking] of (await ledger.openChunks(id)) ?? []) {
    queued += lacking;
    if (lacking && audit && live.state === "running") await round.enqueue(chunk, (await round.current(chunk)).entries);
  }
  const target = Math.min(AHEAD.most, Math.max(AHEAD.least, rates.sources * AHEAD.seconds));
  const fresh = new Set<number>();
  for (let chunk = live.next; chunk < live.submission.listing.chunks; chunk++) {
    if (live.state === "running" && queued >= target) break;
    if (fresh.size === CHUNKS_A_ROUND) {
      await wake(fleet, id);
      break;
    }
    const added = await round.open(chunk);
    if (added === undefined) break;
    queued += added;
    fresh.add(chunk);
  }

  const chunks = (await ledger.openChunks(id)) ?? [];
  for (const [chunk, lacking] of chunks) {
    const moved = !fresh.has(chunk) && lacking !== pace.recorded[chunk];
    if (moved || !lacking || live.state === "cancelled") await round.record(chunk);
  }

  // In this order: once no chunk is open, the counts can no longer change.
  const [open, now] = [await ledger.openChunks(id), await look()];
  if (!now) return undefined;
  const ended = open?.length === 0 && fresh.size < CHUNKS_A_ROUND && (await round.finish(now));
  if (ended) return ended;
  const settled = now.tally.done + now.tally.failed;
  // Outcomes that were counted again in this round say nothing about speed.
  const counted = live.pace ? {} : { settled, pages: now.tally.pages };
  await ledger.note(id, "pace", { ...pace, ...counted, recorded: Object.fromEntries(chunks) });
  await ledger.note(id, "rates", rates);
  if (settled) await round.report({ ...now, rates });
  return undefined;
}
