import { type BigIntStats, createReadStream } from "node:fs";
import { mkdir, readdir, readFile, realpath, rm, rmdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { type OpenBytes, openBytes } from "@galley/formats";
import { isSourceFault, messageOf, ServiceError, SourceFailure } from "../errors.ts";
import { replaceFile } from "./atomic.ts";
import { nameFromBytes, nativePath } from "./file-names.ts";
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
  if (code === "EFBIG") return new SourceFailure("too-large", message);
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

/** Size and modification time alone would not tell apart two files that have swapped names. */
function stampOf({ size, mtime, ctimeNs, ino }: BigIntStats): Stamp {
  return {
    bytes: Number(size),
    revision: `${size}:${mtime.toISOString()}:${ctimeNs.toString(36)}.${ino.toString(36)}`,
  };
}

const statOf = (path: string): Promise<BigIntStats> => stat(nativePath(path), { bigint: true });

async function statFile(path: string): Promise<Stamp | undefined> {
  const stats = await unlessMissing(path, statOf(path));
  return stats?.isFile() ? stampOf(stats) : undefined;
}

export async function isFolder(path: string): Promise<boolean> {
  return (await statOf(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** Follows links, except one that leads back to a folder above it. */
async function* walk(folder: string, above: string[]): AsyncIterable<StoredObject> {
  const real = await realpath(nativePath(folder), "latin1");
  if (above.includes(real)) return;
  for (const name of (await readdir(nativePath(folder), "buffer")).map(nameFromBytes).sort()) {
    const uri = join(folder, name);
    try {
      const stats = await statOf(uri);
      if (stats.isDirectory()) yield* walk(uri, [...above, real]);
      else if (stats.isFile()) yield { uri, ...stampOf(stats) };
    } catch (error) {
      yield { uri, bytes: 0, revision: "", unreadable: classify(error, "read", uri).message };
    }
  }
}

async function writeTo(path: string, body: () => Parameters<typeof replaceFile>[1]): Promise<void> {
  try {
    await mkdir(nativePath(dirname(path)), { recursive: true });
    await replaceFile(path, body());
  } catch (error) {
    throw classify(error, "write", path);
  }
}

async function* contentOf(path: string): AsyncIterable<Buffer> {
  yield* createReadStream(nativePath(path), { highWaterMark: 2 ** 20 });
}

export const folderStore: Store = {
  async check(folder) {
    await unlessMissing(folder, statOf(folder));
  },

  stat: statFile,

  async read(path, lastBytes) {
    if (lastBytes === undefined) return unlessMissing(path, readFile(nativePath(path)));
    const stamp = await statFile(path);
    const start = Math.max(0, (stamp?.bytes ?? 0) - lastBytes);
    return stamp && unlessMissing(path, buffer(createReadStream(nativePath(path), { start })));
  },

  async localCopy(path) {
    const stamp = await statFile(path);
    return stamp && { ...stamp, path, release: async () => {} };
  },

  write: (path, body) => writeTo(path, () => body),

  upload: (path, file) => writeTo(path, () => contentOf(file)),

  async remove(path) {
    await unlessMissing(path, rm(nativePath(path)));
    // As in a bucket, a folder goes with its last file.
    await rmdir(nativePath(dirname(path))).catch(() => {});
  },

  async *list(folder) {
    if (await unlessMissing(folder, readdir(nativePath(folder)))) yield* walk(folder, []);
  },
};

/** Opens a file on this machine to be read in parts. The caller must close it. */
export function openFile(path: string): OpenBytes {
  try {
    return openBytes(nativePath(path));
  } catch (error) {
    if (MISSING.includes(codeOf(error)))
      throw new SourceFailure("missing", `${path} was removed while it was being read`);
    throw isSourceFault(error) ? error : classify(error, "read", path);
  }
}
