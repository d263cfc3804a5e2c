import { BatchRecords, readRunNote } from "@galley/jobs";
import type { Store } from "@galley/storage";
import { inFolder, pathBelow } from "@galley/storage";
import type { Catalogue } from "./catalogue.ts";
import { emptyRow, type Row } from "./row.ts";

/** A row for each source that a run has met and that has no result, as one that cannot be opened has none. */
export async function unreadSources(store: Store, catalogue: Catalogue): Promise<Row[]> {
  const rows = new Map<string, Row>();
  for (const { uri, folder } of catalogue.failureNotes) {
    for (const { name, error } of (await readRunNote(store, uri))?.failures ?? [])
      rows.set(folder + name, emptyRow(folder + name, 0, "failed", error));
  }
  for (const { batch, out } of catalogue.batches) {
    const records = new BatchRecords(store, out, batch);
    const { listed } = await records.latest();
    for await (const entry of listed ? records.entries(listed) : []) {
      if (entry.status === "skipped" || entry.status === "done") continue;
      const name = pathBelow(catalogue.results, inFolder(out, entry.name)) as string;
      if (entry.status === "failed") rows.set(name, emptyRow(name, 0, "failed", entry.error));
      else if (!rows.has(name)) rows.set(name, emptyRow(name, 0, "pending"));
    }
  }
  return [...rows.values()].filter(({ name }) => catalogue.rowsOf(name).length === 0);
}
