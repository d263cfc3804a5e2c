/** Where corrections lie. The code that parses and applies them is loaded only for a source that has some. */
import type { Result } from "@galley/formats/result";
import type { Store } from "@galley/storage";
import { inFolder, isSourceFault, lastSegment, STATE_FOLDER } from "@galley/storage";
import type { Correction } from "./record.ts";

const FOLDER = `${STATE_FOLDER}/corrections`;

/** Below the result's own folder, so that they are found whichever folder above it a command is given. */
export function correctionsLocation(resultUri: string): string {
  const file = lastSegment(resultUri);
  return inFolder(resultUri.slice(0, -file.length), `${FOLDER}/${file}`);
}

/** The path of the result whose corrections lie at this path, if any do. */
export function correctedPath(path: string): string | undefined {
  const file = path.slice(path.lastIndexOf("/") + 1);
  const ending = `${FOLDER}/${file}`;
  return `/${path}`.endsWith(`/${ending}`) ? path.slice(0, -ending.length) + file : undefined;
}

export async function readCorrections(store: Store, resultUri: string): Promise<Correction[]> {
  const uri = correctionsLocation(resultUri);
  const body = await store.read(uri).catch((error) => {
    // Nothing can lie under a name that is too long for the store.
    if (!(isSourceFault(error) && error.code === "bad-name")) throw error;
  });
  return body ? (await import("./record.ts")).parseCorrections(body.toString(), uri) : [];
}

export async function withCorrections(store: Store, resultUri: string, result: Result): Promise<Result> {
  const corrections = await readCorrections(store, resultUri);
  return corrections.length ? (await import("./apply.ts")).applyCorrections(result, corrections) : result;
}
