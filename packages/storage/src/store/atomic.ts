import { randomBytes } from "node:crypto";
import { open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { nameFromBytes, nativePath } from "./file-names.ts";

/**
 * Writes beside the file and renames, so that any failure leaves the old file whole. write-file-atomic will not do:
 * it ignores a short write, which is how a full disk first shows itself.
 */
export async function replaceFile(path: string, body: Uint8Array | string | AsyncIterable<Uint8Array>): Promise<void> {
  const old = await stat(nativePath(path)).catch(() => undefined);
  const target = old ? nameFromBytes(await realpath(nativePath(path), "buffer")) : path;
  const temporary = nativePath(join(dirname(target), `.galley-${randomBytes(8).toString("hex")}.tmp`));
  const file = await open(temporary, "wx");
  try {
    try {
      await writeFile(file, body);
      // Not every user or file system can keep the owner and the mode.
      if (old) await Promise.allSettled([file.chmod(old.mode), file.chown(old.uid, old.gid)]);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(temporary, nativePath(target));
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}
