import { count, type Entry, emptyTally, patiently } from "@galley/storage";
import { pMapIterable } from "p-map";
import { type BatchRecords, CHUNK_ENTRIES } from "./records.ts";
import type { Listing } from "./submission.ts";

export function emptyListing(): Listing {
  return { chunks: 0, tally: emptyTally(), failures: [] };
}

async function* chunked(entries: AsyncIterable<Entry>, listing: Listing): AsyncIterable<Entry[]> {
  let chunk: Entry[] = [];
  for await (const entry of entries) {
    count(listing.tally, entry);
    if (entry.status === "failed") {
      const { code, message } = entry.error;
      const cause = listing.failures.find((known) => known.code === code);
      if (cause) cause.count++;
      else listing.failures.push({ code, count: 1, example: { uri: entry.uri, message } });
    }
    if (chunk.push(entry) < CHUNK_ENTRIES) continue;
    yield chunk;
    chunk = [];
  }
  if (chunk.length) yield chunk;
}

/** Streams entries to storage with only a few chunks in memory. `listing` is kept up to date as it goes. */
export async function storeListing(
  records: BatchRecords,
  run: string,
  entries: AsyncIterable<Entry>,
  listing: Listing,
  say: (news: string) => void,
): Promise<void> {
  const store = (chunk: Entry[]): Promise<void> => {
    const number = listing.chunks++;
    return patiently(() => records.writeChunk(run, "listing", number, chunk), say);
  };
  for await (const _ of pMapIterable(chunked(entries, listing), store, { concurrency: 4 }));
}
