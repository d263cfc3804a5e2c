/** The one path from a source to its stored results. Every step may run twice without harm. */

import type { Format } from "@galley/formats";
import { outputNames, RESULT_VERSION } from "@galley/formats";
import type { Page, Result } from "@galley/formats/result";
import type { LocalCopy, Outcome, Source, Store } from "@galley/storage";
import { failureOf, inFolder, pdfOwner, ServiceError } from "@galley/storage";
import pMap from "p-map";
import { type Plan, provenance } from "../plan.ts";
import { checkpointsOf, type JobContext, LONG_DOCUMENT, type OpenSource, readOne, readPages } from "./read-pages.ts";
import { earlierResult, nameTaken, resultLocation } from "./stored.ts";
import { writeFormats } from "./write-formats.ts";

/** Pages of a long document that other workers may read. The source is processed again once they have. */
export interface Share {
  status: "shared";
  source: Source & Pick<OpenSource, "sha256" | "pageCount">;
  formats: Format[];
  numbers: number[];
}

async function timed<T>(context: JobContext, stage: "fetch" | "store", work: Promise<T>): Promise<T> {
  const started = performance.now();
  const value = await work;
  context.onStage?.(stage, (performance.now() - started) / 1000);
  return value;
}

/** Runs `work` with a way to fetch the source, which happens once or not at all. */
export async function withSource<T>(
  context: JobContext,
  source: Source,
  work: (fetch: () => Promise<LocalCopy>) => Promise<T>,
): Promise<T> {
  const { downloads } = context;
  let fetching: Promise<LocalCopy> | undefined;
  try {
    return await work(() => (fetching ??= timed(context, "fetch", downloads.fetch(source))));
  } finally {
    await fetching?.then((copy) => downloads.release(copy)).catch(() => {});
  }
}

function outcomeOf({ pages }: Result, reused: boolean): Outcome {
  const failed = pages.filter((page) => page.status === "failed");
  if (!failed.length) return { status: "done", pages: pages.length, ...(reused && { reused }) };
  const [{ number, error }] = failed;
  const more = failed.length > 1 ? ` (and ${failed.length - 1} more of ${pages.length} pages)` : "";
  const message = pages.length > 1 ? `page ${number}: ${error.message}${more}` : error.message;
  return { status: "failed", pages: pages.length - failed.length, error: { code: error.code, message } };
}

/** The pages of an earlier result that need no reading. An overlay can be drawn only while its page is read. */
async function soundPages(store: Store, plan: Plan, name: string, { pages }: Result): Promise<Page[]> {
  const read = pages.filter((page) => page.status !== "failed");
  if (!plan.formats.includes("overlay")) return read;
  const names = outputNames(name, "overlay", plan.output, pages.length);
  const drawn = await pMap(read, (page) => store.stat(inFolder(plan.out, names[page.number - 1])), { concurrency: 16 });
  return read.filter((_, i) => drawn[i]);
}

/** PDFs and overlays are too dear to check against the JSON later, so one that exists is renewed along with it. */
async function withExistingPictures(store: Store, plan: Plan, name: string, { pages }: Result): Promise<Plan> {
  const first = (format: Format): string => inFolder(plan.out, outputNames(name, format, plan.output, pages.length)[0]);
  const [pdf, overlay] = await Promise.all([pdfOwner(store, first("pdf")), store.stat(first("overlay"))]);
  const formats = new Set(plan.formats);
  if (pdf === "galley") formats.add("pdf");
  if (overlay) formats.add("overlay");
  return { ...plan, formats: [...formats] };
}

async function run(
  context: JobContext,
  asked: Plan,
  source: Source,
  canShare: boolean,
  fetch: () => Promise<LocalCopy>,
): Promise<Outcome | Share> {
  const { store, pool } = context;
  const { uri, name } = source;
  const engine = provenance(context.identity, asked.settings);
  const target = resultLocation(asked.out, name);
  const earlier = await earlierResult(store, target, asked.force);
  const comparable = !asked.force && earlier?.engine.fingerprint === engine.fingerprint;
  const sound = comparable ? await soundPages(store, asked, name, earlier) : [];
  const write = async (delivery: Plan, result: Result, onlyMissing: boolean): Promise<number> => {
    const corrected = await context.withCorrections(target, result);
    const file = async (): Promise<OpenSource["file"]> => fileOf(await fetch());
    return writeFormats(context, delivery, { name, result, corrected, file, onlyMissing });
  };

  if (earlier?.source.uri === uri && sound.length === earlier.pages.length) {
    const revision = source.revision ?? (await store.stat(uri))?.revision;
    if (revision === earlier.source.revision) {
      const formats = asked.formats.filter((format) => format !== "json");
      await write({ ...asked, formats }, earlier, true);
      return outcomeOf(earlier, true);
    }
  }

  const plan = earlier ? await withExistingPictures(store, asked, name, earlier) : asked;
  const copy = await fetch();
  const file = fileOf(copy);
  const pages = new Map<number, Page>();
  const add = (more: Page[]): void => {
    for (const page of more) pages.set(page.number, page);
  };
  let reused = false;
  const opened = await pool.use(async (seat) => {
    const opened = { ...source, revision: copy.revision, file, ...(await seat.run("open", file)) };
    if (opened.sha256 === earlier?.source.sha256) {
      // Copied or touched, but not changed.
      add(sound);
      reused = sound.length === opened.pageCount;
    } else if (earlier && earlier.source.uri !== uri && !plan.force) {
      const other = await store.stat(earlier.source.uri).catch(() => undefined);
      if (other) throw nameTaken(`${target} holds the result of ${earlier.source.uri}`);
    }
    // Most sources are one page, and this engine has it open.
    if (opened.pageCount === 1 && !reused) add([await readOne(context, plan, opened, seat, 1)]);
    return opened;
  });

  const { sha256, pageCount } = opened;
  const numbers = Array.from({ length: pageCount }, (_, i) => i + 1);
  const missing = (): number[] => numbers.filter((number) => !pages.has(number));
  const checkpoints = checkpointsOf(context, plan, opened);
  if (checkpoints) {
    const saved = await checkpoints.numbers();
    const unread = missing().filter((number) => !saved.has(number));
    if (canShare && unread.length > LONG_DOCUMENT) {
      context.downloads.keep(uri, copy);
      const shared = { uri, name, revision: copy.revision, sha256, pageCount };
      return { status: "shared", source: shared, formats: plan.formats, numbers: unread };
    }
    add(await checkpoints.load(missing().filter((number) => saved.has(number))));
  }
  add(await readPages(context, plan, opened, missing()));

  const result = resultOf(
    uri,
    copy,
    sha256,
    engine,
    numbers.map((number) => pages.get(number) as Page),
  );
  await timed(context, "store", write(plan, result, false));
  await checkpoints?.clear(numbers);
  return outcomeOf(result, reused);
}

export function resultOf(
  uri: string,
  { bytes, revision }: LocalCopy,
  sha256: string,
  engine: Result["engine"],
  pages: Page[],
): Result {
  return {
    version: RESULT_VERSION,
    created: new Date().toISOString(),
    source: { uri, bytes, revision, sha256 },
    engine,
    pages,
  };
}

export function fileOf({ path, revision }: LocalCopy): OpenSource["file"] {
  return { path, revision };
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
  try {
    return await withSource(context, source, (fetch) => run(context, plan, source, canShare, fetch));
  } catch (error) {
    if (error instanceof ServiceError) throw error;
    return { status: "failed", pages: 0, error: failureOf(error) };
  }
}

/** Reads some pages of a shared document into its checkpoints. */
export async function processShare(context: JobContext, plan: Plan, share: Omit<Share, "status">): Promise<void> {
  const { source, formats, numbers } = share;
  await withSource(context, source, async (fetch) => {
    const copy = await fetch();
    // The source's own job will find that it has changed, and share it out again.
    if (copy.revision !== source.revision) return;
    context.downloads.keep(source.uri, copy);
    const opened = { ...source, file: fileOf(copy) };
    const saved = await checkpointsOf(context, { ...plan, formats }, opened)?.numbers();
    const unread = numbers.filter((number) => !saved?.has(number));
    await readPages(context, { ...plan, formats }, opened, unread);
  });
}
