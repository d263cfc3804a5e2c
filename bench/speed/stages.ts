/** The memory that each stage takes for a page. */
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { openDocument } from "@galley/formats/decode";
import { loadModels } from "#core/models/load";
import { readPage } from "#core/read-page";
import { Stopwatch } from "#core/report/stopwatch";

function heldMegabytes(): number {
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

/** For each stage, the most that objects and buffers grew during it, on any of the pages. Collections make this a floor. */
export async function stageMegabytes(scans: string[]): Promise<Record<string, number>> {
  const models = await loadModels(fileURLToPath(new URL("../../models", import.meta.url)));
  const most: Record<string, number> = {};
  let before = 0;
  const note = (stage: string): void => {
    const now = heldMegabytes();
    most[stage] = Math.max(most[stage] ?? 0, now - before);
    before = now;
  };
  const { lap } = Stopwatch.prototype;
  Stopwatch.prototype.lap = note;
  for (const scan of scans) {
    before = heldMegabytes();
    const { image } = await (await openDocument(readFileSync(scan))).page(1);
    note("decode");
    await readPage(image, models);
  }
  Stopwatch.prototype.lap = lap;
  return most;
}
