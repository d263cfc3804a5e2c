/** A batch that goes on taking in sources. Its record is the watcher's only memory, so a watcher can be restarted. */
import { setTimeout as sleep } from "node:timers/promises";
import {
  checkBuckets,
  type Entry,
  inFolder,
  isFolder,
  isS3,
  listArrivals,
  namesCanClash,
  patiently,
  resultsOf,
  SourceFailure,
  type StoredObject,
  UsageError,
  unlisted,
} from "@galley/storage";
import { relist } from "./control.ts";
import type { Fleet } from "./fleet.ts";
import { isSameListing, predecessor, publish } from "./launch.ts";
import { type LiveBatch, type LiveRun, liveStatus } from "./ledger.ts";
import { BatchRecords, CHUNK_ENTRIES } from "./records.ts";
import { noSuchBatch } from "./register.ts";
import type { BatchStatus } from "./status.ts";
import { entriesOf, nameOf, type Request, scopeOf, submit, termsOf } from "./submit.ts";

const POLL_MS = 2000;
/** A large folder is looked at less often, so that listing takes at most a fifth of the time. */
const REST_TIMES = 4;
/** Each arrival adds a chunk. After this many small ones the listing is written afresh. */
const MOST_LOOSE_CHUNKS = 500;

export interface WatchOptions {
  /** How long a file must stay as it is before it is read. An object in a bucket appears whole, and is not waited for. */
  settleSeconds: number;
  signal?: AbortSignal;
  say(news: string): void;
  onAdded?(status: BatchStatus, sources: number): void;
}

/** What tells one delivery of a file from the next. */
function versionOf(entry: Entry): string | undefined {
  if (entry.status === "skipped") return "skipped";
  return entry.unlisted && entry.status === "failed" ? entry.error.message : entry.revision;
}

class Watcher {
  private run?: LiveRun;
  /** The version of each entry of the run. */
  private listed = new Map<string, string | undefined>();
  /** Which source writes each result, where two could write the same. */
  private writers = new Map<string, string>();
  /** The revision of each file that has been dealt with and has no entry of its own, such as a package or a result. */
  private opened = new Map<string, string>();
  private growing = new Map<string, { revision: string; since: number }>();

  constructor(
    private readonly fleet: Fleet,
    private readonly request: Request,
    private readonly options: WatchOptions,
  ) {}

  /** Takes in what has arrived, and gives the run as it then stands. */
  async look(): Promise<LiveRun> {
    const { fleet, request } = this;
    const { selection, plan } = request;
    const run = await predecessor(fleet, nameOf(request), plan.out);
    if (!run) throw noSuchBatch(nameOf(request), plan.out);
    if (scopeOf(run.submission.selection, plan.out) !== scopeOf(selection, plan.out))
      throw new UsageError(`${nameOf(request)} now names a batch with other sources`);
    if (run.state === "cancelled") return run;
    if (!isSameListing(run, this.run)) await this.recall(run);

    // Until the arrivals are on record, what is remembered here is ahead of it.
    this.run = undefined;
    const files = new Map<string, string>();
    const stillGrowing: Watcher["growing"] = new Map();
    const wanted = (file: StoredObject): boolean => {
      const { uri, revision } = file;
      if (this.listed.get(uri) === revision || this.opened.get(uri) === revision) return false;
      const seen = this.growing.get(uri);
      const since = seen?.revision === revision ? seen.since : Date.now();
      const isWhole = isS3(uri) || Date.now() - since >= 1000 * this.options.settleSeconds;
      if (isWhole) files.set(uri, revision);
      else stillGrowing.set(uri, { revision, since });
      return isWhole;
    };
    const arrivals = new Map<string, Entry>();
    const stillListed = new Set<string>();
    for await (const found of listArrivals(fleet.store, selection.inputs, plan.out, wanted)) {
      const entry = this.claim(found, run);
      stillListed.add(entry.uri);
      if (this.listed.get(entry.uri) !== versionOf(entry)) arrivals.set(entry.uri, entry);
    }
    this.growing = stillGrowing;
    // A package that was cut short has an entry of its own, which goes once the package is whole.
    const outdated = new Set([...files.keys()].filter((uri) => this.listed.has(uri) && !stillListed.has(uri)));

    const live = arrivals.size + outdated.size ? await this.add(run, arrivals, outdated) : { current: run };
    if (!live?.current) return run;
    for (const uri of outdated) this.listed.delete(uri);
    for (const [uri, entry] of arrivals) this.listed.set(uri, versionOf(entry));
    for (const [uri, revision] of files) if (this.listed.get(uri) !== revision) this.opened.set(uri, revision);
    this.run = live.current;
    const sources = [...arrivals.values()].filter(({ status }) => status !== "skipped").length;
    if (sources) this.options.onAdded?.(liveStatus(live), sources);
    return live.current;
  }

  private async recall(run: LiveRun): Promise<void> {
    [this.listed, this.writers, this.opened] = [new Map(), new Map(), new Map()];
    for await (const entry of entriesOf(this.fleet, run)) this.listed.set(entry.uri, versionOf(this.claim(entry, run)));
  }

  /** A collision would refuse a whole listing. Here it fails only the source that came second. */
  private claim(entry: Entry, { submission: { plan, selection } }: LiveRun): Entry {
    if (entry.status === "skipped" || entry.unlisted || !(namesCanClash(plan) || selection.inputs.length > 1))
      return entry;
    const results = resultsOf(entry, plan);
    const taken = results.find((name) => (this.writers.get(name) ?? entry.uri) !== entry.uri);
    if (taken) {
      const message = `${this.writers.get(taken)} writes ${inFolder(plan.out, taken)} too: rename one of them`;
      return unlisted(entry.uri, entry.name, new SourceFailure("name-taken", message));
    }
    for (const name of results) this.writers.set(name, entry.uri);
    return entry;
  }

  /** Gives nothing if the batch has changed meanwhile. */
  private async add(run: LiveRun, arrivals: Map<string, Entry>, outdated: Set<string>): Promise<LiveBatch | undefined> {
    const { fleet } = this;
    const submission = { ...run.submission, watch: true };
    const { batch, plan, listing } = submission;
    const entries = [...arrivals.values()];
    const isLoose = listing.chunks > MOST_LOOSE_CHUNKS + this.listed.size / CHUNK_ENTRIES;
    if (isLoose || outdated.size || entries.some(({ uri, status }) => status === "failed" || this.listed.has(uri))) {
      async function* merged(): AsyncIterable<Entry> {
        for await (const entry of entriesOf(fleet, run))
          if (!arrivals.has(entry.uri) && !outdated.has(entry.uri)) yield entry;
        yield* entries;
      }
      return relist(fleet, { ...run, submission }, merged(), this.options.say);
    }
    return fleet.ledger.exclusively(batch, async () => {
      const latest = await predecessor(fleet, batch, plan.out);
      if (!isSameListing(latest, run) || latest?.state === "cancelled") return undefined;
      await new BatchRecords(fleet.store, plan.out, batch).append(submission, entries);
      return publish(fleet, submission);
    });
  }
}

/** Whether the run is one that this very request began. */
function continues({ submission, state }: LiveRun, request: Request): boolean {
  const { out, formats } = request.plan;
  return (
    Boolean(submission.watch) &&
    state !== "cancelled" &&
    scopeOf(submission.selection, out) === scopeOf(request.selection, out) &&
    termsOf(submission) === termsOf(request) &&
    submission.priority === request.priority &&
    submission.plan.force === request.plan.force &&
    formats.every((format) => submission.plan.formats.includes(format)) &&
    (request.plan.volume ?? []).every((format) => submission.plan.volume?.includes(format)) &&
    (request.notify ?? []).every((url) => submission.notify?.includes(url))
  );
}

/** Adds sources to a batch as they arrive, until the signal fires or the batch is cancelled. Gives its last status. */
export async function watch(fleet: Fleet, request: Request, options: WatchOptions): Promise<BatchStatus> {
  const { selection, plan } = request;
  const { say, signal } = options;
  if (selection.manifest) throw new UsageError("only folders and s3:// prefixes can be watched, and not a manifest");
  for (const input of selection.inputs)
    if (!isS3(input) && !(await isFolder(input))) throw new UsageError(`cannot watch ${input}: it is not a folder`);
  await checkBuckets(fleet.store, [...selection.inputs, plan.out]);

  let run = await predecessor(fleet, nameOf(request), plan.out);
  async function* nothing(): AsyncIterable<Entry> {}
  if (!run || !continues(run, request)) run = (await submit(fleet, { ...request, watch: true }, say, nothing)).current;
  const watcher = new Watcher(fleet, request, options);
  const look = async (): Promise<LiveRun | undefined> => (signal?.aborted ? run : watcher.look());
  while (!signal?.aborted && run?.state !== "cancelled") {
    const started = Date.now();
    run = await patiently(look, say, Number.POSITIVE_INFINITY);
    const rest = Math.max(POLL_MS, Math.min(600_000, REST_TIMES * (Date.now() - started)));
    if (run?.state !== "cancelled") await sleep(rest, undefined, { signal }).catch(() => {});
  }
  return liveStatus({ current: run });
}
