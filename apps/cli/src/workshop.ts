import { resolve } from "node:path";
import { modelDigest, modelLanguages, readManifest } from "@galley/core/models/folder";
import { usableCores } from "@galley/jobs/engine/cores";
import { EnginePool } from "@galley/jobs/engine/pool";
import { messageOf, UsageError } from "@galley/jobs/errors";
import type { EngineIdentity } from "@galley/jobs/plan";
import { Downloads } from "@galley/jobs/results/downloads";
import type { Workshop } from "@galley/jobs/results/read-pages";
import { openStore } from "@galley/jobs/store/open";
import { build, ENGINE_ENTRY, SHIPPED_MODELS, version } from "./installation.ts";
import type { EngineFlags, ModelFlags } from "./options.ts";

/** An engine costs half a CPU second to start and warm up, so by default a job shorter than this gets only one. */
const SOLO_SECONDS = 3;

const modelFolder = ({ model }: ModelFlags): string => resolve(model ?? SHIPPED_MODELS);

/** Checks the model folder, and the language if one is asked for. */
export async function identityOf(flags: ModelFlags & { lang?: string }): Promise<EngineIdentity> {
  const folder = modelFolder(flags);
  const models = await modelDigest(folder).catch((error) => {
    throw new UsageError(messageOf(error));
  });
  if (flags.lang !== undefined) {
    const languages = await modelLanguages(folder);
    if (!languages.includes(flags.lang)) {
      throw new UsageError(`the model has no language "${flags.lang}": choose from ${languages.join(", ")}`);
    }
  }
  return { version, build, models };
}

/** No engine starts before it is needed. The caller must close the pool. */
export async function openWorkshop(flags: EngineFlags & { lang?: string }): Promise<Workshop> {
  const identity = await identityOf(flags);
  const path = modelFolder(flags);
  const store = openStore(flags.stallSeconds);
  const engine = {
    entry: ENGINE_ENTRY,
    models: { path, files: (await readManifest(path)).files },
    pageSeconds: flags.pageSeconds,
    pageMegabytes: flags.pageMemory,
  };
  const pool = new EnginePool(flags.workers ?? usableCores(), engine, flags.workers ? 0 : SOLO_SECONDS);
  return { store, pool, downloads: new Downloads(store), identity };
}
