/** A walk through a folder of results on this machine, which looks only at the files that the catalogue needs. */
import { readdirSync, realpathSync, statSync } from "node:fs";
import { sep } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { STATE_FOLDER } from "@galley/storage";

/** The folders inside a state folder that the catalogue reads. */
const STATE_PARTS = ["batches", "corrections", "failures", "runs"];
/** A folder that changed more lately may change again within the same tick of its file system's clock. */
const SETTLED_MS = 2000;
const UNSETTLED = "unsettled";
/** Files between pauses, in which the console can answer. */
const STRIDE = 2000;

/** By a folder's path below the results: something that changes when a file in it is added, replaced or removed. */
export type FolderStamps = Record<string, string>;

function orNothing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

const isState = (folder: string): boolean => `/${folder}`.endsWith(`/${STATE_FOLDER}/`);
const placeOf = (results: string, path: string): string => results + sep + path;

function folderStamp(results: string, folder: string): string {
  // The index lies in the state folder, and so keeps changing its time.
  if (isState(folder))
    return String(STATE_PARTS.filter((part) => orNothing(() => statSync(placeOf(results, folder + part)))));
  const stats = orNothing(() => statSync(placeOf(results, folder)));
  return stats && Date.now() - stats.ctimeMs > SETTLED_MS ? `${stats.ctimeMs}:${stats.ino}` : UNSETTLED;
}

/** Galley writes every file by renaming it into place, so this notices all that Galley has done since. */
export function areUnchanged(results: string, stamps: FolderStamps): boolean {
  return Object.entries(stamps).every(
    ([folder, stamp]) => stamp !== UNSETTLED && folderStamp(results, folder) === stamp,
  );
}

/**
 * Calls `meet` for each JSON file and each record. Links are followed, except one that leads back to a folder above it.
 * `closed` names the folders that could not be listed. The store's own listing takes several times as long, since it looks at every output too.
 */
export async function walkResults(
  results: string,
  meet: (path: string, revision: string) => void,
): Promise<{ stamps: FolderStamps; closed: string[] }> {
  const stamps: FolderStamps = {};
  const closed: string[] = [];
  let count = 0;
  const walk = async (folder: string, above: string[]): Promise<void> => {
    const real = orNothing(() => realpathSync.native(placeOf(results, folder)));
    if (!real || above.includes(real)) return;
    stamps[folder] = folderStamp(results, folder);
    const entries = orNothing(() => readdirSync(placeOf(results, folder), { withFileTypes: true }));
    if (!entries) return void closed.push(folder);
    for (const entry of isState(folder) ? entries.filter(({ name }) => STATE_PARTS.includes(name)) : entries) {
      const path = folder + entry.name;
      if (entry.isFile() && !/\.jsonl?$/.test(path)) continue;
      const stats = orNothing(() => statSync(placeOf(results, path)));
      if (stats?.isDirectory()) await walk(`${path}/`, [...above, real]);
      // One that cannot be looked at is met all the same, so that reading it says why.
      else if (!stats || stats.isFile())
        meet(path, stats ? `${stats.size}:${stats.ctimeMs}:${stats.ino}` : "unreadable");
      if (++count % STRIDE === 0) await breathe();
    }
  };
  await walk("", []);
  return { stamps, closed };
}
