/** New files wait here, with their checksums, until it is known what they may replace. */
import { createHash } from "node:crypto";
import { type FileHandle, mkdir, open, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Chunks } from "@galley/formats";
import { SourceFailure, type Store, spoolPath } from "@galley/storage";

/** Bytes that one source's files may hold in memory. The rest go to TMPDIR. */
const IN_MEMORY = 8 * 2 ** 20;
const WRITE_BYTES = 2 ** 20;

export interface StagedFile {
  /** Below the output folder. */
  name: string;
  contentType: string;
  sha256: string;
  bytes: number;
  /** The bytes, or the path of a file that holds them. */
  content: Uint8Array | string;
}

export class Staging {
  private held = 0;
  private count = 0;

  constructor(private folder?: string) {}

  /** A path that goes with everything else at `release`. */
  async newPath(): Promise<string> {
    this.folder ??= spoolPath();
    const path = join(this.folder, String(this.count++));
    await mkdir(this.folder, { recursive: true });
    return path;
  }

  async add(name: string, contentType: string, chunks: Chunks): Promise<StagedFile> {
    const hash = createHash("sha256");
    let waiting: Uint8Array[] = [];
    let [bytes, flushed] = [0, 0];
    let spilt: { path: string; file: FileHandle } | undefined;
    const flush = async (): Promise<void> => {
      if (!spilt) {
        const path = await this.newPath();
        spilt = { path, file: await open(path, "w") };
      }
      await spilt.file.writeFile(waiting.length === 1 ? waiting[0] : Buffer.concat(waiting));
      [waiting, flushed] = [[], bytes];
    };
    try {
      for await (const chunk of chunks) {
        const part = typeof chunk === "string" ? Buffer.from(chunk) : chunk;
        hash.update(part);
        waiting.push(part);
        bytes += part.length;
        if (spilt ? bytes - flushed > WRITE_BYTES : this.held + bytes > IN_MEMORY) await flush();
      }
      if (spilt) await flush();
      else this.held += bytes;
    } catch (error) {
      const { code = "" } = error as NodeJS.ErrnoException;
      if (!["ENOSPC", "EDQUOT", "EFBIG"].includes(code)) throw error;
      throw new SourceFailure("no-space", `TMPDIR has no room for ${name} (${code})`);
    } finally {
      await spilt?.file.close();
    }
    return { name, contentType, bytes, sha256: hash.digest("hex"), content: spilt?.path ?? Buffer.concat(waiting) };
  }

  async release(): Promise<void> {
    if (this.folder) await rm(this.folder, { recursive: true, force: true });
  }
}

export async function withStaging<T>(work: (staging: Staging) => Promise<T>): Promise<T> {
  const staging = new Staging();
  return work(staging).finally(() => staging.release());
}

export function storeStaged(store: Store, uri: string, { content, contentType }: StagedFile): Promise<void> {
  return typeof content === "string" ? store.upload(uri, content, contentType) : store.write(uri, content, contentType);
}
