/** Measures one decoder or writer in a process of its own, so that the peak memory is its own: TASK FILE WARM-UP-FILE. */
import { readFileSync } from "node:fs";
import { cornersOf } from "@galley/core/blocks";
import type { Bytes, OutputOptions, StoredFormat } from "@galley/formats";
import { openBytes } from "@galley/formats";
import { openDocument } from "@galley/formats/decode";
import { drawOverlay } from "@galley/formats/overlay";
import { streamOutputs } from "@galley/formats/write";
import { printedPage, resultOf } from "../../test/formats/results.ts";

const [task, path, warmUpPath] = process.argv.slice(2);
const [format, variant = "plain"] = task.split(":");
const OPTIONS: Record<string, OutputOptions> = { plain: {}, small: { pdfDpi: 100 }, ndnp: { profile: "ndnp" } };

async function prepare(bytes: Bytes): Promise<() => Promise<unknown>> {
  if (task === "decode") {
    return async () => {
      const document = await openDocument(bytes);
      for (let number = 1; number <= document.pageCount; number++) await document.page(number);
      document.close();
    };
  }
  const document = await openDocument(bytes);
  const { image, width, height } = await document.page(1);
  const page = printedPage(width, height);
  const result = resultOf(...Array(document.pageCount).fill(page));
  document.close();
  if (task === "overlay") {
    const regions = page.lines.flatMap((line) => line.words.map((word) => cornersOf(word.box)));
    return () => drawOverlay(image, page, { regions, links: [], directions: [] });
  }
  return async () => {
    for await (const { chunks } of streamOutputs("a", format as StoredFormat, result, OPTIONS[variant], bytes))
      for await (const _ of chunks);
  };
}

// An engine's earlier pages would have loaded the libraries.
await (await prepare(openBytes(warmUpPath)))();
const run = await prepare(openBytes(path));
const before = process.cpuUsage();
await run();
const { user, system } = process.cpuUsage(before);
// getrusage would count the size of the parent that forked this process.
const kilobytes = Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1]);
console.log(`${Math.round((user + system) / 1000)} ms, ${Math.round(kilobytes / 1024)} MB`);
