/** The catalogue as it is kept between commands. It only saves time, so a file that cannot be used counts as none. */
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import type { Store } from "@galley/storage";
import { inFolder, STATE_FOLDER } from "@galley/storage";
import type { Row } from "./row.ts";

const INDEX_VERSION = 1;
/** Sources to a line, since one string could not hold millions. */
const LINE_SOURCES = 1000;

export interface Indexed {
  /** Of the result and its corrections, when they were read. */
  revision: string;
  /** Empty for JSON that is not Galley's. */
  rows: Row[];
}

const indexAt = (results: string): string => inFolder(results, `${STATE_FOLDER}/index.jsonl.gz`);

export async function readIndex(store: Store, results: string): Promise<Map<string, Indexed>> {
  const sources = new Map<string, Indexed>();
  try {
    const text = await promisify(gunzip)((await store.read(indexAt(results))) ?? "");
    for (let start = 0, end = text.indexOf("\n"); end >= 0; start = end + 1, end = text.indexOf("\n", start)) {
      const line = JSON.parse(text.toString("utf8", start, end));
      if (line.version === INDEX_VERSION) for (const [name, indexed] of line.sources) sources.set(name, indexed);
    }
  } catch {}
  return sources;
}

export async function writeIndex(store: Store, results: string, sources: Map<string, Indexed>): Promise<void> {
  const all = [...sources];
  const lines = Array.from({ length: Math.ceil(all.length / LINE_SOURCES) }, (_, i) => {
    const line = { version: INDEX_VERSION, sources: all.slice(i * LINE_SOURCES, (i + 1) * LINE_SOURCES) };
    return Buffer.from(`${JSON.stringify(line)}\n`);
  });
  const body = await promisify(gzip)(Buffer.concat(lines), { level: 1 });
  // Results may be read-only.
  await store.write(indexAt(results), body, "application/gzip").catch(() => {});
}
