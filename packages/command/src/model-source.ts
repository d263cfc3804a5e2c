/** The model that `--model` names, on this machine or in S3. */

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  MANIFEST,
  type Manifest,
  ModelError,
  type ModelFiles,
  manifestText,
  readManifest,
  readModelFiles,
} from "@galley/core/models";
import type { RecognitionSettings } from "@galley/jobs";
import type { Store } from "@galley/storage";
import { inFolder, isS3, parseLocation, spoolPath, UsageError } from "@galley/storage";
import { SHIPPED_MODELS } from "./installation.ts";
import type { ModelFlags } from "./options.ts";

const locationOf = ({ model }: ModelFlags): string => parseLocation(model ?? SHIPPED_MODELS);

/** Refuses settings that a model has no part for, before any page is read. */
export function checkModel({ languages, files }: Manifest, { language, mode, recogniser }: RecognitionSettings): void {
  if (language !== undefined && !languages.includes(language)) {
    throw new UsageError(`the model has no language "${language}": choose from ${languages.join(", ")}`);
  }
  if (mode === "scene" && !files["scene.json"]) throw new UsageError("the model has no part for --mode scene");
  if (recogniser && !files[`${recogniser}.bin`]) {
    throw new UsageError(`the model has no part for --recogniser ${recogniser}: galley train makes one`);
  }
}

export async function readModel(
  store: Store,
  flags: ModelFlags,
  settings: RecognitionSettings = {},
): Promise<ModelFiles> {
  const location = locationOf(flags);
  const fromBucket = (name: string): Promise<Buffer | undefined> => store.read(inFolder(location, name));
  if (isS3(location)) await store.check(location);
  const model = await readModelFiles(location, isS3(location) ? fromBucket : undefined).catch((error) => {
    throw error instanceof ModelError ? new UsageError(error.message) : error;
  });
  checkModel(model.manifest, settings);
  return model;
}

/**
 * The model as a folder that engines can open. They check it as they load it, which is enough for the shipped one.
 * They have no credentials, so a model from S3 is copied for as long as the command runs.
 */
export async function modelFolder(
  store: Store,
  flags: ModelFlags,
  settings: RecognitionSettings,
): Promise<{ path: string; manifest: Manifest }> {
  const path = locationOf(flags);
  const { manifest, files } = flags.model
    ? await readModel(store, flags)
    : { manifest: await readManifest(path), files: [] };
  checkModel(manifest, settings);
  if (!isS3(path)) return { path, manifest };
  const copy = spoolPath();
  await mkdir(copy);
  for (const [name, body] of [...files, [MANIFEST, manifestText(manifest)] as const])
    await writeFile(join(copy, name), body);
  return { path: copy, manifest };
}
