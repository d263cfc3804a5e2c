import type { Entry, Outcome, SourceEntry, Store } from "@galley/storage";
import { inFolder, lastSegment, ServiceError, STATE_FOLDER } from "@galley/storage";
import pMap from "p-map";
import { type BatchStatus, statusOf, whileListing } from "./status.ts";
import { type ListedSubmission, parseVersioned, type Submission } from "./submission.ts";

export const CHUNK_ENTRIES = 1000;

/** A chunk of the listing says what is to do; the same chunk of the record says what became of it. */
type Book = "listing" | "record";
/** Progress is rewritten as a run goes. The summary has a file of its own, so that late progress cannot undo it. */
type Report = "progress" | "summary";

/** Puts each outcome, by its place in the chunk, on its source. */
export function withOutcomes(listing: Entry[], outcomes: Map<number, Outcome>): Entry[] {
  return listing.map((entry, index) => ({ ...entry, ...outcomes.get(index) }) as Entry);
}

export function isPending(entry: Entry): entry is SourceEntry & { status: "pending" } {
  return entry.status === "pending";
}

/** A batch's files in storage. No two writers share a file unless they would write the same. */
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

  writeReport(run: string, report: Report, status: BatchStatus): Promise<void> {
    return this.writeJson(inFolder(this.runFolder(run), `${report}.json`), status);
  }

  /** A run's last stored status. */
  async readReport(submission: ListedSubmission): Promise<BatchStatus> {
    const read = (report: Report): Promise<BatchStatus | undefined> =>
      this.readJson(inFolder(this.runFolder(submission.run), `${report}.json`));
    const report = (await read("summary")) ?? (await read("progress"));
    return report ?? statusOf(submission, { state: "running", ...submission.listing });
  }

  /** The batch's status from storage alone. */
  async status(): Promise<BatchStatus | undefined> {
    const { newest, listed } = await this.latest();
    const report = listed && (await this.readReport(listed));
    if (newest === listed) return report;
    return whileListing(report, { batch: this.batch, out: this.out, listed: 0, alive: false });
  }

  /**
   * Every line of a run as it stands.
   * @param live Gives the outcomes of a chunk that is not yet on record.
   */
  async *entries(
    { run, listing }: ListedSubmission,
    live: (chunk: number) => Promise<Map<number, Outcome>> = async () => new Map(),
  ): AsyncIterable<Entry> {
    for (let chunk = 0; chunk < listing.chunks; chunk++) {
      // In this order, because live outcomes are dropped only after the record is written.
      const outcomes = await live(chunk);
      yield* (await this.readChunk(run, "record", chunk)) ?? withOutcomes(await this.readListing(run, chunk), outcomes);
    }
  }

  private submissionAt(run: string): string {
    return inFolder(this.folder, `${run}.json`);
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
