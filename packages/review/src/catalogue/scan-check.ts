/** Whether the scans behind results are still the files that were read. */
import type { ResultHead } from "@galley/formats";
import { isWithinReach, resultLocation, type SourceState, sourceState } from "@galley/jobs";
import { inFolder, isSourceFault, ServiceError, type Store } from "@galley/storage";
import pMap from "p-map";
import type { Database } from "./database.ts";

const CHECKERS = 32;
const CHUNK = 500;

export type StaleScan = Extract<SourceState, "changed" | "gone">;

interface Indexed {
  name: string;
  source: string;
  /** The scan's revision when it was last found to have the right checksum. */
  verified: string | null;
}

/** Galley 0.1 stored only a file's size and its rounded time. A checksum would mean reading every scan again. */
function isSameRevision(now: string, stored: string): boolean {
  const [, size, time] = /^(\d+):(.{23}Z)$/.exec(stored) ?? [];
  const [, sizeNow, timeNow] = /^(\d+):(.{23}Z)/.exec(now) ?? [];
  return now === stored || (size === sizeNow && Math.abs(Date.parse(time) - Date.parse(timeNow)) <= 1);
}

/**
 * Gives the sources whose scan has changed or gone, by name. One that is out of reach is not among them.
 * @param sources Where the scans are now, if they have moved.
 */
export async function staleScans(
  store: Store,
  database: Database,
  { results, sources }: { results: string; sources?: string },
): Promise<Map<string, StaleScan>> {
  const stale = new Map<string, StaleScan>();
  let isReachable = true;
  const check = async ({ name, verified, ...row }: Indexed): Promise<{ name: string; revision: string }[]> => {
    const source: ResultHead["source"] = JSON.parse(row.source);
    const [resultUri, moved] = [resultLocation(results, name), sources && inFolder(sources, name)];
    if (!isReachable || !(moved || isWithinReach(source.uri, resultUri))) return [];
    try {
      const revision = (await store.stat(moved ?? source.uri))?.revision;
      if (revision && (revision === verified || isSameRevision(revision, source.revision))) return [];
      const state = revision ? await sourceState(store, resultUri, { source } as ResultHead, moved) : "gone";
      if (state === "changed" || state === "gone") stale.set(name, state);
      return state === "same" && revision ? [{ name, revision }] : [];
    } catch (error) {
      // Whoever may read the results need not be let into the scans' bucket.
      if (error instanceof ServiceError && !error.passing) isReachable = false;
      else if (!isSourceFault(error)) throw error;
      return [];
    }
  };
  const sql = `SELECT name, source, verified FROM results WHERE name > :after AND source IS NOT NULL ORDER BY name LIMIT ${CHUNK}`;
  for (let rows = database.all<Indexed>(sql, { after: "" }); rows.length > 0; ) {
    const sound = (await pMap(rows, check, { concurrency: CHECKERS })).flat();
    const note = "UPDATE results SET verified = :revision WHERE name = :name";
    if (sound.length) database.write(() => sound.map((values) => database.run(note, values)));
    rows = database.all<Indexed>(sql, { after: rows[rows.length - 1].name });
  }
  return stale;
}
