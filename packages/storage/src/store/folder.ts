import { createReadStream, type Stats } from "node:fs";
import { mkdir, readdir, readFile, realpath, rm, rmdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { asBuffer } from "@galley/formats";
import writeFileAtomic from "write-file-atomic";
import { messageOf, ServiceError, SourceFailure } from "../errors.ts";
import type { Stamp, Store, StoredObject } from "./store.ts";

const MISSING = ["ENOENT", "ENOTDIR"];
/** Faults of one name. Any other, such as a full disk or a lost mount, is the store's. */
const BAD_NAME = ["ENAMETOOLONG", "EISDIR", "ENOTDIR", "EEXIST", "ELOOP", "EINVAL", "ERR_FS_FILE_TOO_LARGE"];
const DENIED = ["EACCES", "EPERM"];
const LASTING = [...DENIED, "EROFS", "ENOSPC", "EDQUOT", "ENOENT"];

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? "";

function classify(error: unknown, verb: "read" | "write", path: string): Error {
  const code = codeOf(error);
  // Node's own message repeats the path after the cause.
  const message = `cannot ${verb} ${path}: ${messageOf(error).replace(/^\w+: |, \w+ '.*$/gs, "")}`;
  if (BAD_NAME.includes(code)) return new SourceFailure("bad-name", message);
  if (verb === "read" && DENIED.includes(code)) return new SourceFailure("denied", message);
  return new ServiceError(message, !LASTING.includes(code));
}

async function unlessMissing<T>(path: string, reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (MISSING.includes(codeOf(error))) return undefined;
    throw classify(error, "read", path);
  }
}

function stampOf(stats: Stats): Stamp {
  return { bytes: stats.size, revision: `${stats.size}:${stats.mtime.toISOString()}` };
}

async function statFile(path: string): Promise<Stamp | undefined> {
  const stats = await unlessMissing(path, stat(path));
  return stats?.isFile() ? stampOf(stats) : undefined;
}

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** Follows links, except one that leads back to a folder above it. */
async function* walk(folder: string, above: string[]): AsyncIterable<StoredObject> {
  const real = await realpath(folder);
  if (above.includes(real)) return;
  for (const name of (await readdir(folder)).sort()) {
    const uri = join(folder, name);
    try {
      const stats = await stat(uri);
      if (stats.isDirectory()) yield* walk(uri, [...above, real]);
      else if (stats.isFile()) yield { uri, ...stampOf(stats) };
    } catch (error) {
      yield { uri, bytes: 0, revision: "", unreadable: classify(error, "read", uri).message };
    }
  }
}

export const folderStore: Store = {
  async check(folder) {
    await unlessMissing(folder, stat(folder));
  },

  stat: statFile,

  async read(path, lastBytes) {
    if (lastBytes === undefined) return unlessMissing(path, readFile(path));
    const stamp = await statFile(path);
    const start = Math.max(0, (stamp?.bytes ?? 0) - lastBytes);
    return stamp && unlessMissing(path, buffer(createReadStream(path, { start })));
  },

  async localCopy(path) {
    const stamp = await statFile(path);
    return stamp && { ...stamp, path, release: async () => {} };
  },

  async write(path, body) {
    try {
      await mkdir(dirname(path), { recursive: true });
      const data = typeof body === "string" ? body : asBuffer(body);
      await writeFileAtomic(path, data);
    } catch (error) {
      throw classify(error, "write", path);
    }
  },

  async remove(path) {
    await unlessMissing(path, rm(path));
    // As in a bucket, a folder goes with its last file.
    await rmdir(dirname(path)).catch(() => {});
  },

  async *list(folder) {
    if (await unlessMissing(folder, readdir(folder))) yield* walk(folder, []);
  },
};
