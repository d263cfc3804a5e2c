import type { Page } from "../result.ts";
import { blocksOf } from "./blocks.ts";
import { type Order, printable } from "./writer.ts";

/** One printed line per line, and an empty line between blocks. */
export function pageText(page: Page): string {
  return blocksOf(page)
    .filter(({ lines }) => lines.length > 0)
    .map(({ lines }) => lines.map((line) => `${printable(line.text)}\n`).join(""))
    .join("\n");
}

export function* writeText({ pages }: Order): Iterable<string> {
  let count = 0;
  for (const page of pages) yield (count++ ? "\f" : "") + pageText(page);
}
