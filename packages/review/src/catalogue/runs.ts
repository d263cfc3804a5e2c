/** What runs say of the files that they did not read: those that failed, were skipped or are still to do. */
import { BatchRecords, readRunNote } from "@galley/jobs";
import type { Entry, Selection, Store } from "@galley/storage";
import { inFolder, isSourceFault, lastSegment, pathBelow, safeName } from "@galley/storage";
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
  entries: Iterable<Entry> | AsyncIterable<Entry>;
}

async function newestFirst(store: Store, results: string, { batches, notes }: RunRecords): Promise<Run[]> {
  const runs: Run[] = [];
  for (const { uri, folder } of notes) {
    const note = await readRunNote(store, uri);
    if (note) runs.push({ ...note, folder, isBatch: false });
  }
  for (const { batch, folder } of batches) {
    const records = new BatchRecords(store, inFolder(results, folder), batch);
    const { listed } = await records.latest();
    if (!listed) continue;
    const finished = (await records.readState(listed)).report.finished ?? undefined;
    const { submitted: started, selection } = listed;
    runs.push({ folder, started, finished, selection, isBatch: true, entries: records.entries(listed) });
  }
  return runs.sort((a, b) => (b.finished ?? b.started).localeCompare(a.finished ?? a.started));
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
  const runs = await newestFirst(store, results, records);
  const [rows, met] = [[] as Row[], new Set<string>()];
  const isGone = (uri: string): Promise<boolean> =>
    store.stat(uri).then(
      (stamp) => !stamp,
      (error) => isSourceFault(error) && error.code === "missing",
    );
  for (const [age, run] of runs.entries()) {
    for await (const entry of run.entries) {
      const own = entry.status === "skipped" ? safeName(pathIn(run, entry.uri) ?? lastSegment(entry.uri)) : entry.name;
      const name = run.folder + own;
      if (met.has(name)) continue;
      if (entry.status !== "done" || age < runs.length - 1) met.add(name);
      if (entry.status === "done") continue;

      // A later run went through the same folder and had nothing to say of it. A retry lists nothing anew.
      const later = runs.slice(0, age).filter((other) => other.folder + pathIn(other, entry.uri) === name);
      if (later.some(({ isBatch }) => !isBatch) || (later.length > 0 && (await isGone(entry.uri)))) continue;
      if (entry.status === "skipped") {
        rows.push(emptyRow(name, 0, "skipped", { code: "skipped", message: entry.reason }));
        continue;
      }
      const result = resultOf(name);
      const overtakenAfter = entry.status === "pending" ? run.started : run.finished;
      if (result?.created && overtakenAfter !== undefined && result.created > overtakenAfter) continue;
      if (entry.status === "pending") rows.push(emptyRow(name, 0, "pending"));
      else if (!result?.hasFailure) rows.push(emptyRow(name, 0, "failed", entry.error));
    }
  }
  return rows;
}
