import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { checkPageBytes } from "./decode/limits.ts";
import { cut } from "./errors.ts";

/** A file's content, read a part at a time. A Buffer is one too. */
export interface Bytes {
  readonly length: number;
  subarray(start: number, end: number): Buffer;
}

export interface OpenBytes extends Bytes {
  close(): void;
}

/** Bytes. A smaller file is read at once, which costs less than reading its parts. */
const SMALL_FILE = 4 * 2 ** 20;
const BLOCK = 2 ** 20;

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function asBytes(source: Uint8Array | Bytes): Bytes {
  return source instanceof Uint8Array ? asBuffer(source) : source;
}

/** @throws SourceError when it is too large to hold. */
export function allOf(bytes: Bytes): Buffer {
  checkPageBytes(bytes.length);
  return bytes.subarray(0, bytes.length);
}

export function* blocksOfBytes(bytes: Bytes, start = 0, end = bytes.length): Iterable<Buffer> {
  for (let at = start; at < end; at += BLOCK) yield bytes.subarray(at, Math.min(end, at + BLOCK));
}

export function sha256Of(bytes: Bytes): string {
  const hash = createHash("sha256");
  for (const block of blocksOfBytes(bytes)) hash.update(block);
  return hash.digest("hex");
}

/** Takes over an open file. */
export function bytesOfDescriptor(descriptor: number): OpenBytes {
  const { size: length } = fstatSync(descriptor);
  const subarray = (start: number, end: number): Buffer => {
    const part = Buffer.allocUnsafeSlow(Math.max(0, Math.min(end, length) - start));
    for (let filled = 0; filled < part.length; ) {
      const count = readSync(descriptor, part, filled, Math.min(part.length - filled, 2 ** 30), start + filled);
      if (count === 0) throw cut("it shrank while it was being read");
      filled += count;
    }
    return part;
  };
  if (length > SMALL_FILE) return { length, subarray, close: () => closeSync(descriptor) };
  try {
    const whole = subarray(0, length);
    return { length, subarray: (start, end) => whole.subarray(start, end), close() {} };
  } finally {
    closeSync(descriptor);
  }
}

export function openBytes(path: string | Buffer): OpenBytes {
  return bytesOfDescriptor(openSync(path, "r"));
}
