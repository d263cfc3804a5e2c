/** Reading and writing for a caller that keeps the results itself: nothing is stored, so nothing is skipped or resumed. */

import type { OutputOptions, StoredFormat } from "@galley/formats";
import type { Result } from "@galley/formats/result";
import { type Output, writeOutputs } from "@galley/formats/write";
import type { Source } from "@galley/storage";
import pMap from "p-map";
import { type Plan, provenance, type RecognitionSettings } from "../plan.ts";
import { fileOf, resultOf, withSource } from "./process-source.ts";
import { type JobContext, readOne } from "./read-pages.ts";
import { unchanged, writeInEngine } from "./write-formats.ts";

export function readSource(context: JobContext, source: Source, settings: RecognitionSettings): Promise<Result> {
  const { pool, identity } = context;
  const plan: Plan = { out: "", formats: [], output: {}, settings, force: true };
  return withSource(context, source, async (fetch) => {
    const copy = await fetch();
    const file = fileOf(copy);
    const { opened, first } = await pool.use(async (engine) => {
      const opened = { ...source, file, ...(await engine.run("open", file)) };
      return { opened, first: await readOne(context, plan, opened, engine, 1) };
    });
    const numbers = Array.from({ length: opened.pageCount - 1 }, (_, i) => i + 2);
    const rest = await pMap(numbers, (number) => pool.use((engine) => readOne(context, plan, opened, engine, number)), {
      concurrency: pool.size,
    });
    return resultOf(source.uri, copy, opened.sha256, provenance(identity, settings), [first, ...rest]);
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
  if (format === "pdf") {
    return withSource(context, source, async (fetch) => {
      const file = await unchanged(context.pool, source.uri, fileOf(await fetch()), result);
      return writeInEngine(context.pool, { name, format, result, options, file });
    });
  }
  const outputs: Output[] = [];
  for await (const output of writeOutputs(name, format, result, options)) outputs.push(output);
  return outputs;
}
