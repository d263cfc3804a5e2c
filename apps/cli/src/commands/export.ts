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
import type { JobContext } from "@galley/jobs";
import { deliverStored, faultsOf, sourceState, withResult } from "@galley/jobs";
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
import { Notices } from "./notices.ts";

type ExportFlags = Partial<DeliveryFlags> & EngineFlags & { sources?: string };

interface Stored {
  uri: string;
  /** Its source's name, which the new files keep. */
  name: string;
  /** False for other JSON that a folder may hold, such as a scanner's log. */
  expected: boolean;
  delivery: Delivery;
  unreadable?: string;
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
    // It may be a folder full of results, so it must not pass as skipped.
    if (unreadable) {
      yield { uri, name: uri, expected: true, delivery, unreadable };
      continue;
    }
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

/** @throws SourceFailure, after writing what can be written. */
function write(
  context: JobContext,
  { uri, name, delivery }: Stored,
  sources: string | undefined,
  written: (files: number) => void,
): Promise<void> {
  return withResult(context.store, uri, async (open) => {
    const moved = sources && inFolder(sources, name);
    const scan = moved ?? open.result.source.uri;
    const state = await sourceState(context.store, uri, open.result, moved);
    if (state === "changed")
      throw new SourceFailure("changed", `${scan} has changed since it was read: run galley ocr again`);
    if (state === "gone") context.onNotice?.(`${scan} is gone, so ${uri} cannot be checked against it`);
    const faults = await faultsOf(open.result);
    written(await deliverStored(context, delivery, { resultUri: uri, name, moved }, { ...open, faults }, true));
    const [number, fault] = [...faults].find(([, fault]) => fault) ?? [];
    if (fault) throw new SourceFailure(fault.code, `page ${number} was not read: ${fault.message}`);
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
  const notices = new Notices(progress.say);
  context.onNotice = notices.add;
  const tally = { done: 0, failed: 0, skipped: 0, files: 0 };
  const exportOne = async (stored: Stored): Promise<"done" | "failed" | "skipped"> => {
    try {
      if (stored.unreadable) throw new SourceFailure("unreadable", stored.unreadable);
      await write(context, stored, sources, (files) => {
        tally.files += files;
      });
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
    `${counted(done + failed, "result")}: ${done} done, ${failed} failed; ${counted(files, "file")} written${passedOver}${notices.rest}`,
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
