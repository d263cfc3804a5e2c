import {
  counted,
  type DeliveryFlags,
  deliveryOf,
  type EngineFlags,
  EXIT,
  openJobContext,
  startProgress,
  warn,
  withEngineOptions,
  withFormatOptions,
  withVolumeOption,
} from "@galley/command";
import { hasSourceExtension, outputNames, ResultError, sourceName } from "@galley/formats";
import type { JobContext } from "@galley/jobs";
import {
  deliverStored,
  type Expected,
  faultsOf,
  RUN_NOTES_FOLDER,
  readRunNote,
  sourceState,
  type VolumeOutcome,
  withResult,
  writeVolumes,
} from "@galley/jobs";
import type { Store } from "@galley/storage";
import {
  checkBuckets,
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
  delivery: ReturnType<typeof deliveryOf>;
  /** The folder that its name starts from. */
  results: string;
  unreadable?: string;
}

async function* listStored(store: Store, input: string, flags: ExportFlags): AsyncIterable<Stored> {
  const segment = lastSegment(input);
  const single = sourceName(segment);
  if (single && (await store.stat(input))) {
    if (flags.volume) throw new UsageError(`a volume is a folder of results, and ${input} is one result`);
    const delivery = deliveryOf({ ...flags, out: flags.out ?? input.slice(0, -segment.length) });
    yield { uri: input, name: safeName(single), expected: true, delivery, results: input.slice(0, -segment.length) };
    return;
  }
  const delivery = deliveryOf({ ...flags, out: flags.out ?? input });
  for await (const { uri, unreadable } of store.list(input)) {
    // It may be a folder full of results, so it must not pass as skipped.
    if (unreadable) {
      yield { uri, name: uri, expected: true, delivery, results: input, unreadable };
      continue;
    }
    const name = sourceName(safeName(pathBelow(input, uri) ?? ""));
    if (name && !name.split("/").includes(STATE_FOLDER))
      yield { uri, name, expected: hasSourceExtension(name), delivery, results: input };
  }
}

/** Lists every result first, so that two that would write the same file are refused before any work. */
async function findStored(store: Store, inputs: string[], flags: ExportFlags): Promise<Stored[]> {
  const writers = new Map<string, Stored>();
  for (const input of inputs) {
    let found = false;
    for await (const stored of listStored(store, input, flags)) {
      found = true;
      const { out, formats, output, volume = [] } = stored.delivery;
      for (const format of new Set([...formats, ...(volume.length > 0 ? ["alto" as const] : [])])) {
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

/** The sources that runs on one machine could not open, which have no result to show that they exist. */
async function notedFailures(store: Store, results: string): Promise<Expected[]> {
  const failures: Expected[] = [];
  for await (const { uri } of store.list(inFolder(results, RUN_NOTES_FOLDER))) {
    for (const failure of (await readRunNote(store, uri))?.failures ?? []) failures.push(failure);
  }
  return failures;
}

/** Writes the volumes that were asked for, and renews any that exist. */
async function exportVolumes(
  context: JobContext,
  all: Stored[],
  sources: string | undefined,
): Promise<VolumeOutcome[]> {
  const outcomes: VolumeOutcome[] = [];
  for (const [results, { delivery }] of new Map(all.map((stored) => [stored.results, stored]))) {
    const own = all.filter((stored) => stored.results === results && !stored.unreadable);
    const failed = delivery.volume ? await notedFailures(context.store, results) : [];
    const order = { ...delivery, formats: delivery.volume ?? [], results, sources, isSelection: false };
    outcomes.push(...(await writeVolumes(context, order, [...own, ...failed])));
  }
  return outcomes;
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
  context.pool.expect(all.length);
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
  const volumes = await pMap(all, step, { concurrency: context.pool.maxInFlight })
    .then(() => exportVolumes(context, all, sources))
    .finally(() => {
      progress.stop();
      return context.pool.close();
    });
  for (const { uri, files, error } of volumes) {
    tally.files += files;
    if (error) warn(`failed: ${uri}: ${error.message}`);
  }
  const bound = flags.volume ? `${counted(volumes.length, "volume")}; ` : "";
  const { done, failed, skipped, files } = tally;
  const passedOver = skipped ? `; ${counted(skipped, "other file")} skipped` : "";
  console.log(
    `${counted(done + failed, "result")}: ${done} done, ${failed} failed; ${bound}${counted(files, "file")} written${passedOver}${notices.rest}`,
  );
  if (failed || volumes.some(({ error }) => error)) process.exitCode = EXIT.someFailed;
}

export function registerExport(program: Command): void {
  const command = program
    .command("export")
    .description("write other formats from stored results, without reading the pages again")
    .argument("<results...>", "JSON results, or the folders or s3:// prefixes that hold them")
    .option("-o, --out <location>", "the folder or s3:// prefix for the new files (default: beside each result)")
    .option("--sources <location>", "where the scans are now, if they have moved; only pdf needs them");
  withEngineOptions(withVolumeOption(withFormatOptions(command))).action(exportResults);
}
