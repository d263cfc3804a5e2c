import { outputNames, ResultError } from "@galley/formats";
import type { Result } from "@galley/formats/result";
import type { Store } from "@galley/storage";
import { inFolder, isSourceFault, ServiceError, SourceFailure } from "@galley/storage";

export function resultLocation(out: string, name: string): string {
  return inFolder(out, outputNames(name, "json")[0]);
}

/** @throws ResultError when the file is not a result that this version can use. */
export async function readResult(store: Store, uri: string): Promise<Result | undefined> {
  const body = await store.read(uri);
  return body && parse(body.toString());
}

async function parse(json: string): Promise<Result> {
  // The schema library takes longer to load than a small page takes to read, and a first run never needs it.
  return (await import("@galley/formats/result")).parseResult(json);
}

/** Whether the text is sound JSON that Galley did not write, such as a scanner's metadata beside a scan. */
function isForeign(json: string): boolean {
  try {
    const value = JSON.parse(json);
    return !(value?.source && value.engine) && Object.keys(value ?? {}).length > 0;
  } catch {
    return false;
  }
}

/**
 * The result that an earlier run left. A damaged one counts as missing, and so is written again.
 * @throws SourceFailure when writing a result here would destroy something else.
 */
export async function earlierResult(store: Store, uri: string, force: boolean): Promise<Result | undefined> {
  let json = "";
  try {
    json = (await store.read(uri))?.toString() ?? "";
    return json ? await parse(json) : undefined;
  } catch (error) {
    if (!(error instanceof ResultError)) {
      // Being shut out of the output folder would fail every source, and is the fault of none.
      throw isSourceFault(error) && error.code !== "bad-name" ? new ServiceError(error.message, false) : error;
    }
    if (force) return undefined;
    if (error.code === "newer-version") throw new SourceFailure(error.code, `${uri}: ${error.message}`);
    if (isForeign(json)) throw nameTaken(`${uri} exists and is not a Galley result`);
    return undefined;
  }
}

export function nameTaken(reason: string): SourceFailure {
  return new SourceFailure("name-taken", `${reason}: choose another --out, or overwrite it with --force`);
}
