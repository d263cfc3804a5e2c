/** Reads one source as a run would, but only some of its pages, and counts the output in place of storing it. */
import { lazyPages } from "@galley/formats";
import type { Page } from "@galley/formats/result";
import {
  fileOf,
  headOf,
  holdPages,
  type JobContext,
  type Plan,
  provenance,
  readOne,
  stageFormat,
  withSource,
  withStaging,
} from "@galley/jobs";
import type { SourceEntry } from "@galley/storage";
import { type Failure, failureOf, ServiceError } from "@galley/storage";
import { type Row, rowOf } from "../catalogue/row.ts";
import { lot } from "./sample.ts";

/** CPU seconds of the engine, and bytes of output. */
interface Cost {
  seconds: number;
  bytes: number;
}

/** Its own cost is that of opening the source and writing its formats. */
export interface Trial extends Cost {
  sourceBytes: number;
  pageCount: number;
  pages: (Row & Cost)[];
  /** The first thing that went wrong. */
  error?: Failure;
}

export interface TrialOptions {
  plan: Plan;
  mostPages: number;
  seed: number;
}

/** @param context Its pool has one engine, which does nothing else meanwhile. */
export async function trySource(context: JobContext, source: SourceEntry, options: TrialOptions): Promise<Trial> {
  const { plan, mostPages, seed } = options;
  const trial: Trial = { seconds: 0, bytes: 0, sourceBytes: 0, pageCount: 0, pages: [] };
  if (source.status === "failed") return { ...trial, error: source.error };
  let written = 0;
  const clock = (): Promise<{ pid: number; seconds: number }> =>
    context.pool.use((engine) => engine.run("clock", undefined));
  let last = { ...(await clock()), wall: performance.now() };
  const lap = async (): Promise<Cost> => {
    const [before, bytes] = [last, written];
    [last, written] = [{ ...(await clock()), wall: performance.now() }, 0];
    // An engine that was lost took its clock with it.
    return {
      bytes,
      seconds: last.pid === before.pid ? last.seconds - before.seconds : (last.wall - before.wall) / 1000,
    };
  };
  const lapForSource = async (): Promise<void> => {
    const { seconds, bytes } = await lap();
    trial.seconds += seconds;
    trial.bytes += bytes;
  };

  await withSource(context, source, async (fetch) => {
    const copy = await fetch();
    const file = fileOf(copy);
    trial.sourceBytes = copy.bytes;
    const opened = { ...source, file, ...(await context.pool.use((engine) => engine.run("open", file))) };
    trial.pageCount = opened.pageCount;
    await lapForSource();
    const all = Array.from({ length: opened.pageCount }, (_, i) => ({
      number: i + 1,
      lot: lot(seed, `${i} ${source.name}`),
    }));
    const read: Page[] = [];
    for (const { number } of all.toSorted((a, b) => a.lot - b.lot).slice(0, mostPages)) {
      const { page, overlay } = await context.pool.use((engine) => readOne(context, plan, opened, engine, number));
      written += overlay?.length ?? 0;
      read.push(page);
      trial.pages.push({ ...rowOf(source.name, page), ...(await lap()) });
      if (page.status === "failed") trial.error ??= page.error;
    }
    // The pages that were read stand in for the rest, so that each format is written at its full length.
    const pages = lazyPages(all.length, (i) => ({
      ...(read.find((page) => page.number === i + 1) ?? read[(i + 1) % read.length]),
      number: i + 1,
    }));
    const head = headOf(opened, copy, provenance(context.identity, plan.settings), pages.length);
    await withStaging(async (staging) => {
      const document = { name: source.name, head, pages: await holdPages(staging, pages), file: async () => file };
      for (const format of plan.formats) {
        if (
          format === "overlay" ||
          format === "mets" ||
          (format !== "json" && read.every(({ status }) => status === "failed"))
        )
          continue;
        for (const { bytes } of await stageFormat(context.pool, staging, document, format, plan.output))
          written += bytes;
      }
    });
  }).catch((error) => {
    if (error instanceof ServiceError) throw error;
    trial.error ??= failureOf(error);
  });
  await lapForSource();
  return trial;
}
