import { constants } from "node:fs";
import { access, mkdir } from "node:fs/promises";
import { STATE_FOLDER } from "../delivery.ts";
import { messageOf, UsageError } from "../errors.ts";
import { nativePath } from "./file-names.ts";
import { isFolder } from "./folder.ts";
import { inFolder, isS3, splitS3 } from "./location.ts";
import type { Store } from "./store.ts";

/** Finds an unreachable server, wrong credentials or a missing bucket within seconds, before any work. */
export async function checkBuckets(store: Store, locations: string[]): Promise<void> {
  const oneEach = new Map(locations.filter(isS3).map((location) => [splitS3(location).bucket, location]));
  await Promise.all([...oneEach.values()].map((location) => store.check(location)));
}

/** For commands that read results, so that a mistyped folder is not taken for an empty one. */
export async function checkResults(store: Store, results: string): Promise<void> {
  if (isS3(results)) await store.check(results);
  else if (!(await isFolder(results))) throw new UsageError(`${results} is not a folder: give the --out of a run`);
}

export async function prepareOutput(out: string): Promise<void> {
  if (isS3(out)) return;
  try {
    await mkdir(nativePath(out), { recursive: true });
    await access(nativePath(out), constants.W_OK);
  } catch (error) {
    throw new UsageError(`cannot use ${out} as the output folder: ${messageOf(error)}`);
  }
}

/** Tells an outage, for which no source is to blame, from one object that is out of reach. */
export async function isWorking(store: Store, out: string): Promise<boolean> {
  const probe = inFolder(out, `${STATE_FOLDER}/probe`);
  try {
    await store.write(probe, "Galley writes this file to see whether storage is working.\n", "text/plain");
    return Boolean(await store.read(probe));
  } catch {
    return false;
  }
}
