import { printable } from "@galley/formats";
import type { Row } from "@galley/review";
import { stringify } from "csv-stringify/sync";

const CHUNK_ROWS = 10_000;

const ifRead = (value: (row: Row) => unknown): ((row: Row) => unknown) => {
  return (row) => (row.status === "ok" || row.status === "blank" ? value(row) : null);
};

const COLUMNS: Record<string, (row: Row) => unknown> = {
  source: (row) => row.name,
  page: (row) => row.page || null,
  status: (row) => row.status,
  estimated_cer: (row) => (row.status === "ok" ? row.cer : null),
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

export function writeCsv(rows: Row[]): Buffer {
  const options = {
    escape_formulas: true,
    quoted_string: true,
    record_delimiter: "windows",
    cast: { string: asText },
  } as const;
  // The byte-order mark tells Excel that this is UTF-8.
  const chunks = [stringify([Object.keys(COLUMNS)], { record_delimiter: "windows", bom: true })];
  const cells = Object.values(COLUMNS);
  for (let start = 0; start < rows.length; start += CHUNK_ROWS) {
    chunks.push(
      stringify(
        rows.slice(start, start + CHUNK_ROWS).map((row) => cells.map((cell) => cell(row))),
        options,
      ),
    );
  }
  return Buffer.concat(chunks.map((chunk) => Buffer.from(chunk)));
}
