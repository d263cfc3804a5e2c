/** What `prepare.ts` writes, and the other steps read. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";

export const PREPARED = ".cache/training";

export function writeText(name: string, text: string): void {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_LGWIN]: 24 };
  writeFileSync(join(PREPARED, `${name}.br`), brotliCompressSync(text, { params }));
}

export function readText(name: string): string {
  return brotliDecompressSync(readFileSync(join(PREPARED, `${name}.br`))).toString();
}
