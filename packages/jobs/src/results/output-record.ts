/** The record of what Galley wrote for one source or volume. It is how Galley tells its own files from a user's. */
import type { Format, OutputOptions, VolumePlace } from "@galley/formats";
import { inFolder, SourceFailure, STATE_FOLDER, type Store } from "@galley/storage";

const RECORD_VERSION = 1;

/** How a file is made. */
export interface Recipe {
  format: Format;
  options: OutputOptions & {
    /** Where the source's first page stands in its volume. */
    place?: Omit<VolumePlace, "name">;
    /** The volume is of chosen sources, and not of a whole folder. */
    isSelection?: boolean;
  };
}

export interface RecordedFile extends Recipe {
  /** Names the result and the corrections that it was made from. */
  basis: string;
  /** The checksum of the scan that it describes. */
  scan: string;
  /** Of the file as Galley wrote it. Absent for one that was found beside a result that had no record. */
  sha256?: string;
  /** Set while the file is being replaced, when it may still have this checksum. */
  replaces?: string;
  /** Its recipe has another file that could not be written, so it must be tried again. */
  partial?: true;
}

/** By file name, with no folder: the files lie in the folder of the source's result. */
export type OutputRecord = Map<string, RecordedFile>;

export const folderOf = (name: string): string => name.slice(0, name.lastIndexOf("/") + 1);
export const fileNameOf = (name: string): string => name.slice(name.lastIndexOf("/") + 1);

export function recipeKey({ format, options }: Recipe): string {
  const chosen = Object.entries(options).filter(([, value]) => value !== undefined);
  return JSON.stringify([format, chosen.sort(([a], [b]) => (a < b ? -1 : 1))]);
}

/** Below the files' own folder, so that it is found whichever folder above it a command is given. */
function locate(out: string, name: string): string {
  return inFolder(out, `${folderOf(name)}${STATE_FOLDER}/written/${fileNameOf(name)}.json`);
}

/** A damaged record counts as none, which only makes Galley more careful. */
export async function readRecord(store: Store, out: string, name: string): Promise<OutputRecord> {
  const uri = locate(out, name);
  const json = (await store.read(uri))?.toString() ?? "";
  let stored: { version: number; files: [string, RecordedFile][] };
  try {
    stored = JSON.parse(json);
    // It is a file too, and must not be able to name a place in another folder.
    const isSound = ([file, { options }]: [string, RecordedFile]): boolean => /^[^/\\]+$/.test(file) && !!options;
    if (stored.version === RECORD_VERSION) return new Map(stored.files.filter(isSound));
  } catch {
    return new Map();
  }
  if (!(stored.version > RECORD_VERSION)) return new Map();
  throw new SourceFailure("newer-version", `${uri} was written by a newer Galley: upgrade this one`);
}

export function writeRecord(store: Store, out: string, name: string, record: OutputRecord): Promise<void> {
  const uri = locate(out, name);
  if (record.size === 0) return store.remove(uri);
  return store.write(uri, `${JSON.stringify({ version: RECORD_VERSION, files: [...record] })}\n`, "application/json");
}
