/** Brings the index into line with storage. Only results that have changed are read again. */
import { setImmediate as breathe } from "node:timers/promises";
import { hasSourceExtension, pageNumbered, type ResultHead } from "@galley/formats";
import type { Page } from "@galley/formats/result";
import { openResult, resultLocation } from "@galley/jobs";
import { failureOf, isS3, isSourceFault, type Store } from "@galley/storage";
import pMap from "p-map";
import { type CorrectedPage, correctedCount, correctPage, delivered } from "../corrections/apply.ts";
import { readCorrections } from "../corrections/history.ts";
import { searchableText } from "../search/fold.ts";
import type { Database } from "./database.ts";
import { CORRECTED } from "./listing.ts";
import { emptyRow, rowOf } from "./row.ts";
import { putRow } from "./tables.ts";

/** From a disk, more at once would only keep parsed results waiting in memory. */
const READERS = { bucket: 32, folder: 3 };
/** A transaction holds up other processes, and this one's answers, so it is kept to about a tenth of a second. */
const TRANSACTION = { changes: 500, characters: 2 ** 20 };

/** A change to the index, and the length of the text that it adds. */
export interface Change {
  apply(database: Database): void;
  characters?: number;
}

export function pageChange(name: string, source: ResultHead["source"], read: Page, corrected?: CorrectedPage): Change {
  const page = corrected ? delivered(corrected) : read;
  const row = rowOf(name, read, page, corrected && correctedCount(corrected));
  const text = page.status === "failed" ? "" : searchableText(page.lines);
  return { apply: (database) => putRow(database, row, false, text, source.origin?.order), characters: text.length };
}

/** Drops the source's rows, but for the pages given. */
function resultChange(name: string, revision: string, pages: number[] = [], head?: ResultHead): Change {
  const [created, source] = [head?.created ?? null, head ? JSON.stringify(head.source) : null];
  const others = "fromRun = 0 AND name = :name AND page NOT IN (SELECT value FROM json_each(:pages))";
  return {
    apply(database) {
      database.run(`DELETE FROM pages WHERE ${others}`, { name, pages: JSON.stringify(pages) });
      database.run("REPLACE INTO results VALUES (:name, :revision, :created, :source, NULL)", {
        name,
        revision,
        created,
        source,
      });
    },
  };
}

export class Indexer {
  private changes: Change[] = [];
  private characters = 0;

  constructor(
    private readonly store: Store,
    private readonly results: string,
    private readonly database: Database,
  ) {}

  async add(change: Change): Promise<void> {
    this.changes.push(change);
    this.characters += change.characters ?? 0;
    if (this.changes.length < TRANSACTION.changes && this.characters < TRANSACTION.characters) return;
    this.flush();
    await breathe();
  }

  flush(): void {
    const changes = this.changes.splice(0);
    this.characters = 0;
    if (changes.length === 0) return;
    this.database.write(() => {
      for (const change of changes) change.apply(this.database);
    });
  }

  /** @param stale Each source's name, its revision in storage and the one in the index. */
  async read(stale: [string, string, string?][], progress?: (read: number, toRead: number) => void): Promise<void> {
    let count = 0;
    const readOne = async ([name, revision, indexed]: (typeof stale)[number]): Promise<void> => {
      try {
        await this.readResult(name, revision, indexed);
      } catch (error) {
        if (!isSourceFault(error)) throw error;
        // A folder may hold other JSON, such as a scanner's log.
        if (error.code === "not-a-result" && !hasSourceExtension(name)) {
          await this.add(resultChange(name, revision));
        } else await this.noteFault(name, failureOf(error));
      }
      progress?.(++count, stale.length);
    };
    await pMap(stale, readOne, { concurrency: isS3(this.results) ? READERS.bucket : READERS.folder });
  }

  /** With no revision it is tried again, since an upgrade or a permission may cure it. */
  private async noteFault(name: string, error: { code: string; message: string }): Promise<void> {
    const sql = "SELECT 1 FROM pages WHERE fromRun = 0 AND name = :name AND page = 0 AND message = :message";
    if (this.database.all(sql, { name, message: error.message }).length > 0) return;
    await this.add({ apply: (database) => putRow(database, emptyRow(name, 0, "failed", error), false) });
    await this.add(resultChange(name, "", [0]));
  }

  private async readResult(name: string, revision: string, indexed = ""): Promise<void> {
    const uri = resultLocation(this.results, name);
    const opened = await openResult(this.store, uri);
    if (!opened) return this.add(resultChange(name, ""));
    try {
      const { result } = opened;
      const stored = revision.includes(CORRECTED) ? await readCorrections(this.store, uri) : undefined;
      const add = (page: Page): Promise<void> => {
        const own = stored?.get(page.number);
        const corrected = own && page.status !== "failed" ? correctPage(page, result.source.sha256, own) : undefined;
        return this.add(pageChange(name, result.source, page, corrected));
      };
      const sql = "SELECT page, corrected FROM pages WHERE fromRun = 0 AND name = :name";
      // One correction must not have the whole of a long document indexed again.
      const isSameReading = stored && indexed.split(CORRECTED)[0] === revision.split(CORRECTED)[0];
      const known = isSameReading ? this.database.all<{ page: number; corrected: number }>(sql, { name }) : [];
      const numbers = known.map(({ page }) => page);
      for (const { page: number, corrected } of known) {
        const page = (corrected > 0 || stored?.has(number)) && pageNumbered(result, number);
        if (page) await add(page);
      }
      for (const page of known.length ? [] : result.pages) {
        numbers.push(page.number);
        await add(page);
      }
      await this.add(resultChange(name, revision, numbers, result));
    } finally {
      await opened.close();
    }
  }
}
