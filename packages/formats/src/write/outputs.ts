import type { Result } from "../result.ts";
import { isPerPage, outputNames, tableName } from "./names.ts";
import { CONTENT_TYPES, type OutputOptions, type StoredFormat } from "./options.ts";
import { writeText } from "./text.ts";
import type { Writer } from "./writer.ts";

export interface Output {
  name: string;
  body: string | Uint8Array;
  contentType: string;
}

const WRITERS: Record<Exclude<StoredFormat, "csv">, () => Promise<Writer>> = {
  json:
    async () =>
    ({ result }) =>
      `${JSON.stringify(result)}\n`,
  txt: async () => writeText,
  md: async () => (await import("./markdown.ts")).writeMarkdown,
  alto: async () => (await import("./alto.ts")).writeAlto,
  page: async () => (await import("./page-xml.ts")).writePageXml,
  hocr: async () => (await import("./hocr.ts")).writeHocr,
  iiif: async () => (await import("./iiif.ts")).writeIiif,
  pdf: async () => (await import("./pdf/searchable.ts")).writePdf,
};

async function* writeTables(name: string, { pages }: Result): AsyncGenerator<Output> {
  const { tablesOf, writeTable } = await import("./csv.ts");
  for (const [i, pageName] of outputNames(name, "csv", {}, pages.length).entries()) {
    for (const [t, cells] of tablesOf(pages[i]).entries())
      yield { name: tableName(pageName, t + 1), body: writeTable(cells), contentType: CONTENT_TYPES.csv };
  }
}

/**
 * Writes a result in one format, a file at a time. A failed page gets no file of its own.
 * @param name As for `outputNames`.
 * @param source The source's bytes, which only `pdf` needs.
 * @throws SourceError when the format cannot be made from this source.
 */
export async function* writeOutputs(
  name: string,
  format: StoredFormat,
  result: Result,
  options: OutputOptions = {},
  source?: Uint8Array,
): AsyncGenerator<Output> {
  if (format === "csv") return yield* writeTables(name, result);
  const write = await WRITERS[format]();
  const perPage = isPerPage(format, options);
  for (const [i, outputName] of outputNames(name, format, options, result.pages.length).entries()) {
    const pages = perPage ? [result.pages[i]] : result.pages;
    if (perPage && pages[0].status === "failed") continue;
    const body = await write({ name, outputName, result, pages, options, source });
    yield { name: outputName, body, contentType: CONTENT_TYPES[format] };
  }
}
