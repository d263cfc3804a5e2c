/** What runs say of the files that they did not read: those that failed, were skipped or are still to do. */
import { BatchRecords, isWithinReach, readRunNote } from "@galley/jobs";
import type { Entry, Selection, Store } from "@galley/storage";
import { inFolder, lastSegment, pathBelow, safeName } from "@galley/storage";
import { emptyRow, type Row } from "./row.ts";

export interface RunRecords {
  /** The batches whose records lie at any depth, each with its output folder below the results. */
  batches: { batch: string; folder: string }[];
  /** The notes that runs on one machine have left. */
  notes: { uri: string; folder: string }[];
}

interface Run {
  folder: string;
  /** Empty in a note of Galley 0.1, which is then older than any other run. */
  started: string;
  /** A result that was made after this has overtaken whatever the run says of its source. */
  finished?: string;
  selection?: Selection;
  /** A batch lists every source. A note leaves out those that were done. */
  isBatch: boolean;
  isAllDone?: boolean;
  entries: Iterable<Entry> | AsyncIterable<Entry>;
}

async function oldestFirst(store: Store, results: string, { batches, notes }: RunRecords): Promise<Run[]> {
  const runs: Run[] = [];
  for (const { uri, folder } of notes) {
    const note = await readRunNote(store, uri);
    if (note) runs.push({ ...note, finished: note.finished ?? "", folder, isBatch: false });
  }
  for (const { batch, folder } of batches) {
    const records = new BatchRecords(store, inFolder(results, folder), batch);
    const { listed } = await records.latest();
    if (!listed) continue;
    const { finished, failed, pending, skipped } = (await records.readState(listed)).report;
    const state = { finished: finished ?? undefined, isAllDone: Boolean(finished) && failed + pending + skipped === 0 };
    const { submitted: started, selection } = listed;
    runs.push({ folder, started, ...state, selection, isBatch: true, entries: records.entries(listed) });
  }
  return runs.sort((a, b) => (a.finished ?? a.started).localeCompare(b.finished ?? b.started));
}

/** The path of a file below the input of the run that holds it, if one does. */
function pathIn({ selection }: Run, uri: string): string | undefined {
  const inputs = selection?.manifest ? [] : (selection?.inputs ?? []);
  if (inputs.includes(uri)) return lastSegment(uri);
  return inputs.map((input) => pathBelow(input, uri)).find((path) => path !== undefined);
}

/**
 * A row for each such file. The newest run that met a file has the last word on it.
 * @param resultOf Gives when a source's result was made, and whether it shows a failure itself.
 */
export async function unfinishedRows(
  store: Store,
  results: string,
  records: RunRecords,
  resultOf: (name: string) => { created: string | null; hasFailure: number } | undefined,
): Promise<Row[]> {
  const isGone = async (uri: string): Promise<boolean> =>
    !isWithinReach(uri, results) ||
    store.stat(uri).then(
      (stamp) => !stamp,
      () => false,
    );
  const open = new Map<string, { entry: Entry; run: Run }>();
  for (const run of await oldestFirst(store, results, records)) {
    if (run.isAllDone && open.size === 0) continue;
    const unmet = new Map(open);
    for await (const entry of run.entries) {
      const own = entry.status === "skipped" ? safeName(pathIn(run, entry.uri) ?? lastSegment(entry.uri)) : entry.name;
      unmet.delete(run.folder + own);
      if (entry.status === "done") open.delete(run.folder + own);
      else open.set(run.folder + own, { entry, run });
    }
    // This run went through the same folder and had nothing to say of them. A batch's retry lists nothing anew.
    for (const [name, { entry }] of unmet) {
      const path = pathIn(run, entry.uri);
      if (path !== undefined && run.folder + safeName(path) === name && (!run.isBatch || (await isGone(entry.uri))))
        open.delete(name);
    }
  }
  return [...open].flatMap(([name, { entry, run }]) => {
    if (entry.status === "skipped") return [emptyRow(name, 0, "skipped", { code: "skipped", message: entry.reason })];
    const result = resultOf(name);
    const overtakenAfter = entry.status === "pending" ? run.started : run.finished;
    if (result?.created && overtakenAfter !== undefined && result.created > overtakenAfter) return [];
    if (entry.status !== "failed") return [emptyRow(name, 0, "pending")];
    return result?.hasFailure ? [] : [emptyRow(name, 0, "failed", entry.error)];
  });
}
