import { open } from "node:fs/promises";
import { SourceFailure } from "../errors.ts";
import { nativePath } from "../store/file-names.ts";
import type { LocalCopy } from "../store/store.ts";
import type { Ranges } from "./archive.ts";

export function cutShort(): SourceFailure {
  return new SourceFailure("damaged", "the package is cut short, or changed while it was being read");
}

export function fileRanges({ path, bytes, revision }: LocalCopy): Ranges {
  return {
    bytes,
    revision,
    async read(start, length) {
      const file = await open(nativePath(path));
      const piece = await file.read(Buffer.allocUnsafe(length), 0, length, start).finally(() => file.close());
      if (piece.bytesRead < length) throw cutShort();
      return piece.buffer;
    },
  };
}
