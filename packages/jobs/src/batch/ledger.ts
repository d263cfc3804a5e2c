import { emptyTally, type Outcome, type Tally } from "@galley/storage";
import { type Connection, fromRedis, PREFIX } from "./redis.ts";
import { SCRIPTS, type Script } from "./scripts.ts";
import { type BatchStatus, type OpenListing, type RunState, type Standing, statusOf, whileListing } from "./status.ts";
import { type ListedSubmission, parseVersioned } from "./submission.ts";

const NAMES = `${PREFIX}:batches`;
/** A speed, a problem or a producer's notice that is older than this no longer counts. */
const FRESH_MS = 60_000;

export interface RunId {
  batch: string;
  run: string;
}

/** A source's place in its run's listing. */
export interface Place extends RunId {
  chunk: number;
  index: number;
}

export interface LiveRun extends Standing {
  submission: ListedSubmission;
  /** Rises with each pause, resume and cancel. */
  epoch: number;
  /** The first chunk that has not been opened. */
  next: number;
}

export interface LiveBatch {
  /** Absent until a listing is whole. */
  current?: LiveRun;
  listing?: OpenListing;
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

  /** Makes this the batch's run, unless a newer one is. */
  async commit(submission: ListedSubmission, { state, tally, failures, finished }: Standing): Promise<void> {
    const causes = failures.flatMap(({ code, count, example }) => [
      [`cause:${code}`, count],
      [`example:${code}`, JSON.stringify(example)],
    ]);
    const fields = { submission: JSON.stringify(submission), state, ...tally, ...(finished && { finished }) };
    await this.call("commit", submission, ...Object.entries(fields).flat(), ...causes.flat());
    await fromRedis(this.redis.sadd(NAMES, submission.batch));
  }

  /** Gives false when the run has ended or been replaced. */
  async control(id: RunId, state: Exclude<RunState, "complete">): Promise<boolean> {
    return Boolean(await this.call("control", id, state));
  }

  async note<K extends "rates" | "problem">(id: RunId, name: K, value: Standing[K]): Promise<void> {
    await this.call("note", id, name, dated(value));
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

  /** Gives whether this was the source's first outcome, which is the one that counts. */
  async settle(place: Place, uri: string, outcome: Outcome): Promise<boolean> {
    const counting =
      outcome.status === "done"
        ? [outcome.reused ? 1 : 0]
        : [0, outcome.error.code, JSON.stringify({ uri, message: outcome.error.message })];
    const { chunk, index } = place;
    const json = JSON.stringify(outcome);
    return Boolean(await this.call("settle", place, chunk, index, json, outcome.status, outcome.pages, ...counting));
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

  async finish(id: RunId, state: RunState, finished: string): Promise<void> {
    await this.call("finish", id, state, finished);
  }

  private call<T>(script: Script, { batch, run }: RunId, ...values: (string | number)[]): Promise<T> {
    const commands = this.redis as unknown as Record<string, (...values: unknown[]) => Promise<T>>;
    return fromRedis(commands[`galley_${script}`](keyOf(batch), run, ...values));
  }
}

function keyOf(batch: string): string {
  return `${PREFIX}:batch:${batch}`;
}
