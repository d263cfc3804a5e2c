import { hasSourceExtension, sourceName } from "@galley/formats";
import { RUN_NOTES_FOLDER, readResult, resultLocation } from "@galley/jobs";
import type { Store } from "@galley/storage";
import { failureOf, inFolder, isSourceFault, pathBelow, STATE_FOLDER, safeName } from "@galley/storage";
import pMap from "p-map";
import { correctedPath, readCorrections } from "../corrections/stored.ts";
import { type Indexed, readIndex, writeIndex } from "./index-file.ts";
import { emptyRow, type Row, rowsOf } from "./row.ts";

const READERS = 32;
/** A first look at a large collection saves its work this often, so that stopping it loses little. */
const SAVE_MS = 60_000;
/** Joins the revision of a result to that of its corrections. */
const CORRECTED = " corrected ";
const BATCH_FILE = new RegExp(`^(.*/)?${STATE_FOLDER}/batches/([^/]+)/[^/]+$`, "s");
const FAILURES_FILE = new RegExp(`^(.*/)?${RUN_NOTES_FOLDER}/\\w+\\.json$`, "s");

/** A row for every page under a folder or prefix of results. Only results that have changed are read again. */
export class Catalogue {
  /** The batches whose records lie at any depth. */
  batches: { batch: string; out: string }[] = [];
  /** The notes that runs on one machine have left, each with its output folder below the results. */
  failureNotes: { uri: string; folder: string }[] = [];
  /** Rises whenever a row changes. */
  version = 0;
  private unsaved = false;

  private constructor(
    private readonly store: Store,
    readonly results: string,
    private readonly sources: Map<string, Indexed>,
  ) {}

  /** Starts from the stored index, which `refresh` brings up to date. */
  static async open(store: Store, results: string): Promise<Catalogue> {
    return new Catalogue(store, results, await readIndex(store, results));
  }

  /** In order of name and page. */
  rows(): Row[] {
    const rows: Row[] = [];
    for (const name of [...this.sources.keys()].sort()) for (const row of this.rowsOf(name)) rows.push(row);
    return rows;
  }

  rowsOf(name: string): Row[] {
    // The index is a file too, and must not be able to name a place outside the results.
    return (safeName(name) === name && this.sources.get(name)?.rows) || [];
  }

  /** Notes a change that this process made. */
  update(name: string, rows: Row[], revision = ""): void {
    this.sources.set(name, { revision, rows });
    this.changed();
  }

  async refresh(progress?: (read: number, toRead: number) => void): Promise<void> {
    const revisions = await this.list();
    for (const name of this.sources.keys()) if (!revisions.has(name) && this.sources.delete(name)) this.changed();
    const stale = [...revisions].filter(([name, revision]) => this.sources.get(name)?.revision !== revision);
    let [count, saved] = [0, Date.now()];
    const read = async ([name, revision]: [string, string]): Promise<void> => {
      await this.read(name, revision);
      progress?.(++count, stale.length);
      if (Date.now() - saved < SAVE_MS) return;
      saved = Date.now();
      await this.save();
    };
    await pMap(stale, read, { concurrency: READERS });
    await this.save();
  }

  private changed(): void {
    this.version++;
    this.unsaved = true;
  }

  private async save(): Promise<void> {
    if (!this.unsaved) return;
    this.unsaved = false;
    await writeIndex(this.store, this.results, this.sources);
  }

  /** The revision of each source's result and corrections. */
  private async list(): Promise<Map<string, string>> {
    const [revisions, corrections] = [new Map<string, string>(), new Map<string, string>()];
    const batches = new Map<string, Catalogue["batches"][number]>();
    const failureNotes: Catalogue["failureNotes"] = [];
    for await (const { uri, revision } of this.store.list(this.results)) {
      const path = pathBelow(this.results, uri) ?? "";
      if (!`/${path}`.includes(`/${STATE_FOLDER}/`)) {
        const name = sourceName(path);
        if (name) revisions.set(name, revision);
        continue;
      }
      const corrected = sourceName(correctedPath(path) ?? "");
      if (corrected) corrections.set(corrected, revision);
      const note = FAILURES_FILE.exec(path);
      if (note) failureNotes.push({ uri, folder: note[1] ?? "" });
      const [, folder = "", batch] = BATCH_FILE.exec(path) ?? [];
      if (batch) batches.set(`${folder}/${batch}`, { batch, out: inFolder(this.results, folder) });
    }
    for (const [name, revision] of corrections) {
      if (revisions.has(name)) revisions.set(name, revisions.get(name) + CORRECTED + revision);
    }
    [this.batches, this.failureNotes] = [[...batches.values()], failureNotes];
    return revisions;
  }

  private async read(name: string, revision: string): Promise<void> {
    const uri = resultLocation(this.results, name);
    try {
      const result = await readResult(this.store, uri);
      const corrections = result && revision.includes(CORRECTED) ? await readCorrections(this.store, uri) : [];
      this.update(name, result ? rowsOf(name, result, corrections) : [], revision);
    } catch (error) {
      if (!isSourceFault(error)) throw error;
      // A folder may hold other JSON, such as a scanner's log.
      if (error.code === "not-a-result" && !hasSourceExtension(name)) return this.update(name, [], revision);
      // With no revision it is tried again, since an upgrade or a permission may cure it.
      this.update(name, [emptyRow(name, 0, "failed", failureOf(error))]);
    }
  }
}
