/** Reads a stored result a page at a time. */
import { constants } from "node:buffer";
import { allOf, type Bytes, blocksOfBytes } from "./bytes.ts";
import { ResultError } from "./errors.ts";
import { lazyPages, type PagedResult } from "./paged.ts";
import { PAGES_CLOSE, PAGES_OPEN } from "./write/json.ts";

const NEWLINE = 10;
/** Bytes. A smaller result is parsed whole, once. */
const SMALL_RESULT = 2 ** 20;

function lineEnds(bytes: Bytes): number[] {
  const ends: number[] = [];
  let offset = 0;
  for (const block of blocksOfBytes(bytes)) {
    for (let at = block.indexOf(NEWLINE); at >= 0; at = block.indexOf(NEWLINE, at + 1)) ends.push(offset + at + 1);
    offset += block.length;
  }
  return ends;
}

/**
 * The pages of a long result are parsed when asked for, so `bytes` must stay open, and any of them may throw.
 * JSON in another layout than Galley's, with a page on each line, is parsed whole.
 * @throws ResultError
 */
export async function pagedResult(bytes: Bytes): Promise<PagedResult> {
  // The schema library takes longer to load than a small page takes to read, and a first run never needs it.
  const { parseResult } = await import("./result.ts");
  const start = bytes.length > SMALL_RESULT ? bytes.subarray(0, 2 ** 16).toString() : "";
  const head = start.slice(0, start.indexOf("\n") + 1);
  if (!head.endsWith(PAGES_OPEN)) {
    if (bytes.length > constants.MAX_STRING_LENGTH) throw new ResultError("not-a-result", "not a Galley result");
    return parseResult(allOf(bytes).toString());
  }
  const ends = lineEnds(bytes);
  const line = (index: number): string => bytes.subarray(ends[index - 1], ends[index]).toString();
  if (ends.at(-1) !== bytes.length || line(ends.length - 1) !== PAGES_CLOSE) {
    throw new ResultError("not-a-result", "not valid JSON: it is cut short");
  }
  const withPages = (json: string): ReturnType<typeof parseResult> => parseResult(head + json + PAGES_CLOSE);
  const pages = lazyPages(ends.length - 2, (index) => withPages(line(index + 1).replace(/,?\n$/, "")).pages[0]);
  return { ...withPages(""), pages };
}
