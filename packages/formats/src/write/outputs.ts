import { constants } from "node:buffer";
import { type PagedResult, type Pages, pageCountOf } from "../paged.ts";
import { writeJson } from "./json.ts";
import { isPerPage, outputName, tableName } from "./names.ts";
import { CONTENT_TYPES, type OutputOptions, type StoredFormat } from "./options.ts";
import { writeText } from "./text.ts";
import type { Chunks, Order, PlacedPage, Writer } from "./writer.ts";

export interface Output {
  name: string;
  body: string | Uint8Array;
  contentType: string;
}

export interface StreamedOutput extends Omit<Output, "body"> {
  /** Read it to its end before asking for the next file. */
  chunks: Chunks;
}

const WRITERS: Record<Exclude<StoredFormat, "csv">, () => Promise<Writer>> = {
  json:
    async () =>
    ({ result: { pages, ...head } }) =>
      writeJson(head, pages),
  txt: async () => writeText,
  md: async () => (await import("./markdown.ts")).writeMarkdown,
  alto: async () => (await import("./alto.ts")).writeAlto,
  page: async () => (await import("./page-xml.ts")).writePageXml,
  hocr: async () => (await import("./hocr.ts")).writeHocr,
  iiif: async () => (await import("./iiif.ts")).writeIiif,
  pdf: async () => (await import("./pdf/searchable.ts")).writePdf,
};

async function* writeTables(name: string, result: PagedResult): AsyncGenerator<StreamedOutput> {
  const { tablesOf, writeTable } = await import("./csv.ts");
  for (const page of result.pages) {
    const pageName = outputName(name, "csv", {}, pageCountOf(result), page.number);
    for (const [t, cells] of tablesOf(page).entries())
      yield { name: tableName(pageName, t + 1), chunks: [writeTable(cells)], contentType: CONTENT_TYPES.csv };
  }
}

/**
 * Writes a result in one format, a file at a time and each file in pieces. A failed page gets no file of its own.
 * @param name As for `outputName`.
 * @param source The scan, which only `pdf` needs.
 * @throws SourceError when the format cannot be made from this source.
 */
export async function* streamOutputs(
  name: string,
  format: StoredFormat,
  result: PagedResult<PlacedPage>,
  options: OutputOptions = {},
  source?: Order["source"],
): AsyncGenerator<StreamedOutput> {
  if (format === "csv") return yield* writeTables(name, result);
  const write = await WRITERS[format]();
  const fileOf = (pages: Pages<PlacedPage>, number?: number): StreamedOutput => {
    const named = outputName(name, format, options, pageCountOf(result), number);
    const body = write({ name, outputName: named, result, pages, options, source });
    return { name: named, contentType: CONTENT_TYPES[format], chunks: typeof body === "string" ? [body] : body };
  };
  if (!isPerPage(format, options)) return yield fileOf(result.pages);
  for (const page of result.pages) if (page.status !== "failed") yield fileOf([page], page.number);
}

/** The same, with each file whole in memory. Text that is too long for a string comes as bytes. */
export async function* writeOutputs(...order: Parameters<typeof streamOutputs>): AsyncGenerator<Output> {
  for await (const { chunks, ...file } of streamOutputs(...order)) {
    const all: (string | Uint8Array)[] = [];
    for await (const chunk of chunks) all.push(chunk);
    const length = all.reduce((sum, chunk) => sum + chunk.length, 0);
    const isText = length <= constants.MAX_STRING_LENGTH && all.every((chunk) => typeof chunk === "string");
    yield { ...file, body: isText ? all.join("") : Buffer.concat(all.map((chunk) => Buffer.from(chunk))) };
  }
}
