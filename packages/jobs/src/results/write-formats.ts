import type { StoredFormat } from "@galley/formats";
import { outputNames } from "@galley/formats";
import type { Result } from "@galley/formats/result";
import { type Output, writeOutputs } from "@galley/formats/write";
import type { Delivery, Store } from "@galley/storage";
import { inFolder, isSourceFault, markPdf, pdfOwner, SourceFailure } from "@galley/storage";
import type { EnginePool } from "../engine/pool.ts";
import type { FormatOrder, SourceFile } from "../engine/protocol.ts";

/** A longer document is written by an engine, since a worker whose event loop stalls loses its jobs. */
const INLINE_PAGES = 50;

export interface Writing {
  name: string;
  result: Result;
  /** The result with people's corrections, from which every format but JSON is written. */
  corrected?: Result;
  /** Fetches the source. Only a PDF needs it. */
  file(): Promise<SourceFile>;
  /** Leave alone each file that is already as it should be. */
  onlyMissing: boolean;
}

export interface Writers {
  store: Store;
  pool: EnginePool;
}

/** Writing ten pages may take as long as reading one. */
export function writeInEngine(pool: EnginePool, order: FormatOrder): Promise<Output[]> {
  return pool.use((engine) => engine.run("write", order, Math.ceil(order.result.pages.length / 10)));
}

async function writeFormat(
  { store, pool }: Writers,
  { out, output: options }: Delivery,
  { name, result, file, onlyMissing }: Writing,
  format: StoredFormat,
): Promise<number> {
  const isPdf = format === "pdf";
  if (isPdf) {
    const target = inFolder(out, outputNames(name, format, options)[0]);
    const owner = await pdfOwner(store, target);
    if (owner === "user") {
      throw new SourceFailure("name-taken", `${target} exists and Galley did not make it: choose another --out`);
    }
    if (owner && onlyMissing) return 0;
  }
  let outputs: AsyncIterable<Output> | Output[];
  if (isPdf || (result.pages.length > INLINE_PAGES && format !== "json")) {
    const order = { name, format, result, options, file: isPdf ? await file() : undefined };
    outputs = await writeInEngine(pool, order);
  } else {
    outputs = writeOutputs(name, format, result, options);
  }
  let written = 0;
  for await (const { name: outputName, body, contentType } of outputs) {
    const target = inFolder(out, outputName);
    // Comparing also catches a file that was written with other options, such as another ALTO version.
    if (onlyMissing && !isPdf && (await store.read(target))?.equals(Buffer.from(body))) continue;
    await store.write(target, isPdf ? markPdf(body as Uint8Array) : body, contentType);
    written++;
  }
  return written;
}

/**
 * Writes a result in each format asked for, and gives the number of files written. The JSON goes last, since its
 * presence means that the source is done.
 * @throws SourceFailure, after writing the rest, when a format cannot be made from this source.
 */
export async function writeFormats(writers: Writers, delivery: Delivery, writing: Writing): Promise<number> {
  // With no page read, an empty text file would pass for a blank page.
  const anyRead = writing.result.pages.some((page) => page.status !== "failed");
  const others = delivery.formats.filter((format) => anyRead && format !== "json" && format !== "overlay");
  const attempts = await Promise.allSettled(
    others.map((format) =>
      writeFormat(
        writers,
        delivery,
        { ...writing, result: writing.corrected ?? writing.result },
        format as StoredFormat,
      ),
    ),
  );
  const errors = attempts.flatMap((attempt) => (attempt.status === "rejected" ? [attempt.reason] : []));
  const outage = errors.find((error) => !isSourceFault(error));
  if (outage) throw outage;
  const json = delivery.formats.includes("json") ? await writeFormat(writers, delivery, writing, "json") : 0;
  if (errors.length) throw errors[0];
  return attempts.reduce((sum, attempt) => sum + (attempt.status === "fulfilled" ? attempt.value : 0), json);
}

/** A changed scan must not be given the text of the old one. @throws SourceFailure */
export async function unchanged(pool: EnginePool, uri: string, file: SourceFile, result: Result): Promise<SourceFile> {
  const { sha256 } = await pool.use((engine) => engine.run("open", file));
  if (sha256 !== result.source.sha256) throw new SourceFailure("changed", `${uri} has changed since it was read`);
  return file;
}
