/** One look through the results' folder or prefix. */
import { createHash } from "node:crypto";
import { sourceName } from "@galley/formats";
import { RUN_NOTES_FOLDER } from "@galley/jobs";
import { inFolder, isS3, pathBelow, STATE_FOLDER, type Store } from "@galley/storage";
import { correctedPath } from "../corrections/locations.ts";
import { type FolderStamps, walkResults } from "./folder-walk.ts";
import type { RunRecords } from "./runs.ts";

/** Joins the revision of a result to that of its corrections. */
export const CORRECTED = " corrected ";
const BATCH_FILE = new RegExp(`^(.*/)?${STATE_FOLDER}/(?:batches|runs)/([^/]+)/`, "s");
const NOTE_FILE = new RegExp(`^(.*/)?${RUN_NOTES_FOLDER}/\\w+\\.json$`, "s");

export interface Listing extends RunRecords {
  batches: (RunRecords["batches"][number] & { revision: string })[];
  /** Of each source's result and corrections, by the source's name. */
  revisions: Map<string, string>;
  /** Of all the records of runs together. */
  runsRevision: string;
  /** Absent for a bucket. */
  folders?: FolderStamps;
  /** The folders that could not be listed. */
  closed: string[];
}

/** A listing comes in no promised order. */
const digestOf = (parts: string[]): string => createHash("sha256").update(parts.sort().join("\n")).digest("base64url");

export async function listResults(store: Store, results: string): Promise<Listing> {
  const [revisions, corrections] = [new Map<string, string>(), new Map<string, string[]>()];
  const batches = new Map<string, RunRecords["batches"][number] & { revisions: string[] }>();
  const [notes, records]: [RunRecords["notes"], string[]] = [[], []];
  const meet = (path: string, revision: string): void => {
    if (!`/${path}`.includes(`/${STATE_FOLDER}/`)) {
      const name = sourceName(path);
      if (name) revisions.set(name, revision);
      return;
    }
    const corrected = sourceName(correctedPath(path) ?? "");
    if (corrected) corrections.set(corrected, (corrections.get(corrected) ?? []).concat(path + revision));
    const [note, [, folder = "", batch] = []] = [NOTE_FILE.exec(path), BATCH_FILE.exec(path) ?? undefined];
    if (note) notes.push({ uri: inFolder(results, path), folder: note[1] ?? "" });
    if (note) records.push(path + revision);
    if (!batch) return;
    const files = batches.get(`${folder}/${batch}`) ?? { batch, folder, revisions: [] };
    batches.set(`${folder}/${batch}`, files);
    files.revisions.push(path + revision);
  };
  const walked = isS3(results) ? undefined : await walkResults(results, meet);
  if (!walked) for await (const { uri, revision } of store.list(results)) meet(pathBelow(results, uri) ?? "", revision);
  for (const [name, files] of corrections) {
    if (revisions.has(name)) revisions.set(name, revisions.get(name) + CORRECTED + digestOf(files));
  }
  const stamped = [...batches.values()].map(({ revisions, ...batch }) => ({ ...batch, revision: digestOf(revisions) }));
  const closed = walked?.closed ?? [];
  return {
    revisions,
    batches: stamped,
    notes,
    runsRevision: digestOf([...records, ...closed, ...stamped.map((batch) => batch.revision)]),
    folders: walked?.stamps,
    closed,
  };
}
