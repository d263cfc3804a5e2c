import type { ResultHead } from "@galley/formats";
import { checkResults, isS3, type Store, safeName } from "@galley/storage";
import type { CorrectedPage } from "../corrections/apply.ts";
import { Database, IndexLost } from "./database.ts";
import { areUnchanged } from "./folder-walk.ts";
import type { Indexer } from "./indexer.ts";
import { type Listing, listResults } from "./listing.ts";
import { emptyRow, type Row } from "./row.ts";
import { unfinishedRows } from "./runs.ts";
import { type StaleScan, staleScans } from "./scan-check.ts";
import { type Filter, Selector } from "./select.ts";
import { type Summary, summarise, type Totals, totalsBy } from "./summary.ts";
import { putRow, removeRow } from "./tables.ts";

type Progress = (read: number, toRead: number) => void;

/** Results. Looking at each of this many takes about 30 ms. */
const MOST_CHECKED = 5000;
/** What a report can group pages by. */
const GROUPS = { folder: "folder", language: "coalesce(language, '')" };

/** It brings the schema library, which a search of an index that is up to date does not need. */
const loadIndexer = (): Promise<typeof import("./indexer.ts")> => import("./indexer.ts");

/** A row for every page under a folder or prefix of results, and an index of their text. */
export class Catalogue {
  /** The batches whose records lie at any depth, as of the last refresh. */
  batches: Listing["batches"] = [];
  readonly pages: Selector;
  private readonly database: Database;

  /** Starts from the stored index, which `refresh` brings up to date. */
  constructor(
    private readonly store: Store,
    readonly results: string,
  ) {
    this.database = new Database(results);
    this.pages = new Selector(this.database);
  }

  /** Changes whenever the rows do. */
  get version(): string {
    return this.database.version;
  }

  has(name: string): boolean {
    // The index is a file too, and must not be able to name a place outside the results.
    const sql = "SELECT 1 FROM pages WHERE fromRun = 0 AND name = :name LIMIT 1";
    return safeName(name) === name && this.database.all(sql, { name }).length > 0;
  }

  summary(filter: Filter = {}): Summary {
    return summarise(this.database, this.pages.condition(filter));
  }

  groups(by: keyof typeof GROUPS, filter: Filter = {}): Map<string, Totals> {
    return totalsBy(this.database, this.pages.condition(filter), GROUPS[by]);
  }

  /** How many pages took from each of these times, in milliseconds, up to the next. */
  readingTimes(edges: number[]): number[] {
    const sql = `SELECT (SELECT count(*) FROM pages WHERE status IN ('ok', 'blank', 'unread') AND milliseconds >= value) AS n
      FROM json_each(:edges)`;
    const atLeast = this.database.all<{ n: number }>(sql, { edges: JSON.stringify(edges) });
    return atLeast.map(({ n }, i) => n - (atLeast[i + 1]?.n ?? 0));
  }

  /** Looks at every scan. @param sources Where they are now, if they have moved. */
  staleScans(sources?: string): Promise<Map<string, StaleScan>> {
    return staleScans(this.store, this.database, { results: this.results, sources });
  }

  /** Notes a correction that this process made, so that it can be found at once. */
  async update(name: string, source: ResultHead["source"], corrected: CorrectedPage): Promise<void> {
    const change = (await loadIndexer()).pageChange(name, source, corrected.page, corrected);
    this.database.write(() => change.apply(this.database));
  }

  async refresh(progress?: Progress): Promise<void> {
    this.database.follow();
    if (!isS3(this.results)) await checkResults(this.store, this.results);
    const listing = await listResults(this.store, this.results);
    this.batches = listing.batches;
    await this.catchUp(listing, progress).catch((error) => {
      if (!(error instanceof IndexLost)) throw error;
      return this.catchUp(listing, progress);
    });
    const isLarge = listing.folders && listing.revisions.size > MOST_CHECKED;
    const stamps = isLarge ? JSON.stringify(listing.folders) : "";
    if (stamps !== this.state("folders")) this.database.write(() => this.setState("folders", stamps));
  }

  /**
   * Whether a large folder's index is up to date, as far as the times of its folders tell. They do not show a result
   * that another program has rewritten in place.
   */
  seemsCurrent(): boolean {
    const stamps = this.state("folders");
    return stamps !== "" && areUnchanged(this.results, JSON.parse(stamps));
  }

  /**
   * Answers from an index that is up to date, making it again if it turns out to be damaged.
   * @param isTrusted Says whether the index may be used as it stands.
   */
  async current<T>(answer: () => T | Promise<T>, progress?: Progress, isTrusted = (): boolean => false): Promise<T> {
    try {
      if (!isTrusted()) await this.refresh(progress);
      return await answer();
    } catch (error) {
      if (!(error instanceof IndexLost)) throw error;
      await this.refresh(progress);
      return answer();
    }
  }

  private state(key: "runs" | "folders"): string {
    return this.database.all<{ value: string }>("SELECT value FROM state WHERE key = :key", { key })[0]?.value ?? "";
  }

  private setState(key: "runs" | "folders", value: string): void {
    this.database.run("REPLACE INTO state VALUES (:key, :value)", { key, value });
  }

  private async catchUp(listing: Listing, progress?: Progress): Promise<void> {
    const { database } = this;
    const sql = "SELECT json_group_array(json_array(name, revision)) AS pairs FROM results";
    const indexed = new Map<string, string>(JSON.parse(database.all<{ pairs: string }>(sql)[0].pairs));
    const gone = [...indexed.keys()].filter((name) => !listing.revisions.has(name));
    const stale: [string, string, string?][] = [];
    for (const [name, revision] of listing.revisions)
      if (indexed.get(name) !== revision) stale.push([name, revision, indexed.get(name)]);
    const noted = this.state("runs");
    if (gone.length + stale.length === 0 && noted === listing.runsRevision) return;

    const before = this.version;
    const indexer = new (await loadIndexer()).Indexer(this.store, this.results, database);
    for (const name of gone) {
      const apply = (): void => {
        database.run("DELETE FROM pages WHERE fromRun = 0 AND name = :name", { name });
        database.run("DELETE FROM results WHERE name = :name", { name });
      };
      await indexer.add({ apply });
    }
    await indexer.read(stale, progress).finally(() => indexer.flush());
    if (this.version !== before || noted !== listing.runsRevision) await this.noteRuns(listing, indexer);
  }

  private async noteRuns(listing: Listing, indexer: Indexer): Promise<void> {
    const { database } = this;
    const sql = `SELECT created, EXISTS (SELECT 1 FROM pages WHERE fromRun = 0 AND name = :name AND status = 'failed')
      AS hasFailure FROM results WHERE name = :name`;
    const rows = await unfinishedRows(this.store, this.results, listing, (name) =>
      listing.revisions.has(name) ? database.all<{ created: string; hasFailure: number }>(sql, { name })[0] : undefined,
    );
    const closed = { code: "skipped", message: "a folder of results that cannot be opened" };
    rows.push(...listing.closed.map((folder) => emptyRow(folder, 0, "skipped", closed)));
    const told = ({ status, error }: Row): string => `${status} ${error?.code ?? ""} ${error?.message ?? ""}`;
    const shown = `SELECT json_group_array(json_array(name, concat(status, ' ', code, ' ', message))) AS pairs
      FROM pages WHERE fromRun = 1`;
    const earlier = new Map<string, string>(JSON.parse(database.all<{ pairs: string }>(shown)[0].pairs));
    for (const row of rows) {
      if (earlier.get(row.name) !== told(row)) await indexer.add({ apply: () => putRow(database, row, true) });
      earlier.delete(row.name);
    }
    for (const name of earlier.keys()) await indexer.add({ apply: () => removeRow(database, { name, page: 0 }, true) });
    await indexer.add({ apply: () => this.setState("runs", listing.runsRevision) });
    indexer.flush();
  }
}
