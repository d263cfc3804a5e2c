/** Reading and writing for a caller that keeps the results itself: nothing is stored, so nothing is skipped or resumed. */
import type { Result } from "@galley/formats/result";
import type { OutputOptions, StoredFormat } from "@galley/formats/write/options";
import { type Output, writeOutputs } from "@galley/formats/write/outputs";
import pMap from "p-map";
import { type Plan, provenance, type RecognitionSettings } from "../plan.ts";
import type { Source } from "../sources/entry.ts";
import { fileOf, resultOf, withSource } from "./process-source.ts";
import { readOne, type Workshop } from "./read-pages.ts";
import { unchanged, writeInEngine } from "./write-formats.ts";

export function readSource(workshop: Workshop, source: Source, settings: RecognitionSettings): Promise<Result> {
  const { pool, identity } = workshop;
  const plan: Plan = { out: "", formats: [], output: {}, settings, force: true };
  return withSource(workshop, source, async (fetch) => {
    const copy = await fetch();
    const file = fileOf(copy);
    const { opened, first } = await pool.use(async (engine) => {
      const opened = { ...source, file, ...(await engine.run("open", file)) };
      return { opened, first: await readOne(workshop, plan, opened, engine, 1) };
    });
    const numbers = Array.from({ length: opened.pageCount - 1 }, (_, i) => i + 2);
    const rest = await pMap(
      numbers,
      (number) => pool.use((engine) => readOne(workshop, plan, opened, engine, number)),
      { concurrency: pool.size },
    );
    return resultOf(source.uri, copy, opened.sha256, provenance(identity, settings), [first, ...rest]);
  });
}

export async function writeResult(
  workshop: Workshop,
  source: Source,
  result: Result,
  format: StoredFormat,
  options: OutputOptions,
): Promise<Output[]> {
  const { name } = source;
  if (format === "pdf") {
    return withSource(workshop, source, async (fetch) => {
      const file = await unchanged(workshop.pool, source.uri, fileOf(await fetch()), result);
      return writeInEngine(workshop.pool, { name, format, result, options, file });
    });
  }
  const outputs: Output[] = [];
  for await (const output of writeOutputs(name, format, result, options)) outputs.push(output);
  return outputs;
}
