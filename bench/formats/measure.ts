/** Measures one decoder or writer in a process of its own, so that the peak memory is its own: TASK FILE WARM-UP-FILE. */
import { readFileSync } from "node:fs";
import type { StoredFormat } from "@galley/formats";
import { cornersOf } from "@galley/formats";
import { openDocument } from "@galley/formats/decode";
import { drawOverlay } from "@galley/formats/overlay";
import type { ReadPage } from "@galley/formats/result";
import { writeOutputs } from "@galley/formats/write";
import type { Line } from "#core/result";
import { lineOf, pageOf, resultOf } from "../../test/formats/results.ts";

const [task, path, warmUpPath] = process.argv.slice(2);

/** Lines of ten words, about as many as a book holds on this much paper. */
function printedPage(width: number, height: number): ReadPage {
  const text = "the engineer reported that forty feet of the outer wall";
  const lineAt = (i: number): Line =>
    lineOf(text, 100 + 700 * Math.floor((i * 50) / height), (i * 50) % height, i >> 3);
  return pageOf(
    Array.from({ length: Math.round((width * height) / 150_000) }, (_, i) => lineAt(i)),
    { width, height },
  );
}

async function prepare(bytes: Buffer): Promise<() => Promise<unknown>> {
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
    for await (const _ of writeOutputs("a", task as StoredFormat, result, {}, bytes));
  };
}

// An engine's earlier pages would have loaded the libraries.
await (await prepare(readFileSync(warmUpPath)))();
const run = await prepare(readFileSync(path));
const before = process.cpuUsage();
await run();
const { user, system } = process.cpuUsage(before);
// getrusage would count the size of the parent that forked this process.
const kilobytes = Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1]);
console.log(`${Math.round((user + system) / 1000)} ms, ${Math.round(kilobytes / 1024)} MB`);
