import type { Page } from "../result.ts";
import { blocksOf } from "./blocks.ts";
import { type Order, type PlacedPage, printable } from "./writer.ts";

/** One printed line per line, and an empty line between blocks. */
export function pageText(page: Page): string {
  return blocksOf(page)
    .filter(({ lines }) => lines.length > 0)
    .map(({ lines }) => lines.map((line) => `${printable(line.text)}\n`).join(""))
    .join("\n");
}

/** In a volume, an empty page would pass for a blank one. */
function absence(page: PlacedPage): string {
  return page.status === "failed" && page.inVolume ? `[Page ${page.inVolume.position} was not read]\n` : "";
}

export function* writeText({ pages }: Order): Iterable<string> {
  let count = 0;
  for (const page of pages) yield (count++ ? "\f" : "") + (pageText(page) || absence(page));
}
