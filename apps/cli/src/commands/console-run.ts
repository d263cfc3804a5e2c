import { correctedPath } from "@galley/jobs/corrections/stored";
import { writeTrainingLines } from "@galley/jobs/corrections/training-lines";
import { isSourceFault, UsageError } from "@galley/jobs/errors";
import type { Workshop } from "@galley/jobs/results/read-pages";
import { Scans } from "@galley/jobs/results/scans";
import { checkBuckets, checkResults, prepareOutput } from "@galley/jobs/store/health";
import { inFolder, parseLocation, pathBelow } from "@galley/jobs/store/location";
import type { EngineFlags } from "../options.ts";
import { counted, EXIT, warn } from "../terminal.ts";
import { openWorkshop } from "../workshop.ts";

type Flags = EngineFlags & { sources?: string };

/** One engine draws the pictures, since it keeps the page that it last decoded. */
async function open(typed: string, flags: Flags): Promise<{ workshop: Workshop; results: string; sources?: string }> {
  const [results, sources] = [parseLocation(typed), flags.sources && parseLocation(flags.sources)];
  const workshop = await openWorkshop({ ...flags, workers: 1 });
  await checkResults(workshop.store, results);
  return { workshop, results, sources };
}

export async function openConsole(typed: string, flags: Flags & { host: string; port: number }): Promise<void> {
  const [{ workshop, ...places }, { serveConsole }] = await Promise.all([
    open(typed, flags),
    import("@galley/console/server/serve"),
  ]);
  const address = await serveConsole(workshop, { ...places, host: flags.host, port: flags.port, env: process.env });
  for (const signal of ["SIGINT", "SIGTERM"])
    process.once(signal, () => workshop.pool.close().then(() => process.exit(0)));
  console.log(`The console is at ${address}\nCtrl-C stops it.`);
}

export async function writeCorrections(typed: string, flags: Flags & { out: string }): Promise<void> {
  const { workshop, results, sources } = await open(typed, flags);
  const { store, pool } = workshop;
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
  const scans = new Scans(workshop, sources);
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
