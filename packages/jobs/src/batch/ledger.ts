import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { emptyTally, type Outcome, type Tally } from "@galley/storage";
import { FRESH_MS } from "./records.ts";
import { type Connection, fromRedis, PREFIX } from "./redis.ts";
import { SCRIPTS, type Script } from "./scripts.ts";
import {
  type BatchStatus,
  type OpenListing,
  type RunState,
  type Standing,
  type SteeredState,
  statusOf,
  type VolumeFailure,
  whileListing,
} from "./status.ts";
import { type ListedSubmission, parseVersioned } from "./submission.ts";

const NAMES = `${PREFIX}:batches`;
/** The batches that may have a running run, so that looking for a stuck one need not read them all. */
const RUNNING = `${PREFIX}:running`;
const LOCK_MS = 10_000;

export interface RunId {
  batch: string;
  run: string;
}

/** A source's place in its run's listing. */
export interface Place extends RunId {
  chunk: number;
  index: number;
}

/** How soon a run needs its feeder: now to go on, or soon to store its progress. */
export type Due = "now" | "soon";

/** What the feeder saw in its last round. */
export interface Pace {
  at: number;
  settled: number;
  pages: number;
  /** Seconds, sources and pages of late. */
  recent: [number, number, number];
  /** For each open chunk, the outcomes that it lacked when it was last put on record. */
  recorded: Record<number, number>;
}

/** What became of one share of a run's volumes. */
export interface VolumeShare {
  /** The listing's length at the time. A watched run needs its volumes again once that has grown. */
  chunks?: number;
  failures: VolumeFailure[];
  /** Volumes that had failed at an earlier end of the run, and were written again. */
  renewed: string[];
}

export interface LiveRun extends Standing {
  submission: ListedSubmission;
  /** Rises with each pause, resume and cancel. */
  epoch: number;
  /** The first chunk that has not been opened. */
  next: number;
  due?: Due;
  /** When its feeder last ran. */
  fed?: number;
  pace?: Pace;
  shares?: Record<number, VolumeShare>;
}

export interface LiveBatch {
  /** Absent until a listing is whole. */
  current?: LiveRun;
  listing?: OpenListing;
  /** Set when it comes from storage alone, because Redis has given its name to another batch. */
  detached?: boolean;
}

const dated = (value: unknown): string => JSON.stringify({ at: Date.now(), value });

function undated<T>(json: string): { value: T; fresh: boolean } {
  const { at, value } = JSON.parse(json);
  return { value, fresh: Date.now() - at < FRESH_MS };
}

function ifFresh<T>(json: string | undefined): T | undefined {
  const note = json ? undated<T>(json) : undefined;
  return note?.fresh ? note.value : undefined;
}

function runOf(batch: string, fields: Record<string, string>): LiveRun {
  const counts = Object.keys(emptyTally()).map((name) => [name, Number(fields[name])]);
  const codes = Object.keys(fields).flatMap((name) => /^cause:(.*)/.exec(name)?.[1] ?? []);
  return {
    submission: parseVersioned(fields.submission, `the batch ${batch}`),
    state: fields.state as RunState,
    epoch: Number(fields.epoch),
    next: Number(fields.next),
    shares: Object.fromEntries(
      Object.entries(fields).flatMap(([name, json]) =>
        name.startsWith("share:") ? [[name.slice(6), JSON.parse(json)]] : [],
      ),
    ),
    volumeFailures: JSON.parse(fields.volumeFailures ?? "[]"),
    due: fields.due as Due | undefined,
    fed: Number(fields.fed ?? 0),
    pace: fields.pace ? undated<Pace>(fields.pace).value : undefined,
    tally: Object.fromEntries(counts) as Tally,
    failures: codes.map((code) => ({
      code,
      count: Number(fields[`cause:${code}`]),
      example: JSON.parse(fields[`example:${code}`]),
    })),
    rates: ifFresh(fields.rates),
    problem: ifFresh(fields.problem),
    finished: fields.finished,
  };
}

export function liveStatus({ current, listing }: LiveBatch): BatchStatus {
  const status = current && statusOf(current.submission, current);
  return listing ? whileListing(status, listing) : (status as BatchStatus);
}

/** The running counts of batches. All of it can be rebuilt from storage. */
export class Ledger {
  constructor(private readonly redis: Connection) {
    for (const [name, lua] of Object.entries(SCRIPTS)) redis.defineCommand(`galley_${name}`, { numberOfKeys: 1, lua });
  }

  async read(batch: string): Promise<LiveBatch | undefined> {
    const fields = await fromRedis(this.redis.hgetall(keyOf(batch)));
    if (!fields.run && !fields.listing) return undefined;
    const notice = fields.listing ? undated<OpenListing>(fields.listing) : undefined;
    return {
      current: fields.run ? runOf(batch, fields) : undefined,
      listing: notice && { ...notice.value, alive: notice.value.alive && notice.fresh },
    };
  }

  async readAll(): Promise<LiveBatch[]> {
    const names = (await fromRedis(this.redis.smembers(NAMES))).sort();
    const batches = await Promise.all(names.map((name) => this.read(name)));
    const expired = names.filter((_, i) => !batches[i]);
    if (expired.length) await fromRedis(this.redis.srem(NAMES, ...expired));
    return batches.filter((batch) => batch !== undefined);
  }

  /** Marks the batch as being listed, or with no listing takes the mark away. */
  async announce(id: RunId, listing?: OpenListing): Promise<void> {
    await this.call("announce", id, listing ? dated(listing) : "");
    await fromRedis(this.redis.sadd(NAMES, id.batch));
  }

  /** Makes this the batch's run, unless Redis holds a newer one that `replacing` does not name. */
  async commit(submission: ListedSubmission, standing: Standing, epoch = 0, replacing = ""): Promise<boolean> {
    const { state, tally, failures, finished = "" } = standing;
    const causes = failures.flatMap(({ code, count, example }) => [
      [`cause:${code}`, count],
      [`example:${code}`, JSON.stringify(example)],
    ]);
    const volumeFailures = JSON.stringify(standing.volumeFailures ?? []);
    const fields = Object.entries({ submission: JSON.stringify(submission), state, epoch, ...tally, volumeFailures });
    const values = [replacing, submission.listing.chunks, finished, ...fields.flat(), ...causes.flat()];
    const changed = await this.call("commit", submission, ...values);
    await fromRedis(this.redis.sadd(NAMES, submission.batch));
    return Boolean(changed);
  }

  /** Takes in a listing that has grown. */
  async extend(submission: ListedSubmission): Promise<boolean> {
    const { chunks, tally } = submission.listing;
    const fields = { submission: JSON.stringify(submission), total: tally.total, skipped: tally.skipped };
    return Boolean(await this.call("extend", submission, chunks, ...Object.entries(fields).flat()));
  }

  /** Gives false when the run has ended, been replaced or been steered since. */
  async control(id: RunId, state: SteeredState, epoch: number): Promise<boolean> {
    return Boolean(await this.call("control", id, state, epoch));
  }

  /** Keeps other commands from changing the batch meanwhile. A holder that dies is waited for only a few seconds. */
  async exclusively<T>(batch: string, work: () => Promise<T>): Promise<T> {
    const holder = { batch, run: randomUUID() };
    while (!(await this.call("lock", holder, LOCK_MS))) await sleep(50);
    const renewal = setInterval(() => this.call("lock", holder, LOCK_MS).catch(() => {}), LOCK_MS / 5);
    try {
      return await work();
    } finally {
      clearInterval(renewal);
      await this.call("lock", holder, 0).catch(() => {});
    }
  }

  /** Gives false when the run needs no feeder any more. */
  async callFeeder(id: RunId): Promise<boolean> {
    await fromRedis(this.redis.sadd(RUNNING, id.batch));
    return Boolean(await this.call("callFeeder", id));
  }

  /** Gives whether the round should look for lost jobs. */
  async beginRound(id: RunId): Promise<boolean> {
    return Boolean(await this.call("beginRound", id, Date.now()));
  }

  /** Up to `most` of the runs that should be moving, drawn by chance. */
  async sampleRunning(most: number): Promise<LiveRun[]> {
    const runs: LiveRun[] = [];
    for (const name of await fromRedis(this.redis.srandmember(RUNNING, most))) {
      const run = (await this.read(name))?.current;
      if (run && !run.finished && run.state !== "paused") runs.push(run);
      else await fromRedis(this.redis.srem(RUNNING, name));
    }
    return runs;
  }

  async note<K extends "rates" | "problem" | "pace">(id: RunId, name: K, value: LiveRun[K]): Promise<void> {
    await this.call("note", id, name, dated(value));
  }

  async noteShare(id: RunId, share: number, outcome: VolumeShare): Promise<void> {
    await this.call("note", id, `share:${share}`, JSON.stringify(outcome));
  }

  async openChunk(id: RunId, chunk: number, pending: number): Promise<boolean> {
    return Boolean(await this.call("openChunk", id, chunk, pending));
  }

  /** Each chunk in hand with the number of outcomes that it lacks, or undefined once the run is not the batch's. */
  async openChunks(id: RunId): Promise<[chunk: number, lacking: number][] | undefined> {
    return (await this.call<[number, number][] | null>("openChunks", id)) ?? undefined;
  }

  async wanted(place: Place): Promise<boolean> {
    return Boolean(await this.call("wanted", place, place.chunk, place.index));
  }

  /** Only a source's first outcome counts. For that one, gives whether the caller must queue the feeder, and how soon. */
  async settle(place: Place, uri: string, outcome: Outcome): Promise<{ due?: Due } | undefined> {
    const counting =
      outcome.status === "done"
        ? [outcome.reused ? 1 : 0]
        : [0, outcome.error.code, JSON.stringify({ uri, message: outcome.error.message })];
    const { chunk, index } = place;
    const json = JSON.stringify(outcome);
    const values = [chunk, index, json, outcome.status, outcome.pages, ...counting];
    const due = await this.call<Due | "" | null>("settle", place, ...values);
    return due === null ? undefined : { due: due || undefined };
  }

  async outcomes(id: RunId, chunk: number): Promise<Map<number, Outcome>> {
    const flat = (await this.call<string[] | null>("outcomes", id, chunk)) ?? [];
    const outcomes = new Map<number, Outcome>();
    for (let i = 0; i < flat.length; i += 2) outcomes.set(Number(flat[i]), JSON.parse(flat[i + 1]));
    return outcomes;
  }

  /** @param recorded How many of the chunk's outcomes its stored record holds. */
  async closeChunk(id: RunId, chunk: number, recorded: number): Promise<void> {
    await this.call("closeChunk", id, chunk, recorded);
  }

  async finish(submission: ListedSubmission, { state, finished, volumeFailures = [] }: BatchStatus): Promise<void> {
    const { chunks } = submission.listing;
    await this.call("finish", submission, state, finished as string, chunks, JSON.stringify(volumeFailures));
  }

  private call<T>(script: Script, { batch, run }: RunId, ...values: (string | number)[]): Promise<T> {
    const commands = this.redis as unknown as Record<string, (...values: unknown[]) => Promise<T>>;
    return fromRedis(commands[`galley_${script}`](keyOf(batch), run, ...values));
  }
}

function keyOf(batch: string): string {
  return `${PREFIX}:batch:${batch}`;
}
