import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { ReadPage } from "@galley/formats/result";
import { inFolder, isSourceFault, ServiceError, SourceFailure, type Store } from "@galley/storage";
import { type CorrectedPage, correctPage } from "./apply.ts";
import { editBlocks } from "./edit-blocks.ts";
import { editLines } from "./edit-lines.ts";
import { type EditRequest, isBlockEdit } from "./edits.ts";
import { type History, readHistory, readSaves, saveName } from "./history.ts";
import { correctionsLocation } from "./locations.ts";
import { type Changes, CORRECTIONS_VERSION, replay, type Save } from "./record.ts";

const TRIES = 6;
const JSON_TYPE = "application/json";

/** A page of a stored result. */
export interface StoredPage {
  uri: string;
  /** Of its scan. */
  sha256: string;
  page: ReadPage;
}

function stateOf({ page, sha256 }: StoredPage, { head, saves }: History): CorrectedPage {
  return correctPage(page, sha256, replay(head, saves).get(page.number));
}

export async function readCorrected(store: Store, stored: StoredPage): Promise<CorrectedPage> {
  return stateOf(stored, await readHistory(store, stored.uri, stored.page.number));
}

function changesFor(state: CorrectedPage, { id, edit }: EditRequest): Changes {
  return isBlockEdit(edit)
    ? { corrections: {}, arrangement: editBlocks(state, edit) }
    : { corrections: editLines(state, id, edit) };
}

/** Whether a save would have been the same had its writer seen its rivals. */
function stands(save: Save, stored: StoredPage, { head, saves }: History, request: EditRequest): boolean {
  const asStored = ({ corrections, arrangement }: Changes): unknown =>
    JSON.parse(JSON.stringify({ corrections, arrangement }));
  try {
    const others = saves.filter(({ id }) => id !== save.id);
    return isDeepStrictEqual(asStored(changesFor(stateOf(stored, { head, saves: others }), request)), asStored(save));
  } catch (error) {
    if (isSourceFault(error)) return false;
    throw error;
  }
}

/**
 * Saves one edit, and gives the page as it then stands. Not every S3 server honours a conditional write, so a writer
 * adds its own file and then looks again. Of two rivals at least one sees the other, withdraws and starts over.
 * @throws SourceFailure when what its editor saw no longer stands.
 */
export async function saveEdit(store: Store, stored: StoredPage, request: EditRequest): Promise<CorrectedPage> {
  if (request.sha256 !== stored.sha256)
    throw new SourceFailure("conflict", "the page was read again from another scan");
  const [{ id }, page, places] = [request, stored.page.number, correctionsLocation(stored.uri)];
  const file = inFolder(places.saves, saveName({ page, id }));
  for (let attempt = 1; attempt <= TRIES; attempt++) {
    const started = Date.now();
    let history = await readHistory(store, stored.uri, page);
    // It is there already if the answer to an earlier try was lost.
    let save = history.saves.find((one) => one.id === id);
    const seen = history.saves.filter(({ sequence }) => sequence !== save?.sequence);
    if (!save) {
      const changes = changesFor(stateOf(stored, history), request);
      const head = { version: CORRECTIONS_VERSION, corrections: history.head?.corrections ?? [] } as const;
      // Every writer gives this file the same content. Its version keeps an older Galley from passing over the saves.
      if (history.head?.version !== head.version)
        await store.write(places.head, `${JSON.stringify(head)}\n`, JSON_TYPE);
      const sequence = seen.reduce((most, one) => Math.max(most, one.sequence), 0) + 1;
      save = { version: head.version, id, page, sequence, saved: new Date().toISOString(), ...changes };
      await store.write(file, `${JSON.stringify(save)}\n`, JSON_TYPE);
      history = { head, saves: await readSaves(store, stored.uri, page) };
    }
    const known = new Set([id, ...seen.map((one) => one.id)]);
    const others = history.saves.filter((one) => one.id !== id);
    const after = { ...history, saves: [...others, save] };
    if (others.every((one) => known.has(one.id)) || stands(save, stored, after, request)) return stateOf(stored, after);
    await store.remove(file);
    await sleep(Math.random() * attempt * (Date.now() - started));
  }
  throw new ServiceError("others are saving the same part of this page", true);
}
