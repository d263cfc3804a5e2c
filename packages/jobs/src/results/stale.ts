/** Results and outputs that later changes have left behind. */
import { type ResultHead, sourceName } from "@galley/formats";
import {
  type Delivery,
  inFolder,
  isS3,
  isSourceFault,
  lastSegment,
  pathBelow,
  type Source,
  SourceFailure,
  STATE_FOLDER,
  type Store,
} from "@galley/storage";
import { deliver, openOutputs } from "./deliver.ts";
import { inspect } from "./existing-files.ts";
import { fileOf, withSource } from "./fetch-source.ts";
import type { JobContext } from "./read-pages.ts";
import { faultsOf, type OpenResult, resultLocation, withResult } from "./stored.ts";
import { unchanged } from "./write-formats.ts";

export type SourceState = "same" | "changed" | "gone" | "unknown";

/** Only paths are looked at, and buckets if the result lies in one: a result must not make Galley contact a service. */
export function isWithinReach(sourceUri: string, resultUri: string): boolean {
  return !/^[a-z][a-z0-9+.-]+:/i.test(sourceUri) || (isS3(sourceUri) && isS3(resultUri));
}

/**
 * Whether a result's source is still the file that was read.
 * @param moved Where the user says that the source is now.
 */
export async function sourceState(
  store: Store,
  resultUri: string,
  { source }: ResultHead,
  moved?: string,
): Promise<SourceState> {
  const uri = moved ?? source.uri;
  if (!moved && !isWithinReach(uri, resultUri)) return "unknown";
  try {
    const stamp = await store.stat(uri);
    if (!stamp) return "gone";
    if (stamp.revision === source.revision) return "same";
    return stamp.bytes === source.bytes && (await inspect(store, uri))?.sha256 === source.sha256 ? "same" : "changed";
  } catch (error) {
    if (isSourceFault(error)) return "unknown";
    throw error;
  }
}

export interface StoredSource {
  resultUri: string;
  /** Its source's name, which its outputs keep. */
  name: string;
  /** Where the user says that the source is now. */
  moved?: string;
}

/** Runs `work` with a way to fetch a stored result's scan, which is refused unless it is the one that was read. */
export function withScan<T>(
  context: JobContext,
  { name, moved }: StoredSource,
  head: ResultHead,
  work: (file: () => ReturnType<typeof unchanged>) => Promise<T>,
): Promise<T> {
  const uri = moved ?? head.source.uri;
  return withSource(context, { uri, name }, (fetch) =>
    work(async () => {
      const copy = await fetch().catch((error) => {
        if (!(error instanceof SourceFailure)) throw error;
        const cause = `a PDF needs the scan ${uri}: ${error.message}`;
        throw new SourceFailure(error.code, `${cause}; if it has moved, give --sources`);
      });
      return unchanged(context.pool, uri, fileOf(copy), head);
    }),
  );
}

/** Writes formats from a stored result, and renews its other outputs in that folder. Gives the files made. */
export async function deliverStored(
  context: JobContext,
  delivery: Delivery,
  stored: StoredSource,
  open: OpenResult & { faults: Awaited<ReturnType<typeof faultsOf>> },
  always: boolean,
): Promise<number> {
  return withScan(context, stored, open.result, (file) =>
    deliver(context, delivery, { ...stored, ...open, file, always }),
  );
}

/** Makes the outputs beside a result agree with it again, as after a correction. @throws SourceFailure */
export function renewOutputs(context: JobContext, resultUri: string, moved?: string): Promise<number> {
  const file = lastSegment(resultUri);
  const delivery = { out: resultUri.slice(0, -file.length), formats: [], output: {} };
  return withResult(context.store, resultUri, async (open) => {
    const stored = { resultUri, name: sourceName(file) as string, moved };
    return deliverStored(context, delivery, stored, { ...open, faults: await faultsOf(open.result) }, false);
  });
}

/**
 * Withdraws each result whose source has been renamed, now that the run has read it under its new name. A source
 * that is merely gone keeps its result, since scans are often moved away once they are read.
 */
export async function withdrawRenamed(context: JobContext, out: string, sources: Source[]): Promise<void> {
  const { store } = context;
  const names = new Set(sources.map(({ name }) => name));
  const bySize = new Map<string, Source[]>();
  for (const source of sources) {
    const [size] = (source.revision ?? "").split(":");
    if (size) bySize.set(size, [...(bySize.get(size) ?? []).slice(-100), source]);
  }
  if (bySize.size === 0) return;
  const strays: string[] = [];
  for await (const { uri } of store.list(out)) {
    const name = sourceName(pathBelow(out, uri) ?? "");
    if (!name || names.has(name) || name.split("/").includes(STATE_FOLDER)) continue;
    // A small run into a large collection must not cost a look at every result there.
    if (strays.push(name) > sources.length + 100) return;
  }
  const check = async (name: string, open: OpenResult): Promise<void> => {
    const [{ source }, resultUri] = [open.result, resultLocation(out, name)];
    const rivals = bySize.get(String(source.bytes)) ?? [];
    if (rivals.length === 0 || (await sourceState(store, resultUri, open.result)) !== "gone") return;
    for (const rival of rivals) {
      const read = async ({ result }: OpenResult): Promise<string> => result.source.sha256;
      if ((await withResult(store, resultLocation(out, rival.name), read).catch(() => "")) !== source.sha256) continue;
      const renamed = `${source.uri} is now ${rival.uri}`;
      if (await context.correctorOf(resultUri, source.sha256)) {
        return context.onNotice?.(`${renamed}, but ${resultUri} has corrections, so both results stay`);
      }
      context.onNotice?.(`${renamed}, so its earlier result is withdrawn`);
      return (await openOutputs(context, out, name, open)).withdraw();
    }
  };
  for (const name of strays) {
    await withResult(store, inFolder(out, `${name}.json`), (open) => check(name, open)).catch((error) => {
      if (!isSourceFault(error)) throw error;
    });
  }
}
