import { SourceError } from "../errors.ts";

/** A text file that a user wrote. @throws SourceError */
export function decodeText(bytes: Uint8Array): string {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text;
  } catch {}
  throw new SourceError("unsupported", "it is not UTF-8 text: save it as UTF-8");
}
