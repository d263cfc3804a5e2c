export const SOURCE_ERROR_CODES = ["empty", "unsupported", "damaged", "encrypted", "too-large", "no-dpi"] as const;
export type SourceErrorCode = (typeof SOURCE_ERROR_CODES)[number];

/** A fault in a source itself, which no retry will cure. The message gives the cause; the caller adds the name. */
export class SourceError extends Error {
  override readonly name = "SourceError";

  constructor(
    readonly code: SourceErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** Stored JSON that is not a result this version can use. */
export class ResultError extends Error {
  override readonly name = "ResultError";

  constructor(
    readonly code: "not-a-result" | "newer-version",
    message: string,
  ) {
    super(message);
  }
}

export function cut(detail: string): SourceError {
  return new SourceError("damaged", `the file is cut short: ${detail}`);
}

export function damaged(detail: string): SourceError {
  return new SourceError("damaged", `the file is damaged: ${detail}`);
}

/** Runs a decoder, and blames the source for whatever it throws. */
export async function blamingSource<T>(decode: () => T | Promise<T>): Promise<T> {
  try {
    return await decode();
  } catch (error) {
    if (error instanceof SourceError) throw error;
    const lines = (error instanceof Error ? error.message : String(error)).trim().split("\n");
    const detail = lines.find((line) => !line.startsWith("Warning treated as error")) ?? "the decoder gave a warning";
    // Running out of memory says nothing about the file, so it stays an ordinary error that may be retried.
    if (/out of memory|allocation failed|cannot allocate/i.test(detail)) throw error;
    if (/premature end|end of stream|truncated|outside (the|buffer) bounds/i.test(detail)) throw cut(detail);
    if (/not (supported|configured|implemented)|unsupported (?!marker)|whole number of bytes/i.test(detail)) {
      throw new SourceError("unsupported", `its encoding is not supported: ${detail}`);
    }
    throw damaged(detail);
  }
}
