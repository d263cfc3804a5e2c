import { pipeline, type Readable } from "node:stream";
import { hasSourceExtension } from "@galley/formats";
import { CsvError, type Info, type Options, parse } from "csv-parse";

export interface ManifestRow {
  line: number;
  key: string;
  bucket?: string;
  /** Set on a row that names no source, such as a title, to say what it was taken for. */
  note?: string;
}

interface Row {
  line: number;
  cells: string[];
  /** As it stands in the file, if the syntax asks for it. */
  raw?: string;
}

/** The first rows, under one guess at the syntax. */
interface Reading {
  syntax: Options;
  sample: Row[];
}

/** Where a manifest keeps its keys. */
interface Layout {
  syntax: Options;
  /** The line of the header, or 0. */
  start: number;
  header?: string[];
  keyColumn: number;
}

/** The names that a column or field of keys goes by, best first. */
const KEY_NAMES =
  "uri s3uri key s3key objectkey path s3path filepath url s3url file filename source object image scan name".split(" ");
const HEAD_ROWS = 50;
const WHOLE_LINES: Options = { delimiter: "\0", quote: false };
/** A comma is part of a key, but quotes around one are a spreadsheet's. */
const ONE_COLUMN: Options = { delimiter: "\0", relax_quotes: true };
const TABLES: Options[] = [",", ";", "\t", "|"].map((delimiter) => ({ delimiter, relax_quotes: true }));

const plain = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");
const looksLikeSource = (cell = ""): boolean => /^s3:\/\//i.test(cell) || hasSourceExtension(cell);
const namesSource = (cells: string[]): boolean => cells.some((cell) => looksLikeSource(cell));

async function* rows(file: Readable, syntax: Options): AsyncIterable<Row> {
  const options = { ...syntax, bom: true, info: true, relax_column_count: true, max_record_size: 2 ** 20 };
  const parser = pipeline(file, parse({ ...options, record_delimiter: ["\r\n", "\n", "\r"] }), () => {});
  for await (const { record, info, raw } of parser as AsyncIterable<{ record: string[]; info: Info; raw?: string }>) {
    const cells = record.map((cell) => cell.trim());
    if (cells.some(Boolean)) yield { line: info.lines, cells, raw };
  }
}

/** A separator that makes the head unparsable is not the file's, so an error only ends the sample. */
async function head(file: Readable, syntax: Options): Promise<Row[]> {
  const sample: Row[] = [];
  try {
    for await (const row of rows(file, syntax)) if (sample.push(row) === HEAD_ROWS) break;
  } catch {}
  return sample;
}

/** Of the names that a column of keys may have, the best that holds the sources, if any cell looks like one. */
function keyIndex(names: string[], samples: string[][]): number | undefined {
  const named = KEY_NAMES.map((name) => names.indexOf(name)).filter((index) => index >= 0);
  if (!samples.some(namesSource)) return named[0];
  return named.find((index) => samples.some((cells) => looksLikeSource(cells[index])));
}

function headed({ syntax, sample }: Reading): Layout | undefined {
  const table = sample.map(({ cells }) => cells);
  const firstSource = table.findIndex(namesSource);
  // The header is the last such row above the data: a title block may hold words such as "Source" too.
  for (let i = (firstSource < 0 ? table.length : firstSource) - 1; i >= 0; i--) {
    const header = table[i].map(plain);
    const keyColumn = keyIndex(header, table.slice(i + 1));
    if (keyColumn !== undefined) return { syntax, start: sample[i].line, header, keyColumn };
  }
  return undefined;
}

/** With no header that we know, a file is a table only if every source has other cells beside it. */
function headless(lines: Reading, { syntax, sample }: Reading): Layout {
  const list = { syntax: lines.syntax, start: 0, keyColumn: 0 };
  const data = sample.map(({ cells }) => cells).filter(namesSource);
  if (!data.length || data.some((cells) => cells.length === 1)) return list;

  const unsure = new Error('cannot tell which column holds the sources: add a header line that calls it "key"');
  const texts = lines.sample.map(({ cells }) => cells[0]).filter((text) => hasSourceExtension(text));
  const hasHeader = !namesSource(sample[0].cells) && sample[0].cells.length === data[0].length;
  if (!hasHeader && texts.length === data.length && !texts.some((text) => /["\t]|.s3:\/\//.test(text))) {
    // Each whole line could be a key. People put a space after a comma in a name, and programs do not between cells.
    if (texts.every((text) => /^s3:|[,;|] /.test(text))) return list;
    throw unsure;
  }
  const columns = new Set(data.flatMap((cells) => cells.flatMap((cell, i) => (looksLikeSource(cell) ? [i] : []))));
  if (columns.size > 1) throw unsure;
  return { syntax, start: 0, keyColumn: [...columns][0] };
}

async function findLayout(open: () => Readable): Promise<Layout> {
  const [column, ...tables] = await Promise.all(
    [ONE_COLUMN, ...TABLES].map(async (syntax) => ({ syntax, sample: await head(open(), syntax) })),
  );
  // The true separator splits the most rows.
  const splits = ({ sample }: Reading): number => sample.filter(({ cells }) => cells.length > 1).length;
  tables.sort((a, b) => splits(b) - splits(a));
  const wide = tables.map(headed).find((layout) => layout?.header && layout.header.length > 1);
  return wide ?? headed(column) ?? headless(column, tables[0]);
}

function jsonRow({ line, cells: [text] }: Row): ManifestRow {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new Error(`line ${line} is not valid JSON; JSON Lines has one whole value on each line`);
  }
  if (typeof value === "string") return { line, key: value };
  const fields = Object.entries(value ?? {}).filter((field): field is [string, string] => typeof field[1] === "string");
  const [names, values] = [fields.map(([name]) => plain(name)), fields.map(([, text]) => text)];
  const key = values[keyIndex(names, [values]) ?? keyIndex(names, []) ?? -1];
  if (!key) throw new Error(`line ${line} has no "key" or "uri"`);
  return { line, key, bucket: values[names.indexOf("bucket")] };
}

/**
 * Whether quotation marks enclose cells, as in CSV, and are not ditto or inch marks. One of those would open a cell
 * that swallows every row up to the next.
 */
async function quotesEnclose(file: Readable, { syntax, header, keyColumn }: Layout): Promise<boolean> {
  try {
    for await (const { cells, raw = "" } of rows(file, { ...syntax, raw: true })) {
      if (!raw.includes('"')) continue;
      const lines = raw.match(/[^\r\n]+/g)?.map((line) => line.split(syntax.delimiter as string)) ?? [];
      const isRow = (line: string[]): boolean =>
        namesSource(lines.flat()) ? looksLikeSource(line[keyColumn]?.trim()) : line.length === (header ?? cells).length;
      if (!cells[keyColumn] && cells.length < lines[0].length && lines[0].length === header?.length) return false;
      if (lines.flat().filter((cell) => cell.trim() === '"').length > 1 || lines.filter(isRow).length > 1) return false;
    }
    return true;
  } catch (error) {
    if (error instanceof CsvError) return false;
    throw error;
  }
}

/** The rows of a table in which a quotation mark is a character like any other. */
async function* literalRows(file: Readable, { syntax, header, start, keyColumn }: Layout): AsyncIterable<Row> {
  for await (const { line, cells } of rows(file, { ...syntax, quote: false })) {
    if (line > start && cells.length > (header ?? cells).length && cells.some((cell) => /^"./.test(cell))) {
      throw new Error(`line ${line} has a quoted cell, but elsewhere a " stands alone: write that one as """"`);
    }
    if (/^"[^"]+$/.test(cells[keyColumn] ?? ""))
      throw new Error(`line ${line} opens a quotation that it does not close`);
    yield { line, cells: cells.map((cell) => /^"(.+)"$/.exec(cell)?.[1].replaceAll('""', '"') ?? cell) };
  }
}

async function* tableRows(open: () => Readable): AsyncIterable<ManifestRow> {
  const layout = await findLayout(open);
  const { syntax, start, header, keyColumn } = layout;
  const table = (await quotesEnclose(open(), layout)) ? rows(open(), syntax) : literalRows(open(), layout);
  const bucketColumn = header?.indexOf("bucket") ?? -1;
  let begun = Boolean(header);
  for await (const { line, cells } of table) {
    const key = cells[keyColumn] ?? "";
    if (line <= start || (header && plain(key) === header[keyColumn])) continue;
    // Without a header nothing marks where a title ends, so what is passed over goes on the record.
    begun ||= looksLikeSource(key) || /^\S*[\d/]\S*$/.test(key);
    if (!key) yield { line, key: cells.join(" ").trim(), note: "a row with no key" };
    else if (!begun) yield { line, key, note: "a title" };
    else if (key.startsWith("# ") && !looksLikeSource(key)) yield { line, key, note: "a comment" };
    else yield { line, key, bucket: cells[bucketColumn] };
  }
}

async function* jsonRows(open: () => Readable): AsyncIterable<ManifestRow> {
  for await (const row of rows(open(), WHOLE_LINES)) yield jsonRow(row);
}

/** Reads a list, a table or JSON Lines, telling which from the first rows. */
export async function* manifestRows(open: () => Readable): AsyncIterable<ManifestRow> {
  const lines = (await head(open(), WHOLE_LINES)).map(({ cells }) => cells[0]);
  if (lines[0]?.startsWith("PK\x03\x04")) throw new Error("this is a workbook: save it as CSV UTF-8");
  const isJson = lines.some((line) => /^(\{\s*("|$)|\[\s*([{"]|$))/.test(line));
  for await (const row of isJson ? jsonRows(open) : tableRows(open)) {
    // Old code pages cannot be told apart, and a wrong guess would name another object.
    if (row.key.includes("\ufffd") && !row.note)
      throw new Error(`line ${row.line} is not UTF-8: save the file as UTF-8`);
    yield row;
  }
}
