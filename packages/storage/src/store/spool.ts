import { createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { ServiceError, SourceFailure } from "../errors.ts";
import { onDeath } from "../reaper.ts";
import type { LocalCopy } from "./store.ts";

/** What a download may hold in memory. Its pieces are then written together, with fewer hand-overs between threads. */
const BUFFER_BYTES = 2 ** 20;

let folder: string | undefined;
let count = 0;

/** A fresh path for a download. Sources wait on disk, so a process's memory does not grow with their size. */
export function spoolPath(): string {
  if (!folder) {
    const made = mkdtempSync(join(tmpdir(), "galley-"));
    process.once("exit", () => rmSync(made, { recursive: true, force: true }));
    onDeath('rm -rf -- "$1"', made);
    folder = made;
  }
  return join(folder, String(count++));
}

/** Stores a stream in a temporary file. `check` sees each chunk and the size so far, and may refuse it by throwing. */
export async function spoolCopy(
  body: AsyncIterable<Uint8Array>,
  check?: (bytes: number, chunk: Uint8Array) => void,
): Promise<Omit<LocalCopy, "revision">> {
  let [path, bytes] = ["", 0];
  const release = (): Promise<void> => rm(path, { force: true });
  async function* counted(): AsyncIterable<Uint8Array> {
    for await (const chunk of body) {
      bytes += chunk.length;
      check?.(bytes, chunk);
      yield chunk;
    }
  }
  try {
    path = spoolPath();
    await pipeline(counted(), createWriteStream(path, { highWaterMark: BUFFER_BYTES }));
    return { path, bytes, release };
  } catch (error) {
    await release().catch(() => {});
    const { code = "", syscall, path: failed } = error as NodeJS.ErrnoException;
    if (/^E(NOSPC|DQUOT|FBIG)$/.test(code))
      throw new SourceFailure("no-space", `TMPDIR has no room for the download (${code})`);
    if (syscall === "mkdtemp" || failed === path)
      throw new ServiceError(`TMPDIR cannot hold the download (${code})`, false);
    throw error;
  }
}
