import type { EngineFlags } from "@galley/command";
import { counted, EXIT, openJobContext, warn } from "@galley/command";
import type { JobContext } from "@galley/jobs";
import { Scans } from "@galley/review";
import { correctedPath, writeTrainingLines } from "@galley/review/corrections";
import {
  checkBuckets,
  checkResults,
  inFolder,
  isSourceFault,
  parseLocation,
  pathBelow,
  prepareOutput,
  UsageError,
} from "@galley/storage";

type Flags = EngineFlags & { sources?: string };

/** One engine draws the pictures, since it keeps the page that it last decoded. */
async function open(typed: string, flags: Flags): Promise<{ context: JobContext; results: string; sources?: string }> {
  const [results, sources] = [parseLocation(typed), flags.sources && parseLocation(flags.sources)];
  const context = await openJobContext({ ...flags, workers: 1 });
  await checkResults(context.store, results);
  return { context, results, sources };
}

export async function openConsole(typed: string, flags: Flags & { host: string; port: number }): Promise<void> {
  const [{ context, ...places }, { serveConsole }] = await Promise.all([
    open(typed, flags),
    import("../server/serve.ts"),
  ]);
  const address = await serveConsole(context, { ...places, host: flags.host, port: flags.port, env: process.env });
  for (const signal of ["SIGINT", "SIGTERM"])
    process.once(signal, () => context.pool.close().then(() => process.exit(0)));
  console.log(`The console is at ${address}\nCtrl-C stops it.`);
}

export async function writeCorrections(typed: string, flags: Flags & { out: string }): Promise<void> {
  const { context, results, sources } = await open(typed, flags);
  const { store, pool } = context;
  const out = parseLocation(flags.out);
  const paths: string[] = [];
  for await (const { uri } of store.list(results)) {
    const path = correctedPath(pathBelow(results, uri) ?? "");
    if (path?.endsWith(".json")) paths.push(path);
  }
  if (paths.length === 0)
    throw new UsageError(`nothing under ${results} has been corrected: galley console is where to do that`);
  await checkBuckets(store, [out]);
  await prepareOutput(out);
  const scans = new Scans(context, sources);
  let lines = 0;
  try {
    for (const path of paths) {
      lines += await writeTrainingLines(store, scans, { results, path, out }).catch((error) => {
        if (!isSourceFault(error)) throw error;
        warn(`failed: ${inFolder(results, path)}: ${error.message}`);
        process.exitCode = EXIT.someFailed;
        return 0;
      });
    }
  } finally {
    await pool.close();
  }
  console.log(`${counted(lines, "line")} written to ${out}`);
}
