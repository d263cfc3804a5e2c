/** A source that cannot be opened gets no result, so a run on one machine notes its failures, as a batch's record does. */

import type { Failure, Selection, Store } from "@galley/storage";
import { inFolder, STATE_FOLDER } from "@galley/storage";
import { BATCH_VERSION, parseVersioned } from "../batch/submission.ts";
import { shortDigest } from "../plan.ts";

export const FAILURES_FOLDER = `${STATE_FOLDER}/failures`;

export interface FailedSource {
  name: string;
  error: Failure;
}

/** Replaces the note of the last run over the same inputs. */
export async function noteFailures(
  store: Store,
  out: string,
  selection: Selection,
  failures: FailedSource[],
): Promise<void> {
  const uri = inFolder(out, `${FAILURES_FOLDER}/${shortDigest(selection)}.json`);
  if (failures.length) await store.write(uri, JSON.stringify({ version: BATCH_VERSION, failures }), "application/json");
  else if (await store.stat(uri)) await store.remove(uri);
}

export async function readFailures(store: Store, uri: string): Promise<FailedSource[]> {
  const body = await store.read(uri);
  return body ? parseVersioned<{ failures: FailedSource[] }>(body.toString(), uri).failures : [];
}
