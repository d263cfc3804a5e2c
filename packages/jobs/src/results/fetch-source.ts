import type { LocalCopy, Source } from "@galley/storage";
import type { SourceFile } from "../engine/protocol.ts";
import type { JobContext } from "./read-pages.ts";

export async function timed<T>(context: JobContext, stage: "fetch" | "store", work: Promise<T>): Promise<T> {
  const started = performance.now();
  const value = await work;
  context.onStage?.(stage, (performance.now() - started) / 1000);
  return value;
}

/** Runs `work` with a way to fetch the source, which happens once or not at all. */
export async function withSource<T>(
  context: JobContext,
  source: Source,
  work: (fetch: () => Promise<LocalCopy>) => Promise<T>,
): Promise<T> {
  const { downloads } = context;
  let fetching: Promise<LocalCopy> | undefined;
  try {
    return await work(() => (fetching ??= timed(context, "fetch", downloads.fetch(source))));
  } finally {
    await fetching?.then((copy) => downloads.release(copy)).catch(() => {});
  }
}

export function fileOf({ path, revision }: LocalCopy): SourceFile {
  return { path, revision };
}
