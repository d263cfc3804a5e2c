import { digestOf, type Manifest } from "@galley/core/models";
import { usableCores } from "@galley/jobs/engine/cores";
import { EnginePool } from "@galley/jobs/engine/pool";
import { Downloads } from "@galley/jobs/results/downloads";
import type { Workshop } from "@galley/jobs/results/read-pages";
import { openStore } from "@galley/jobs/store/open";
import { build, ENGINE_ENTRY, version } from "./installation.ts";
import { modelFolder } from "./model-source.ts";
import type { EngineFlags } from "./options.ts";
import { type ReadingFlags, settingsOf } from "./reading.ts";

/** No engine starts before it is needed. The caller must close the pool. */
export async function openWorkshop(flags: EngineFlags & ReadingFlags): Promise<Workshop & { manifest: Manifest }> {
  const store = openStore(flags.stallSeconds);
  const { path, manifest } = await modelFolder(store, flags, settingsOf(flags));
  const engine = {
    entry: ENGINE_ENTRY,
    models: { path, files: manifest.files },
    pageSeconds: flags.pageSeconds,
    pageMegabytes: flags.pageMemory,
  };
  const pool = new EnginePool(flags.workers ?? usableCores(), engine, !flags.workers);
  return {
    store,
    pool,
    downloads: new Downloads(store),
    identity: { version, build, models: digestOf(manifest) },
    manifest,
  };
}
