import { sourceName } from "@galley/formats";
import { readResult } from "@galley/jobs";
import type { Store } from "@galley/storage";
import { inFolder, SourceFailure } from "@galley/storage";
import type { Scans } from "../scans.ts";
import { correctionsFor } from "./apply.ts";
import { readCorrections } from "./stored.ts";

/**
 * Writes each corrected line of one result as an image with a text file, and gives how many there were.
 * @param path The result's path below `results`.
 */
export async function writeTrainingLines(
  store: Store,
  scans: Scans,
  { results, path, out }: { results: string; path: string; out: string },
): Promise<number> {
  const [uri, name] = [inFolder(results, path), sourceName(path) ?? path];
  const [result, corrections] = await Promise.all([readResult(store, uri), readCorrections(store, uri)]);
  if (!result) throw new SourceFailure("missing", "it has corrections and no result: read its source again");
  let count = 0;
  for (const page of result.pages) {
    if (page.status === "failed") continue;
    for (const { id, text, read, rotation } of correctionsFor(result, page, corrections)) {
      if (text === "") continue;
      const image = await scans.line(name, result, { number: page.number, line: read, rotation });
      const stem = inFolder(out, `${name}.p${page.number}-${id.slice(0, 8)}`);
      await store.write(`${stem}.png`, image, "image/png");
      await store.write(`${stem}.gt.txt`, `${text}\n`, "text/plain; charset=utf-8");
      count++;
    }
  }
  return count;
}
