import {
  counted,
  type DeliveryFlags,
  deliveryOf,
  type EngineFlags,
  EXIT,
  openJobContext,
  startProgress,
  withEngineOptions,
  withFormatOptions,
} from "@galley/command";
import { hasSourceExtension, outputNames, ResultError, sourceName } from "@galley/formats";
import type { Result } from "@galley/formats/result";
import type { JobContext } from "@galley/jobs";
import { readResult, resultLocation, unchanged, withSource, writeFormats } from "@galley/jobs";
import { withCorrections } from "@galley/review/corrections";
import type { Store } from "@galley/storage";
import {
  checkBuckets,
  type Delivery,
  failureOf,
  inFolder,
  lastSegment,
  parseLocation,
  pathBelow,
  prepareOutput,
  ServiceError,
  SourceFailure,
  STATE_FOLDER,
  safeName,
  UsageError,
} from "@galley/storage";
import type { Command } from "commander";
import pMap from "p-map";

type ExportFlags = Partial<DeliveryFlags> & EngineFlags & { sources?: string };

interface Stored {
  uri: string;
  /** Its source's name, which the new files keep. */
  name: string;
  /** False for other JSON that a folder may hold, such as a scanner's log. */
  expected: boolean;
  delivery: Delivery;
}

async function* listStored(store: Store, input: string, flags: ExportFlags): AsyncIterable<Stored> {
  const segment = lastSegment(input);
  const single = sourceName(segment);
  if (single && (await store.stat(input))) {
    const delivery = deliveryOf({ ...flags, out: flags.out ?? input.slice(0, -segment.length) });
    yield { uri: input, name: safeName(single), expected: true, delivery };
    return;
  }
  const delivery = deliveryOf({ ...flags, out: flags.out ?? input });
  for await (const { uri, unreadable } of store.list(input)) {
    if (unreadable) throw new UsageError(`${uri}: ${unreadable}`);
    const name = sourceName(safeName(pathBelow(input, uri) ?? ""));
    if (name && !name.split("/").includes(STATE_FOLDER))
      yield { uri, name, expected: hasSourceExtension(name), delivery };
  }
}

/** Lists every result first, so that two that would write the same file are refused before any work. */
async function findStored(store: Store, inputs: string[], flags: ExportFlags): Promise<Stored[]> {
  const writers = new Map<string, Stored>();
  for (const input of inputs) {
    let found = false;
    for await (const stored of listStored(store, input, flags)) {
      found = true;
      const { out, formats, output } = stored.delivery;
      for (const format of formats) {
        const target = inFolder(out, outputNames(stored.name, format, output)[0]);
        const other = writers.get(target) ?? stored;
        if (other.uri !== stored.uri) throw new UsageError(`${other.uri} and ${stored.uri} would both write ${target}`);
        writers.set(target, other);
      }
    }
    if (!found) throw new UsageError(`there are no results at ${input}: give the --out of an earlier run`);
  }
  return [...new Set(writers.values())];
}

async function write(context: JobContext, stored: Stored, result: Result, sources?: string): Promise<number> {
  const { name, delivery } = stored;
  const uri = sources ? inFolder(sources, name) : result.source.uri;
  const isInPlace = resultLocation(delivery.out, name) === stored.uri;
  const formats = delivery.formats.filter((format) => !(isInPlace && format === "json"));
  return withSource(context, { uri, name }, (fetch) => {
    const file = async (): Promise<{ path: string; revision: string }> => {
      const { path, revision } = await fetch().catch((error) => {
        if (!(error instanceof SourceFailure)) throw error;
        throw new SourceFailure(
          error.code,
          `a PDF needs the scan ${uri}: ${error.message}; if it has moved, give --sources`,
        );
      });
      return unchanged(context.pool, uri, { path, revision }, result);
    };
    return writeFormats(context, { ...delivery, formats }, { name, result, file, onlyMissing: false });
  });
}

async function exportResults(typed: string[], flags: ExportFlags): Promise<void> {
  if (flags.format?.includes("overlay")) {
    throw new UsageError("an overlay is drawn only while a page is read: use galley ocr --format overlay");
  }
  const inputs = typed.map(parseLocation);
  const [out, sources] = [flags.out, flags.sources].map((location) => location && parseLocation(location));
  const context = await openJobContext(flags);
  await checkBuckets(context.store, [...inputs, out ?? "", sources ?? ""]);
  const all = await findStored(context.store, inputs, flags);
  if (out) await prepareOutput(out);

  const progress = await startProgress();
  const tally = { done: 0, failed: 0, skipped: 0, files: 0 };
  const exportOne = async (stored: Stored): Promise<"done" | "failed" | "skipped"> => {
    try {
      const result = await readResult(context.store, stored.uri);
      if (!result) throw new SourceFailure("missing", "no such file");
      const files = await write(context, stored, await withCorrections(context.store, stored.uri, result), sources);
      tally.files += files;
      const unread = result.pages.find((page) => page.status === "failed");
      if (unread)
        throw new SourceFailure(unread.error.code, `page ${unread.number} was not read: ${unread.error.message}`);
      return "done";
    } catch (error) {
      if (error instanceof ServiceError) throw error;
      if (!stored.expected && error instanceof ResultError && error.code === "not-a-result") return "skipped";
      progress.say(`failed: ${stored.uri}: ${failureOf(error).message}`);
      return "failed";
    }
  };
  const step = async (stored: Stored): Promise<void> => {
    const outcome = await exportOne(stored);
    tally[outcome]++;
    progress.update(tally.done + tally.failed + tally.skipped, all.length, counted(tally.files, "file"));
  };
  await pMap(all, step, { concurrency: context.pool.maxInFlight }).finally(() => {
    progress.stop();
    return context.pool.close();
  });
  const { done, failed, skipped, files } = tally;
  const passedOver = skipped ? `; ${counted(skipped, "other file")} skipped` : "";
  console.log(
    `${counted(done + failed, "result")}: ${done} done, ${failed} failed; ${counted(files, "file")} written${passedOver}`,
  );
  if (failed) process.exitCode = EXIT.someFailed;
}

export function registerExport(program: Command): void {
  const command = program
    .command("export")
    .description("write other formats from stored results, without reading the pages again")
    .argument("<results...>", "JSON results, or the folders or s3:// prefixes that hold them")
    .option("-o, --out <location>", "the folder or s3:// prefix for the new files (default: beside each result)")
    .option("--sources <location>", "where the scans are now, if they have moved; only pdf needs them");
  withEngineOptions(withFormatOptions(command)).action(exportResults);
}
