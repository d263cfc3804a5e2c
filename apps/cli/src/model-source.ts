import { ModelError, type ModelFiles, readModelFiles } from "@galley/core/models/folder";
import { UsageError } from "@galley/jobs/errors";
import { inFolder, isS3, parseLocation } from "@galley/jobs/store/location";
import type { Store } from "@galley/jobs/store/store";
import { SHIPPED_MODELS } from "./installation.ts";
import type { ModelFlags } from "./options.ts";
import type { ReadingSettings } from "./reading.ts";

export const modelLocation = ({ model }: ModelFlags): string => parseLocation(model ?? SHIPPED_MODELS);

/** Reads and checks the model that `--model` names, and that it has what the settings need. */
export async function readModel(store: Store, flags: ModelFlags, settings: ReadingSettings = {}): Promise<ModelFiles> {
  const location = modelLocation(flags);
  const fromBucket = (name: string): Promise<Buffer | undefined> => store.read(inFolder(location, name));
  if (isS3(location)) await store.check(location);
  const model = await readModelFiles(location, isS3(location) ? fromBucket : undefined).catch((error) => {
    throw error instanceof ModelError ? new UsageError(error.message) : error;
  });
  const { language, recogniser } = settings;
  const { languages } = model.manifest;
  if (language !== undefined && !languages.includes(language)) {
    throw new UsageError(`the model has no language "${language}": choose from ${languages.join(", ")}`);
  }
  if (recogniser && !model.files.has(`${recogniser}.bin`)) {
    throw new UsageError(
      `the model in ${location} has no ${recogniser} recogniser: galley train --recogniser ${recogniser} makes one`,
    );
  }
  return model;
}
