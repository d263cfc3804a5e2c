import { setTimeout as sleep } from "node:timers/promises";
import pMap from "p-map";
import { backoffMs } from "./backoff.ts";
import { type Failure, ServiceError } from "./errors.ts";
import type { Plan } from "./plan.ts";
import { processSource } from "./results/process-source.ts";
import type { Workshop } from "./results/read-pages.ts";
import { count, emptyTally, type Outcome, type Source, type SourceEntry, type Tally } from "./sources/entry.ts";
import { listSources, type Selection } from "./sources/list.ts";
import { checkBuckets, prepareOutput } from "./store/preflight.ts";

/** With their waits, these tries span about five minutes. */
const TRIES = 18;

export interface Watcher {
  progress(tally: Tally, pagesRead: number): void;
  failed(uri: string, error: Failure): void;
  waiting(reason: string): void;
}

async function patiently(workshop: Workshop, plan: Plan, source: Source, watcher: Watcher): Promise<Outcome> {
  for (let tries = 1; ; tries++) {
    try {
      return await processSource(workshop, plan, source);
    } catch (error) {
      if (!(error instanceof ServiceError && error.passing)) throw error;
      if (tries === TRIES) {
        // If the store answers, this source alone is out of reach. If not, the run ends.
        await workshop.store.check(plan.out);
        return { status: "failed", pages: 0, error: { code: "unavailable", message: error.message } };
      }
      if (tries === 1) watcher.waiting(error.message);
      await sleep(backoffMs(tries));
    }
  }
}

/** Reads a selection on this machine. It lists everything first, so that a collision is refused before any work. */
export async function readLocally(given: Workshop, plan: Plan, selection: Selection, watcher: Watcher): Promise<Tally> {
  const { store, pool } = given;
  await checkBuckets(store, [...selection.inputs, plan.out]);
  const tally = emptyTally();
  const sources: SourceEntry[] = [];
  for await (const entry of listSources(store, selection, plan)) {
    if (entry.status === "skipped") count(tally, entry);
    else sources.push(entry);
  }
  await prepareOutput(plan.out);

  let pagesRead = 0;
  const report = (): void => watcher.progress({ ...tally, total: sources.length }, pagesRead);
  const onPage = (): void => {
    pagesRead++;
    report();
  };
  const workshop = { ...given, onPage };
  const read = async (source: SourceEntry): Promise<void> => {
    const outcome = source.status === "pending" ? await patiently(workshop, plan, source, watcher) : source;
    count(tally, outcome);
    if (outcome.status === "failed") watcher.failed(source.uri, outcome.error);
    report();
  };
  report();
  await pMap(sources, read, { concurrency: pool.appetite });
  return tally;
}
