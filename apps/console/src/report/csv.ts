import { printable } from "@galley/formats";
import type { Row, StaleScan } from "@galley/review";
import { stringify } from "csv-stringify/sync";

const ifRead = (value: (row: Row) => unknown): ((row: Row) => unknown) => {
  return (row) => (["ok", "blank", "unread"].includes(row.status) ? value(row) : null);
};

const COLUMNS: Record<string, (row: Row) => unknown> = {
  source: (row) => row.name,
  page: (row) => row.page || null,
  status: (row) => row.status,
  estimated_cer: (row) => (row.status === "ok" || row.status === "unread" ? row.cer : null),
  characters: ifRead((row) => row.characters),
  words: ifRead((row) => row.words),
  doubtful_words: ifRead((row) => row.doubtful),
  lines: ifRead((row) => row.lines),
  corrected_lines: ifRead((row) => row.corrected),
  uncovered: ifRead((row) => row.uncovered),
  language: (row) => row.language,
  milliseconds: ifRead((row) => row.milliseconds),
  error_code: (row) => row.error?.code,
  error: (row) => row.error?.message,
};

/** Where semicolons part the cells, as in much of Europe, a spreadsheet starts a new cell at each one. */
function asText(text: string): string {
  return printable(text).replace(/(^(?= )|;)(?=[\s"]*[-=+@])/g, "$1'");
}

/** The byte-order mark tells Excel that this is UTF-8. */
export function csvHead(names: string[]): string {
  return stringify([names], { record_delimiter: "windows", bom: true });
}

export function csvRows(rows: unknown[][]): string {
  return stringify(rows, {
    escape_formulas: true,
    quoted_string: true,
    record_delimiter: "windows",
    cast: { string: asText },
  });
}

export function* csvChunks(chunks: Iterable<Row[]>, stale: Map<string, StaleScan>): Iterable<string> {
  yield csvHead([...Object.keys(COLUMNS), "scan"]);
  const cellsOf = (row: Row): unknown[] => [...Object.values(COLUMNS).map((cell) => cell(row)), stale.get(row.name)];
  for (const rows of chunks) yield csvRows(rows.map(cellsOf));
}
