/** Makes a result's files, in this process or in an engine. Nothing is stored yet. */
import { setImmediate } from "node:timers/promises";
import {
  mapPages,
  type OutputOptions,
  type Pages,
  type PlacedPage,
  type ResultHead,
  type StoredFormat,
} from "@galley/formats";
import { streamOutputs } from "@galley/formats/write";
import { openFile, SourceFailure } from "@galley/storage";
import type { EnginePool } from "../engine/pool.ts";
import type { FormatOrder, SourceFile } from "../engine/protocol.ts";
import { type HeldPages, toPageFile, withPages } from "./page-file.ts";
import type { StagedFile, Staging } from "./staging.ts";

/** A longer document is written by an engine, since a worker whose event loop stalls loses its jobs. */
const INLINE_PAGES = 20;

export interface Document {
  name: string;
  head: ResultHead;
  pages: HeldPages;
  /** Fetches the source. Only a PDF needs it. */
  file(): Promise<SourceFile>;
}

/** Goes through pages that are parsed on demand, and lets other work run between them. */
export async function* paced<T>(pages: Pages<T>): AsyncIterable<T> {
  for (const page of pages) {
    yield page;
    if (pages.length > INLINE_PAGES) await setImmediate();
  }
}

export async function holdPages(staging: Staging, pages: Pages): Promise<HeldPages> {
  return pages.length > INLINE_PAGES ? toPageFile(staging, paced(pages)) : [...pages];
}

export async function stageHere(staging: Staging, order: Omit<FormatOrder, "folder">): Promise<StagedFile[]> {
  const { name, format, head, options, file } = order;
  const source = file && openFile(file.path);
  return withPages(order.pages, async (held) => {
    const { place } = options;
    const placed = (page: PlacedPage, i: number): PlacedPage =>
      place ? { ...page, inVolume: { name, position: place.position + i, label: i ? undefined : place.label } } : page;
    const pages = mapPages(held, placed);
    const files: StagedFile[] = [];
    for await (const output of streamOutputs(name, format, { ...head, pages }, options, source)) {
      files.push(await staging.add(output.name, output.contentType, output.chunks));
    }
    return files;
  }).finally(() => source?.close());
}

/** @throws SourceFailure when the format cannot be made from this source. */
export async function stageFormat(
  pool: EnginePool,
  staging: Staging,
  { file, ...document }: Document,
  format: StoredFormat,
  options: OutputOptions,
): Promise<StagedFile[]> {
  const { pages } = document;
  const count = Array.isArray(pages) ? pages.length : pages.ends.length;
  const order = { ...document, format, options };
  if (format !== "pdf" && count <= INLINE_PAGES) return stageHere(staging, order);
  const sent = { ...order, file: format === "pdf" ? await file() : undefined, folder: await staging.newPath() };
  // Writing ten pages may take as long as reading one.
  return pool.use((engine) => engine.run("write", sent, Math.ceil(count / 10)));
}

/** A changed scan must not be given the text of the old one. @throws SourceFailure */
export async function unchanged(
  pool: EnginePool,
  uri: string,
  file: SourceFile,
  head: ResultHead,
): Promise<SourceFile> {
  if (file.revision === head.source.revision && uri === head.source.uri) return file;
  const { sha256 } = await pool.use((engine) => engine.run("open", file));
  if (sha256 !== head.source.sha256) throw new SourceFailure("changed", `${uri} has changed since it was read`);
  return file;
}
