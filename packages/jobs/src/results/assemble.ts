/** Joins a source's pages, old and new, into a result, holding only a few at a time. */
import {
  asBuffer,
  CONTENT_TYPES,
  outputName,
  type PagedResult,
  pagedResult,
  pageNumbered,
  RESULT_VERSION,
  type ResultHead,
  writeJson,
} from "@galley/formats";
import type { Page } from "@galley/formats/result";
import { type LocalCopy, openFile } from "@galley/storage";
import { pMapIterable } from "p-map";
import type { FinishedPage } from "./checkpoints.ts";
import { LONG_DOCUMENT, type OpenSource } from "./read-pages.ts";
import type { StagedFile, Staging } from "./staging.ts";
import type { PageFaults } from "./stored.ts";

/** @param held How many of the source's pages the result holds. */
export function headOf(
  source: OpenSource,
  { bytes, revision }: LocalCopy,
  engine: ResultHead["engine"],
  held: number,
): ResultHead {
  const { uri, sha256, pageCount, origin } = source;
  return {
    version: RESULT_VERSION,
    created: new Date().toISOString(),
    source: { uri, bytes, revision, sha256, ...(held < pageCount && { pageCount }), ...(origin && { origin }) },
    engine,
  };
}

export interface Parts {
  name: string;
  head: ResultHead;
  pageCount: number;
  earlier?: PagedResult;
  /** The numbers of the pages that come from the earlier result, and of those that come from `pageOf`. */
  repeated: Set<number>;
  read: Set<number>;
  pageOf(number: number): Promise<FinishedPage>;
}

export interface Assembled {
  result: PagedResult;
  faults: PageFaults;
  json: StagedFile;
  overlays: StagedFile[];
}

export async function assemble<T>(staging: Staging, parts: Parts, use: (whole: Assembled) => Promise<T>): Promise<T> {
  const { name, head, earlier, repeated, read } = parts;
  const numbers = [...repeated, ...read].sort((a, b) => a - b);
  const isShort = numbers.length <= LONG_DOCUMENT;
  const faults: PageFaults = new Map();
  const [few, overlays]: [Page[], StagedFile[]] = [[], []];
  const finished = async (number: number): Promise<FinishedPage> =>
    earlier && repeated.has(number) ? { page: pageNumbered(earlier, number) as Page } : parts.pageOf(number);
  async function* pages(): AsyncIterable<Page> {
    for await (const { page, overlay } of pMapIterable(numbers, finished, { concurrency: 8 })) {
      faults.set(page.number, page.status === "failed" ? page.error : undefined);
      if (isShort) few.push(page);
      const file = outputName(name, "overlay", {}, parts.pageCount, page.number);
      if (overlay) overlays.push(await staging.add(file, CONTENT_TYPES.overlay, [overlay]));
      yield page;
    }
  }
  const json = await staging.add(outputName(name, "json"), CONTENT_TYPES.json, writeJson(head, pages()));
  if (isShort) return use({ result: { ...head, pages: few }, faults, json, overlays });
  const bytes = typeof json.content === "string" ? openFile(json.content) : asBuffer(json.content);
  try {
    return await use({ result: await pagedResult(bytes), faults, json, overlays });
  } finally {
    if ("close" in bytes) bytes.close();
  }
}
