import type { PagedResult } from "../paged.ts";

export const PAGES_OPEN = '"pages":[\n';
export const PAGES_CLOSE = "]}\n";

/** Each page is a line of its own, so that a reader can find one without parsing the others. */
export function* writeJson({ pages, ...head }: PagedResult): Iterable<string> {
  yield `${JSON.stringify(head).slice(0, -1)},${PAGES_OPEN}`;
  let left = pages.length;
  for (const page of pages) yield `${JSON.stringify(page)}${--left ? "," : ""}\n`;
  yield PAGES_CLOSE;
}
