/** Pages in a form that can be handed to an engine: a few as they are, and many as a temporary file. */
import { asBuffer, lazyPages, type Pages, type PlacedPage } from "@galley/formats";
import { openFile } from "@galley/storage";
import type { StagedFile, Staging } from "./staging.ts";

/** The JSON of each page, one after another, and the offset at which each ends. */
export interface PageFile {
  content: StagedFile["content"];
  ends: number[];
}

export type HeldPages = PlacedPage[] | PageFile;

export async function toPageFile(staging: Staging, pages: AsyncIterable<PlacedPage>): Promise<PageFile> {
  const ends: number[] = [];
  async function* chunks(): AsyncIterable<Buffer> {
    for await (const page of pages) {
      const json = Buffer.from(JSON.stringify(page));
      ends.push((ends.at(-1) ?? 0) + json.length);
      yield json;
    }
  }
  return { content: (await staging.add("a document's pages", "", chunks())).content, ends };
}

export async function withPages<T>(held: HeldPages, work: (pages: Pages<PlacedPage>) => Promise<T>): Promise<T> {
  if (Array.isArray(held)) return work(held);
  const { content, ends } = held;
  const bytes = typeof content === "string" ? openFile(content) : asBuffer(content);
  const page = (index: number): PlacedPage => JSON.parse(bytes.subarray(ends[index - 1] ?? 0, ends[index]).toString());
  return work(lazyPages(ends.length, page)).finally(() => "close" in bytes && bytes.close());
}
