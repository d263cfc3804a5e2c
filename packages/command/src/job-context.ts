import { digestOf, type Manifest } from "@galley/core/models";
import type { JobContext } from "@galley/jobs";
import { Downloads, EnginePool, usableCores } from "@galley/jobs";
import { correctorOf } from "@galley/review/corrections";
import { openStore } from "@galley/storage";
import { build, ENGINE_ENTRY, version } from "./installation.ts";
import { modelFolder } from "./model-source.ts";
import type { EngineFlags } from "./options.ts";
import { type ReadingFlags, settingsOf } from "./reading.ts";

/** No engine starts before it is needed. The caller must close the pool. */
export async function openJobContext(flags: EngineFlags & ReadingFlags): Promise<JobContext & { manifest: Manifest }> {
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
    correctorOf: (uri, sha256) => correctorOf(store, uri, sha256),
    manifest,
  };
}
