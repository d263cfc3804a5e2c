import { outputName, type PagedResult, pagedResult, ResultError, sha256Of } from "@galley/formats";
import type { Result } from "@galley/formats/result";
import type { Store } from "@galley/storage";
import { inFolder, isSourceFault, openFile, ServiceError, SourceFailure, STATE_FOLDER } from "@galley/storage";
import { paced } from "./write-formats.ts";

export function resultLocation(out: string, name: string): string {
  return inFolder(out, outputName(name, "json"));
}

/** A stored result whose pages are read as they are asked for, until it is closed. */
export interface OpenResult {
  result: PagedResult;
  /** The SHA-256 of its file. */
  digest: string;
  close(): Promise<void>;
}

/** @throws ResultError when the file is not a result that this version can use. */
export async function openResult(store: Store, uri: string): Promise<OpenResult | undefined> {
  const copy = await store.localCopy(uri);
  if (!copy) return undefined;
  let bytes: ReturnType<typeof openFile> | undefined;
  const close = async (): Promise<void> => {
    bytes?.close();
    bytes = undefined;
    await copy.release();
  };
  try {
    bytes = openFile(copy.path);
    return { digest: sha256Of(bytes), result: await pagedResult(bytes), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** @throws ResultError, or SourceFailure when there is no such file. */
export async function withResult<T>(store: Store, uri: string, work: (open: OpenResult) => Promise<T>): Promise<T> {
  const open = await openResult(store, uri);
  if (!open) throw new SourceFailure("missing", "no such file");
  return work(open).finally(open.close);
}

/** The whole result in memory, so not for a long document. @throws ResultError */
export async function readResult(store: Store, uri: string): Promise<Result | undefined> {
  const body = await store.read(uri);
  const result = body && (await pagedResult(body));
  return result && { ...result, pages: [...result.pages] };
}

/** Why each page failed, by its number, with undefined for one that was read. */
export type PageFaults = Map<number, { code: string; message: string } | undefined>;

export async function faultsOf({ pages }: PagedResult): Promise<PageFaults> {
  const faults: PageFaults = new Map();
  for await (const page of paced(pages)) faults.set(page.number, page.status === "failed" ? page.error : undefined);
  return faults;
}

/** Bytes. Nobody keeps more JSON than this beside a scan. */
const MOST_FOREIGN = 2 ** 26;

/** Whether a file is JSON or JSON Lines that Galley did not write, such as a scanner's metadata beside a scan. */
async function isForeign(store: Store, uri: string): Promise<boolean> {
  const body = ((await store.stat(uri))?.bytes ?? 0) < MOST_FOREIGN ? await store.read(uri) : undefined;
  const text = new TextDecoder(body?.[0] === 0xff ? "utf-16le" : "utf-8").decode(body).trim();
  return [text, text.split("\n", 1)[0]].some((json) => {
    try {
      const value = JSON.parse(json);
      return !(value?.source && value.engine);
    } catch {
      return false;
    }
  });
}

export type EarlierResult = OpenResult & { faults: PageFaults };

/**
 * The result that an earlier run left. A damaged one counts as missing, and so is written again.
 * @throws SourceFailure when it is out of reach, or when writing a result here would displace something else.
 */
export async function earlierResult(
  store: Store,
  out: string,
  name: string,
  force: boolean,
): Promise<EarlierResult | undefined> {
  const uri = resultLocation(out, name);
  let open: OpenResult | undefined;
  try {
    open = await openResult(store, uri);
    return open && { ...open, faults: await faultsOf(open.result) };
  } catch (error) {
    await open?.close();
    if (!(error instanceof ResultError)) {
      if (!isSourceFault(error) || error.code === "bad-name") throw error;
      // Being shut out of the whole output folder would fail every source, and is the fault of none.
      await store.read(inFolder(out, `${STATE_FOLDER}/probe`)).catch(() => {
        throw new ServiceError(error.message, false);
      });
      throw error;
    }
    if (force) return undefined;
    if (error.code === "newer-version") throw new SourceFailure(error.code, `${uri}: ${error.message}`);
    if (await isForeign(store, uri)) throw nameTaken(`${uri} exists and is not a Galley result`);
    return undefined;
  }
}

export function nameTaken(reason: string): SourceFailure {
  return new SourceFailure("name-taken", `${reason}: choose another --out, or give --force, which keeps a copy`);
}
