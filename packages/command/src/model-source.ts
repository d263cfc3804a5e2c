/** The model that `--model` names, on this machine or in S3. */

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  BASELINE_MAP,
  digestOf,
  MANIFEST,
  type Manifest,
  ModelError,
  type ModelFiles,
  manifestText,
  readManifest,
  readModelFiles,
} from "@galley/core/models";
import type { ModelFolder, Plan, RecognitionSettings } from "@galley/jobs";
import type { Store } from "@galley/storage";
import { checkBuckets, inFolder, isS3, parseLocation, STATE_FOLDER, spoolPath, UsageError } from "@galley/storage";
import { SHIPPED_MODELS } from "./installation.ts";
import type { ModelFlags } from "./options.ts";

const locationOf = ({ model }: ModelFlags): string => parseLocation(model ?? SHIPPED_MODELS);

/** Refuses settings that a model has no part for, before any page is read. */
export function checkModel(
  { languages, files }: Manifest,
  { language, mode, recogniser, writing }: RecognitionSettings,
): void {
  if (language !== undefined && !languages.includes(language)) {
    throw new UsageError(`the model has no language "${language}": choose from ${languages.join(", ")}`);
  }
  if (mode === "scene" && !files["scene.json"]) throw new UsageError("the model has no part for --mode scene");
  if (writing === "hand" && !files[BASELINE_MAP]) throw new UsageError("the model has no part for --writing hand");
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
  return { path: await spooled({ manifest, files: new Map(files) }), manifest };
}

function partsOf({ manifest, files }: ModelFiles): [name: string, body: Buffer | string][] {
  // The manifest goes last, so a model that has one is whole.
  return [...files, [MANIFEST, manifestText(manifest)]];
}

async function spooled(model: ModelFiles): Promise<string> {
  const copy = spoolPath();
  await mkdir(copy);
  for (const [name, body] of partsOf(model)) await writeFile(join(copy, name), body);
  return copy;
}

const batchModelAt = (out: string, digest: string): string => inFolder(out, `${STATE_FOLDER}/models/${digest}`);

/**
 * Gives the digest by which a batch names its model. Any but the shipped one is copied into the batch's output, which
 * every worker can read, and where training it again does not change it.
 */
export async function publishModel(store: Store, flags: ModelFlags, { out, settings }: Plan): Promise<string> {
  const model = await readModel(store, flags, settings);
  const digest = digestOf(model.manifest);
  if (!flags.model) return digest;
  await checkBuckets(store, [out]);
  const folder = batchModelAt(out, digest);
  const copy = await readModel(store, { model: folder }).catch(() => undefined);
  if (copy && digestOf(copy.manifest) === digest) return digest;
  for (const [name, body] of partsOf(model))
    await store.write(inFolder(folder, name), body, "application/octet-stream");
  return digest;
}

/** A temporary copy of the model that a batch names. The caller removes it. */
export async function fetchModel(store: Store, out: string, digest: string): Promise<ModelFolder> {
  const isShipped = digestOf(await readManifest(SHIPPED_MODELS)) === digest;
  const location = isShipped ? SHIPPED_MODELS : batchModelAt(out, digest);
  const model = await readModel(store, { model: location });
  if (digestOf(model.manifest) !== digest) throw new UsageError(`${location} holds another model`);
  return { path: await spooled(model), files: model.manifest.files };
}
