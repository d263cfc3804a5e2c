/** A file that is skipped or cannot be opened gets no result, so a run on one machine notes it, as a batch does. */

import type { Entry, Failure, Selection, Store } from "@galley/storage";
import { inFolder, STATE_FOLDER } from "@galley/storage";
import { BATCH_VERSION, parseVersioned } from "../batch/submission.ts";
import { shortDigest } from "../plan.ts";

export const RUN_NOTES_FOLDER = `${STATE_FOLDER}/failures`;

/** Galley 0.1 stored only the name and error of each failure. */
export interface RunNote {
  started: string;
  finished?: string;
  selection?: Selection;
  failures: { name: string; uri: string; error: Failure }[];
  skipped: Extract<Entry, { status: "skipped" }>[];
}

async function hasRecords(store: Store, out: string): Promise<boolean> {
  for (const folder of [RUN_NOTES_FOLDER, `${STATE_FOLDER}/batches`])
    for await (const _ of store.list(inFolder(out, folder))) return true;
  return false;
}

/** Replaces the note of the last run over the same inputs. An empty note says that other runs' failures are past. */
export async function writeRunNote(store: Store, out: string, note: Required<RunNote>): Promise<void> {
  const uri = inFolder(out, `${RUN_NOTES_FOLDER}/${shortDigest(note.selection)}.json`);
  if (note.failures.length + note.skipped.length === 0) {
    if (await store.stat(uri)) await store.remove(uri);
    if (!(await hasRecords(store, out))) return;
  }
  await store.write(uri, JSON.stringify({ version: BATCH_VERSION, ...note }), "application/json");
}

export async function readRunNote(store: Store, uri: string): Promise<(RunNote & { entries: Entry[] }) | undefined> {
  const body = await store.read(uri);
  if (!body) return undefined;
  const { started = "", skipped = [], ...note } = parseVersioned<RunNote>(body.toString(), uri);
  const failed = note.failures.map(
    ({ uri = "", ...failure }): Entry => ({ ...failure, uri, status: "failed", pages: 0 }),
  );
  return { ...note, started, skipped, entries: [...failed, ...skipped] };
}
