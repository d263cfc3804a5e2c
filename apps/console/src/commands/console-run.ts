import type { EngineFlags } from "@galley/command";
import { counted, EXIT, openJobContext, warn } from "@galley/command";
import { type JobContext, writeOwnFile } from "@galley/jobs";
import { Scans } from "@galley/review";
import { correctedResults, type LeftOut, trainingPairs } from "@galley/review/corrections";
import {
  checkBuckets,
  checkResults,
  inFolder,
  isSourceFault,
  parseLocation,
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
  const { address, stop } = await serveConsole(context, {
    ...places,
    host: flags.host,
    port: flags.port,
    env: process.env,
  });
  const end = async (): Promise<void> => {
    for (const problem of await stop()) warn(problem);
    await context.pool.close();
    process.exit(0);
  };
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, end);
  console.log(`The console is at ${address}\nCtrl-C stops it.`);
}

export async function writeCorrections(typed: string, flags: Flags & { out: string }): Promise<void> {
  const { context, results, sources } = await open(typed, flags);
  const { store, pool } = context;
  const out = parseLocation(flags.out);
  const paths = await correctedResults(store, results);
  if (paths.length === 0)
    throw new UsageError(`nothing under ${results} has been corrected: galley console is where to do that`);
  await checkBuckets(store, [out]);
  await prepareOutput(out);
  const scans = new Scans(context, sources);
  const counts = { written: 0, leftOut: 0 };
  const leftOut = ({ name, page, text, reason }: LeftOut): void => {
    counts.leftOut++;
    warn(`left out: ${name}, page ${page}, "${text}": ${reason}`);
  };
  const write = async (path: string): Promise<void> => {
    for await (const { name, page, id, text, image } of trainingPairs(store, scans, { results, path }, leftOut)) {
      const stem = inFolder(out, `${name}.p${page}-${id}`);
      await writeOwnFile({ store, onNotice: warn }, `${stem}.png`, "image/png", [image]);
      await writeOwnFile({ store, onNotice: warn }, `${stem}.gt.txt`, "text/plain; charset=utf-8", [`${text}\n`]);
      counts.written++;
    }
  };
  try {
    for (const path of paths) {
      await write(path).catch((error) => {
        if (!isSourceFault(error)) throw error;
        warn(`failed: ${inFolder(results, path)}: ${error.message}`);
        process.exitCode = EXIT.someFailed;
      });
    }
  } finally {
    await pool.close();
  }
  const advice = `; ${counts.leftOut} left out, which the console's Redraw and Add line can put right`;
  console.log(`${counted(counts.written, "line")} written to ${out}${counts.leftOut ? advice : ""}`);
}
