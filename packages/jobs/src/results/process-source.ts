/** The one path from a source to its stored results. Every step may run twice without harm. */
import { isDeepStrictEqual } from "node:util";
import { type Format, outputName, pageCountOf, SOURCE_ERROR_CODES } from "@galley/formats";
import type { LocalCopy, Outcome, Source } from "@galley/storage";
import { failureOf, isSourceFault, ServiceError, SourceFailure } from "@galley/storage";
import pMap from "p-map";
import { type Plan, provenance, selectedPages } from "../plan.ts";
import { assemble, headOf } from "./assemble.ts";
import type { FinishedPage } from "./checkpoints.ts";
import { deliver, openOutputs } from "./deliver.ts";
import { fileOf, timed, withSource } from "./fetch-source.ts";
import { withLayout } from "./layout-files.ts";
import type { OutputFiles } from "./output-files.ts";
import { fileNameOf } from "./output-record.ts";
import { checkpointsOf, type JobContext, LONG_DOCUMENT, type OpenSource, readOne, readPages } from "./read-pages.ts";
import { withStaging } from "./staging.ts";
import { type EarlierResult, earlierResult, nameTaken, type PageFaults, resultLocation } from "./stored.ts";

/** Pages of a long document that other workers may read. The source is processed again once they have. */
export interface Share {
  status: "shared";
  source: Source & Pick<OpenSource, "sha256" | "pageCount">;
  formats: Format[];
  numbers: number[];
}

/** One source's turn: what is asked, and what an earlier run left. */
interface Job {
  context: JobContext;
  plan: Plan;
  source: Source;
  earlier?: EarlierResult;
  outputs: OutputFiles;
  fetch(): Promise<LocalCopy>;
}

function outcomeOf(faults: PageFaults, wanted: number[], pageCount: number, reused: boolean): Outcome {
  const failed = wanted.filter((number) => faults.get(number));
  const error = faults.get(failed[0]);
  if (!error) return { status: "done", pages: wanted.length, ...(reused && { reused }) };
  const more = failed.length > 1 ? ` (and ${failed.length - 1} more of ${wanted.length} pages)` : "";
  const message = pageCount > 1 ? `page ${failed[0]}: ${error.message}${more}` : error.message;
  return { status: "failed", pages: wanted.length - failed.length, error: { code: error.code, message } };
}

function isComparable({ context, plan, earlier }: Job): boolean {
  return earlier?.result.engine.fingerprint === provenance(context.identity, plan.settings).fingerprint;
}

/** The pages of the earlier result that need no reading. An overlay can be drawn only while its page is read. */
async function soundPages(job: Job): Promise<Set<number>> {
  const { context, plan, source, earlier, outputs } = job;
  if (!earlier || plan.force || !isComparable(job)) return new Set();
  const read = [...earlier.faults].flatMap(([number, fault]) => (fault ? [] : [number]));
  if (!plan.formats.includes("overlay")) return new Set(read);
  const isDrawn = async (number: number): Promise<unknown> => {
    const file = fileNameOf(outputName(source.name, "overlay", {}, pageCountOf(earlier.result), number));
    return outputs.record.has(file) && context.store.stat(outputs.locate(file));
  };
  const drawn = await pMap(read, isDrawn, { concurrency: 16 });
  return new Set(read.filter((_, i) => drawn[i]));
}

/** Finishes without opening the source, if the earlier result is of this very file and has every page wanted. */
async function reuse(job: Job, sound: Set<number>): Promise<Outcome | undefined> {
  const { context, plan, source, earlier, outputs } = job;
  if (!earlier) return undefined;
  const { uri, revision, origin } = earlier.result.source;
  const pageCount = pageCountOf(earlier.result);
  const wanted = selectedPages(plan, pageCount);
  if (uri !== source.uri || wanted.length === 0 || !wanted.every((number) => sound.has(number))) return undefined;
  if (source.origin && !isDeepStrictEqual(origin, JSON.parse(JSON.stringify(source.origin)))) return undefined;
  if (revision !== (source.revision ?? (await context.store.stat(uri, revision))?.revision)) return undefined;
  const file = async (): Promise<OpenSource["file"]> => fileOf(await job.fetch());
  const resultUri = resultLocation(plan.out, source.name);
  await deliver(context, plan, { ...earlier, name: source.name, resultUri, file }, outputs);
  return outcomeOf(earlier.faults, wanted, pageCount, true);
}

/** Whether the earlier result belongs to another source that is still there. */
async function isAnothers({ context, source, earlier }: Job): Promise<boolean> {
  const other = earlier?.result.source.uri ?? source.uri;
  return other !== source.uri && Boolean(await context.store.stat(other).catch(() => undefined));
}

/** A source that can no longer be opened must not go on being represented by the text of the file that it replaced. */
async function withdrawIfReplaced(job: Job, copy: LocalCopy, error: unknown): Promise<never> {
  const isBroken = isSourceFault(error) && SOURCE_ERROR_CODES.some((code) => code === error.code);
  const isReplaced = job.earlier && job.earlier.result.source.revision !== copy.revision;
  if (isBroken && isReplaced && !(await isAnothers(job))) await job.outputs.withdraw();
  throw error;
}

async function read(job: Job, sound: Set<number>, canShare: boolean): Promise<Outcome | Share> {
  const { context, source, earlier, outputs } = job;
  // An overlay cannot be made from a result, so one that exists is drawn again while its page is read.
  const hasOverlay = (await outputs.outdated("")).some(({ format }) => format === "overlay");
  const plan: Plan = {
    ...job.plan,
    formats: [...new Set([...job.plan.formats, ...(hasOverlay ? ["overlay" as const] : [])])],
  };
  const resultUri = resultLocation(plan.out, source.name);
  const copy = await job.fetch();
  const file = fileOf(copy);
  const finished = new Map<number, FinishedPage>();
  const { opened, isSame } = await context.pool.use(async (engine) => {
    const found = await engine.run("open", file).catch((error) => withdrawIfReplaced(job, copy, error));
    const opened = { ...source, revision: copy.revision, file, ...found };
    // It may have been copied or touched, and not changed.
    const isSame = opened.sha256 === earlier?.result.source.sha256;
    if (!isSame && !plan.force && (await isAnothers(job))) {
      throw nameTaken(`${resultUri} holds the result of ${earlier?.result.source.uri}`);
    }
    // Most sources are one page, and this engine has it open.
    if (opened.pageCount === 1 && !(isSame && sound.has(1)) && selectedPages(plan, 1).length > 0) {
      finished.set(1, await readOne(context, plan, opened, engine, 1));
    }
    return { opened, isSame };
  });

  const { sha256, pageCount } = opened;
  const wanted = selectedPages(plan, pageCount);
  if (wanted.length === 0)
    throw new SourceFailure("no-such-page", `--pages names none of its pages: it has ${pageCount}`);
  const toRead = new Set(wanted.filter((number) => !(isSame && sound.has(number))));
  const checkpoints = checkpointsOf(context, plan, opened);
  const saved = await checkpoints?.numbers();
  const unread = [...toRead].filter((number) => !finished.has(number) && !saved?.has(number));
  if (canShare && unread.length > LONG_DOCUMENT) {
    context.downloads.keep(source.uri, copy);
    const shared = { ...source, revision: copy.revision, sha256, pageCount };
    return { status: "shared", source: shared, formats: plan.formats, numbers: unread };
  }
  await readPages(
    context,
    plan,
    opened,
    unread,
    (done) => checkpoints?.save(done) ?? void finished.set(done.page.number, done),
  );

  // Pages outside --pages stay in the result.
  const repeated = new Set(
    [...(isSame && isComparable(job) ? (earlier?.faults.keys() ?? []) : [])].filter((number) => !toRead.has(number)),
  );
  const head = headOf(opened, copy, provenance(context.identity, plan.settings), repeated.size + toRead.size);
  if (isSame) head.source.origin ??= earlier?.result.source.origin;
  if (toRead.size === 0) head.created = earlier?.result.created;
  const pageOf = async (number: number): Promise<FinishedPage> =>
    finished.get(number) ??
    (await checkpoints?.load(number)) ??
    context.pool.use((engine) => readOne(context, plan, opened, engine, number));
  return withStaging(async (staging) => {
    const parts = { name: source.name, head, pageCount, earlier: earlier?.result, repeated, read: toRead, pageOf };
    return assemble(staging, parts, async ({ result, faults, ...fresh }) => {
      const writing = { name: source.name, resultUri, result, digest: fresh.json.sha256, faults, fresh };
      const previous = earlier && { open: earlier, repeated };
      await timed(
        context,
        "store",
        deliver(context, plan, { ...writing, earlier: previous, file: async () => file }, outputs),
      ).catch(async (error) => {
        // The result is stored although one of its outputs is not.
        if (isSourceFault(error) && error.code !== "no-space" && error.code !== "too-large")
          await checkpoints?.clear([...toRead]);
        throw error;
      });
      await checkpoints?.clear([...toRead]);
      return outcomeOf(faults, wanted, pageCount, toRead.size === 0);
    });
  });
}

/**
 * Brings a source's results up to date, doing only what is missing.
 * @param canShare Whether a long document may come back as a Share in place of being read here.
 * @throws ServiceError only: every fault of the source itself is its outcome.
 */
export function processSource(context: JobContext, plan: Plan, source: Source): Promise<Outcome>;
export function processSource(
  context: JobContext,
  plan: Plan,
  source: Source,
  canShare: boolean,
): Promise<Outcome | Share>;
export async function processSource(
  context: JobContext,
  plan: Plan,
  source: Source,
  canShare = false,
): Promise<Outcome | Share> {
  let earlier: EarlierResult | undefined;
  try {
    earlier = await earlierResult(context.store, plan.out, source.name, plan.force);
    const outputs = await openOutputs(context, plan.out, source.name, earlier);
    return await withSource(context, source, async (fetch) => {
      const job = { context, plan: await withLayout(context, plan, source), source, earlier, outputs, fetch };
      const sound = await soundPages(job);
      return (await reuse(job, sound)) ?? read(job, sound, canShare);
    });
  } catch (error) {
    if (error instanceof ServiceError) throw error;
    return { status: "failed", pages: 0, error: failureOf(error) };
  } finally {
    await earlier?.close();
  }
}

/** Reads some pages of a shared document into its checkpoints. */
export async function processShare(context: JobContext, asked: Plan, share: Omit<Share, "status">): Promise<void> {
  const { source, formats, numbers } = share;
  const plan = await withLayout(context, asked, source);
  await withSource(context, source, async (fetch) => {
    const copy = await fetch();
    // The source's own job will find that it has changed, and share it out again.
    if (copy.revision !== source.revision) return;
    context.downloads.keep(source.uri, copy);
    const opened = { ...source, file: fileOf(copy) };
    const checkpoints = checkpointsOf(context, { ...plan, formats }, opened);
    const saved = await checkpoints?.numbers();
    const unread = numbers.filter((number) => !saved?.has(number));
    await readPages(context, { ...plan, formats }, opened, unread, (done) => checkpoints?.save(done));
  });
}
