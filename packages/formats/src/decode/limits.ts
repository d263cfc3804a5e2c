import { SourceError } from "../errors.ts";

/** An A0 sheet at 600 dpi has 558 million. */
export const MAX_PIXELS = 800_000_000;
export const MAX_PAGES = 20_000;
/** Of a file, and of what is held in memory at once: the most that Node reads into one buffer. */
const [MAX_FILE_BYTES, MAX_HELD_BYTES] = [2 ** 36, 2 ** 31 - 1];
/** PDFium's offsets have 32 bits in WebAssembly. */
export const MAX_PDF_BYTES = 2 ** 32 - 1;

function refuseOver(limit: number, found: number, what: () => string): void {
  // The first number to be formatted costs 10 ms, so the message is made only when needed.
  if (found > limit) throw new SourceError("too-large", `${what()}, over the limit of ${limit.toLocaleString("en")}`);
}

/** Call it with the size from a listing, so that a file over the limit is never fetched. */
export function checkBytes(bytes: number, limit = MAX_FILE_BYTES): void {
  refuseOver(limit, bytes, () => `the file has ${bytes.toLocaleString("en")} bytes`);
}

export function checkPageBytes(bytes: number): void {
  refuseOver(MAX_HELD_BYTES, bytes, () => `the page has ${bytes.toLocaleString("en")} bytes`);
}

export function checkPages(pages: number): void {
  refuseOver(MAX_PAGES, pages, () => "the file has too many pages");
}

export function checkPixels(width: number, height: number): void {
  refuseOver(MAX_PIXELS, width * height, () => `the page has ${width} x ${height} pixels`);
}
