/**
 * A Unix file name is bytes, and old ones are often Latin-1. As in Python (PEP 383), each byte that is not UTF-8
 * stands in a string as a lone surrogate, U+DC80 to U+DCFF, so that the name can be given back unchanged.
 */
import { isUtf8 } from "node:buffer";

const OFFSET = 0xdc00;
export const STRAY_BYTE = /([\udc80-\udcff])/gu;

export function nameFromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  let name = "";
  for (let at = 0; at < bytes.length; ) {
    const length = [1, 2, 3, 4].find((count) => isUtf8(bytes.subarray(at, at + count)));
    name += length ? bytes.toString("utf8", at, at + length) : String.fromCharCode(OFFSET + bytes[at]);
    at += length ?? 1;
  }
  return name;
}

/** What to hand to the file system. */
export function nativePath(path: string): string | Buffer {
  const parts = path.split(STRAY_BYTE);
  if (parts.length === 1) return path;
  return Buffer.concat(parts.map((part, i) => (i % 2 ? Buffer.of(part.charCodeAt(0) - OFFSET) : Buffer.from(part))));
}
