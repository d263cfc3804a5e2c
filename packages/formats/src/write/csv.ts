import type { Cell } from "@galley/core/result";
import { stringify } from "csv-stringify/sync";
import type { Page } from "../result.ts";
import { gridOf } from "./blocks.ts";
import { printable } from "./writer.ts";

/** A sign and a figure, with nothing in it that a spreadsheet could calculate or call. */
const SIGNED_FIGURE = /^[-+−–] ?(?=[£$€]?[.,·]?\d[\d.,· ]*%?$)/;

/**
 * A cell as a spreadsheet must get it: a number with the minus that it knows, and whatever else begins like a formula
 * behind an apostrophe. Where semicolons part the cells, as in much of Europe, each one begins a cell too.
 */
function field(text: string): string {
  const shown = printable(text);
  if (SIGNED_FIGURE.test(shown)) return shown.replace(SIGNED_FIGURE, (sign) => (sign[0] === "+" ? "+" : "-"));
  return /^(-+|\+)$/.test(shown) ? shown : shown.replace(/(^|;)(?=[\s"]*[-=+@＝＋－＠])/g, "$1'");
}

/** The cells of each table on a page. */
export function tablesOf(page: Page): Cell[][] {
  return page.status === "failed" ? [] : page.blocks.flatMap(({ cells }) => (cells?.length ? [cells] : []));
}

export function writeTable(cells: Cell[]): string {
  const rows = gridOf(cells).map((row) => row.map(field));
  // The byte-order mark tells Excel that this is UTF-8.
  return stringify(rows, { record_delimiter: "windows", bom: true, quoted_match: /;/ });
}
