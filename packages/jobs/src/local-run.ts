import type { Failure } from "@galley/storage";
import {
  checkBuckets,
  count,
  emptyTally,
  isPassing,
  isWorking,
  listSources,
  type Outcome,
  patiently,
  prepareOutput,
  type Selection,
  type Source,
  type SourceEntry,
  type Tally,
  UsageError,
  unavailable,
} from "@galley/storage";
import pMap from "p-map";
import type { Plan } from "./plan.ts";
import { processSource } from "./results/process-source.ts";
import type { JobContext } from "./results/read-pages.ts";
import { type RunNote, writeRunNote } from "./results/run-failures.ts";
import { withdrawRenamed } from "./results/stale.ts";
import { writePlannedVolumes } from "./volumes/write-volumes.ts";

export interface LocalRun {
  plan: Plan;
  selection: Selection;
  /** How often to try a source that storage fails to deliver. */
  tries: number;
  progress(tally: Tally, pagesRead: number): void;
  failed(uri: string, error: Failure): void;
  say(news: string): void;
}

async function readSource(context: JobContext, { plan, tries, say }: LocalRun, source: Source): Promise<Outcome> {
  try {
    return await patiently(() => processSource(context, plan, source), say, tries);
  } catch (error) {
    if (isPassing(error) && (await isWorking(context.store, plan.out))) return unavailable(error);
    throw error;
  }
}

/** Reads a selection on this machine. It lists everything first, so that a collision is refused before any work. */
export async function readLocally(given: JobContext, run: LocalRun): Promise<Tally> {
  const { plan, selection } = run;
  const { store, pool } = given;
  await checkBuckets(store, [...selection.inputs, plan.out]);
  const tally = emptyTally();
  const note: RunNote = { started: new Date().toISOString(), failures: [], skipped: [] };
  const sources: SourceEntry[] = [];
  for await (const entry of listSources(store, selection, plan)) {
    if (entry.status === "skipped") {
      count(tally, entry);
      note.skipped.push(entry);
    } else sources.push(entry);
  }
  if (sources.length === 0) {
    const others = tally.skipped ? `; ${tally.skipped} other files were skipped` : "";
    throw new UsageError(`there is no scan to read in ${selection.manifest ?? selection.inputs.join(", ")}${others}`);
  }
  await prepareOutput(plan.out);

  let pagesRead = 0;
  const report = (): void => run.progress({ ...tally, total: sources.length }, pagesRead);
  const onPage = (): void => {
    pagesRead++;
    report();
  };
  const context = { ...given, onPage };
  const read = async (source: SourceEntry): Promise<void> => {
    const outcome = source.status === "pending" ? await readSource(context, run, source) : source;
    count(tally, outcome);
    if (outcome.status === "failed") {
      note.failures.push({ name: source.name, uri: source.uri, error: outcome.error });
      run.failed(source.uri, outcome.error);
    }
    report();
  };
  report();
  pool.expect(sources.length);
  await pMap(sources, read, { concurrency: pool.maxInFlight });
  await withdrawRenamed(context, plan.out, sources);
  await writeRunNote(store, plan.out, { ...note, selection, finished: new Date().toISOString() });
  const errors = new Map(note.failures.map(({ name, error }) => [name, error]));
  const expected = sources.map(({ name, origin }) => ({ name, origin, error: errors.get(name) }));
  for (const { uri, error } of await writePlannedVolumes(context, plan, expected)) if (error) run.failed(uri, error);
  return tally;
}
