import type { ResultHead } from "../paged.ts";
import type { Page } from "../result.ts";

export const PAGES_OPEN = '"pages":[\n';
export const PAGES_CLOSE = "]}\n";

/** Each page is a line of its own, so that a reader can find one without parsing the others. */
export async function* writeJson(head: ResultHead, pages: Iterable<Page> | AsyncIterable<Page>): AsyncIterable<string> {
  yield `${JSON.stringify(head).slice(0, -1)},${PAGES_OPEN}`;
  let separator = "";
  for await (const page of pages) {
    yield separator + JSON.stringify(page);
    separator = ",\n";
  }
  yield `\n${PAGES_CLOSE}`;
}
