/** Reading and writing for a caller that keeps the results itself: nothing is stored, so nothing is skipped or resumed. */
import { readFile } from "node:fs/promises";
import type { OutputOptions, StoredFormat } from "@galley/formats";
import type { Result } from "@galley/formats/result";
import { type Output, writeOutputs } from "@galley/formats/write";
import { type Source, SourceFailure } from "@galley/storage";
import pMap from "p-map";
import { type Plan, provenance, type RecognitionSettings, selectedPages } from "../plan.ts";
import { headOf } from "./assemble.ts";
import { fileOf, withSource } from "./fetch-source.ts";
import { type JobContext, readOne } from "./read-pages.ts";
import { withStaging } from "./staging.ts";
import { holdPages, stageFormat, unchanged } from "./write-formats.ts";

export function readSource(
  context: JobContext,
  source: Source,
  settings: RecognitionSettings,
  pages?: Plan["pages"],
): Promise<Result> {
  const { pool, identity } = context;
  const plan: Plan = { out: "", formats: [], output: {}, settings, force: true, pages };
  return withSource(context, source, async (fetch) => {
    const copy = await fetch();
    const file = fileOf(copy);
    const { opened, first, numbers } = await pool.use(async (engine) => {
      const opened = { ...source, file, ...(await engine.run("open", file)) };
      const [number, ...numbers] = selectedPages(plan, opened.pageCount);
      if (!number) throw new SourceFailure("no-such-page", `pages names none of its pages: it has ${opened.pageCount}`);
      return { opened, numbers, first: await readOne(context, plan, opened, engine, number) };
    });
    const rest = await pMap(numbers, (number) => pool.use((engine) => readOne(context, plan, opened, engine, number)), {
      concurrency: pool.size,
    });
    const head = headOf(opened, copy, provenance(identity, settings), 1 + rest.length);
    return { ...head, pages: [first, ...rest].map(({ page }) => page) };
  });
}

export async function writeResult(
  context: JobContext,
  source: Source,
  result: Result,
  format: StoredFormat,
  options: OutputOptions,
): Promise<Output[]> {
  const { name } = source;
  if (format !== "pdf") {
    const outputs: Output[] = [];
    for await (const output of writeOutputs(name, format, result, options)) outputs.push(output);
    return outputs;
  }
  const { pages, ...head } = result;
  return withSource(context, source, (fetch) =>
    withStaging(async (staging) => {
      const file = await unchanged(context.pool, source.uri, fileOf(await fetch()), head);
      const document = { name, head, pages: await holdPages(staging, pages), file: async () => file };
      return pMap(await stageFormat(context.pool, staging, document, format, options), async ({ content, ...made }) => {
        const body = typeof content === "string" ? await readFile(content) : content;
        return { name: made.name, contentType: made.contentType, body };
      });
    }),
  );
}
