import type { Entry, Outcome, SourceEntry, Store } from "@galley/storage";
import { count, inFolder, lastSegment, ServiceError, STATE_FOLDER } from "@galley/storage";
import pMap from "p-map";
import { type BatchStatus, type SteeredState, stalled, standingOf, statusOf, whileListing } from "./status.ts";
import { BATCH_VERSION, type ListedSubmission, parseVersioned, type Submission } from "./submission.ts";

export const CHUNK_ENTRIES = 1000;
/** A speed, a problem or a producer's notice that is older than this no longer counts. */
export const FRESH_MS = 60_000;

/** A chunk of the listing says what is to do; the same chunk of the record says what became of it. */
type Book = "listing" | "record";
/** Progress is rewritten as a run goes. The summary has a file of its own, so that late progress cannot undo it. */
type Report = "progress" | "summary";

/** A report says when it was stored, and how many chunks the listing then had. */
type StoredReport = BatchStatus & { stored?: string; chunks?: number };

/** The last pause, resume or cancel. Of two, the one with the higher epoch counts. */
interface Control {
  state: SteeredState;
  epoch: number;
}

/** Puts each outcome, by its place in the chunk, on its source. */
export function withOutcomes(listing: Entry[], outcomes: Map<number, Outcome>): Entry[] {
  return listing.map((entry, index) => (isPending(entry) ? { ...entry, ...outcomes.get(index) } : entry));
}

export function isPending(entry: Entry): entry is SourceEntry & { status: "pending" } {
  return entry.status === "pending";
}

/** A batch's files in storage. Producers write submissions, listings and controls, and the feeder writes the rest. */
export class BatchRecords {
  readonly folder: string;

  constructor(
    private readonly store: Store,
    private readonly out: string,
    private readonly batch: string,
  ) {
    // The list of batches is kept apart from their runs, which hold thousands of chunks.
    this.folder = inFolder(out, `${STATE_FOLDER}/batches/${batch}`);
  }

  static async names(store: Store, out: string): Promise<string[]> {
    const names = new Set<string>();
    for await (const { uri } of store.list(inFolder(out, `${STATE_FOLDER}/batches`))) {
      names.add(lastSegment(uri.slice(0, -lastSegment(uri).length)));
    }
    return [...names].sort();
  }

  runFolder(run: string): string {
    return inFolder(this.out, `${STATE_FOLDER}/runs/${this.batch}/${run}`);
  }

  writeSubmission(submission: Submission): Promise<void> {
    return this.writeJson(this.submissionAt(submission.run), submission);
  }

  /** Removes a submission that was refused, and the chunks that it had written. */
  async withdraw(run: string, chunks: number): Promise<void> {
    await this.store.remove(this.submissionAt(run));
    const written = Array.from({ length: chunks }, (_, chunk) => this.chunkAt(run, "listing", chunk));
    await pMap(written, (uri) => this.store.remove(uri), { concurrency: 16 });
  }

  /** The newest submission, and the newest whose listing is whole. */
  async latest(): Promise<{ newest?: Submission; listed?: ListedSubmission }> {
    const uris: string[] = [];
    for await (const { uri } of this.store.list(this.folder)) if (uri.endsWith(".json")) uris.push(uri);
    let newest: Submission | undefined;
    for (const uri of uris.sort().reverse()) {
      const submission = await this.readJson<Submission>(uri);
      newest ??= submission;
      if (submission?.listing) return { newest, listed: submission as ListedSubmission };
    }
    return { newest };
  }

  writeChunk(run: string, book: Book, chunk: number, entries: Entry[]): Promise<void> {
    const lines = entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
    return this.store.write(this.chunkAt(run, book, chunk), lines, "application/jsonl");
  }

  async readChunk(run: string, book: Book, chunk: number): Promise<Entry[] | undefined> {
    const body = await this.store.read(this.chunkAt(run, book, chunk));
    const lines = body?.toString().split("\n").filter(Boolean);
    return lines?.map((line) => JSON.parse(line));
  }

  async readListing(run: string, chunk: number): Promise<Entry[]> {
    const entries = await this.readChunk(run, "listing", chunk);
    if (entries) return entries;
    throw new ServiceError(`${this.chunkAt(run, "listing", chunk)} is missing: submit the batch again`, false);
  }

  /** Adds pending and skipped entries to a watched run's listing. */
  async append(submission: ListedSubmission, entries: Entry[]): Promise<void> {
    const listing = structuredClone(submission.listing);
    for (const entry of entries) count(listing.tally, entry);
    for (let from = 0; from === 0 || from < entries.length; from += CHUNK_ENTRIES)
      await this.writeChunk(submission.run, "listing", listing.chunks++, entries.slice(from, from + CHUNK_ENTRIES));
    await this.writeSubmission({ ...submission, listing });
  }

  writeReport({ run, listing }: ListedSubmission, report: Report, status: BatchStatus): Promise<void> {
    return this.writeJson(this.fileAt(run, report), {
      ...status,
      stored: new Date().toISOString(),
      chunks: listing.chunks,
    });
  }

  writeControl(run: string, state: SteeredState, epoch: number): Promise<void> {
    return this.writeJson(this.fileAt(run, "control"), { version: BATCH_VERSION, state, epoch });
  }

  /** How the run last ended, even if its listing has grown since. */
  readSummary(run: string): Promise<BatchStatus | undefined> {
    return this.readJson(this.fileAt(run, "summary"));
  }

  /** A run's last stored status, and the epoch of its last control. */
  async readState(submission: ListedSubmission): Promise<{ report: BatchStatus; epoch: number }> {
    const { run, listing } = submission;
    const [summary, progress, control] = await Promise.all([
      this.readJson<StoredReport>(this.fileAt(run, "summary")),
      this.readJson<StoredReport>(this.fileAt(run, "progress")),
      this.readJson<Control>(this.fileAt(run, "control")),
    ]);
    const epoch = control?.epoch ?? 0;
    // A watched run goes on after a summary, when its listing grows.
    if (summary && (summary.chunks ?? listing.chunks) >= listing.chunks) {
      const { stored, chunks, ...report } = summary;
      return { report, epoch };
    }
    const last = (summary?.stored ?? "") > (progress?.stored ?? "") ? summary : progress;
    const { tally, failures } = last ? standingOf(last) : listing;
    const { total, skipped } = listing.tally;
    const state = control?.state ?? (progress?.state as SteeredState | undefined) ?? "running";
    const report = statusOf(submission, { state, tally: { ...tally, total, skipped }, failures });
    if (!(Date.now() - Date.parse(last?.stored ?? submission.submitted) < FRESH_MS))
      return { report: stalled(report, "no source has ended in the last minute"), epoch };
    if (state !== "running" || last?.state !== "running") return { report, epoch };
    return { report: { ...report, pagesPerSecond: last.pagesPerSecond, secondsLeft: last.secondsLeft }, epoch };
  }

  /** Whether this summary has still to be posted somewhere. */
  async owesNotice({ run, notify, watch }: ListedSubmission, { finished, total }: BatchStatus): Promise<boolean> {
    if (!notify?.length || (watch && !total)) return false;
    const notice = await this.readJson<{ finished: string }>(this.fileAt(run, "notified"));
    return !notice || notice.finished < (finished as string);
  }

  writeNotified(run: string, finished: string): Promise<void> {
    return this.writeJson(this.fileAt(run, "notified"), { version: BATCH_VERSION, finished });
  }

  /** The batch's status from storage alone. */
  async status(): Promise<BatchStatus | undefined> {
    const { newest, listed } = await this.latest();
    const report = listed && (await this.readState(listed)).report;
    if (newest === listed) return report;
    return whileListing(report, { batch: this.batch, out: this.out, listed: 0, alive: false });
  }

  /**
   * Every line of a run as it stands.
   * @param live Gives a chunk's outcomes, which may not all be on record yet.
   */
  async *entries(
    { run, listing }: ListedSubmission,
    live: (chunk: number) => Promise<Map<number, Outcome>> = async () => new Map(),
  ): AsyncIterable<Entry> {
    for (let chunk = 0; chunk < listing.chunks; chunk++) {
      // In this order, because live outcomes are dropped only after the record is written.
      const outcomes = await live(chunk);
      yield* withOutcomes(
        (await this.readChunk(run, "record", chunk)) ?? (await this.readListing(run, chunk)),
        outcomes,
      );
    }
  }

  private submissionAt(run: string): string {
    return inFolder(this.folder, `${run}.json`);
  }

  private fileAt(run: string, name: Report | "control" | "notified"): string {
    return inFolder(this.runFolder(run), `${name}.json`);
  }

  private chunkAt(run: string, book: Book, chunk: number): string {
    return inFolder(this.runFolder(run), `${book}/${String(chunk).padStart(6, "0")}.jsonl`);
  }

  private writeJson(uri: string, value: object): Promise<void> {
    return this.store.write(uri, `${JSON.stringify(value, null, 2)}\n`, "application/json");
  }

  private async readJson<T>(uri: string): Promise<T | undefined> {
    const body = await this.store.read(uri);
    return body && parseVersioned<T>(body.toString(), uri);
  }
}
