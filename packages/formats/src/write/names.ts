import { conventions, type Format, type OutputOptions } from "./options.ts";

const ENDINGS: Record<Format, string> = {
  json: ".json",
  txt: ".txt",
  md: ".md",
  csv: ".csv",
  alto: ".alto.xml",
  page: ".page.xml",
  hocr: ".hocr",
  pdf: ".pdf",
  iiif: ".iiif.json",
  overlay: ".overlay.png",
  mets: ".mets.xml",
};
const SHORT_ENDINGS: Partial<Record<Format, string>> = { alto: ".xml", pdf: ".pdf" };

export function withoutExtension(name: string): string {
  return name.replace(/(?<=[^/])\.[^./]*$/, "");
}

export function isPerPage(format: Format, options: OutputOptions): boolean {
  if (format === "pdf") return Boolean(conventions(options).pdfPerPage);
  return format === "alto" ? conventions(options).altoPerPage : ["csv", "page", "iiif", "overlay"].includes(format);
}

/**
 * The name of a source's file in one format.
 * @param name The source's path below the folder or prefix given, with `/` between its parts.
 * @param number The page that the file holds, which counts only where each page of several has a file.
 */
export function outputName(
  name: string,
  format: Format,
  options: OutputOptions = {},
  pageCount = 1,
  number = 1,
): string {
  const short = conventions(options).shortNames ? SHORT_ENDINGS[format] : undefined;
  const ending = short ?? ENDINGS[format];
  if (pageCount === 1 || !isPerPage(format, options)) return (short ? withoutExtension(name) : name) + ending;
  return `${name}.p${String(number).padStart(4, "0")}${ending}`;
}

/** All of them: one name, or one for each page in order. Leave out `pageCount` for a source not yet opened. */
export function outputNames(name: string, format: Format, options: OutputOptions = {}, pageCount = 1): string[] {
  const length = isPerPage(format, options) ? pageCount : 1;
  return Array.from({ length }, (_, i) => outputName(name, format, options, pageCount, i + 1));
}

/** The name of a page's table, counted from 1, given that page's name in the `csv` format. */
export function tableName(pageName: string, table: number): string {
  return `${pageName.slice(0, -ENDINGS.csv.length)}.t${String(table).padStart(2, "0")}${ENDINGS.csv}`;
}

/** The name of the source whose stored JSON this may be. */
export function sourceName(outputName: string): string | undefined {
  const isResult = outputName.endsWith(ENDINGS.json) && !outputName.endsWith(ENDINGS.iiif);
  return isResult ? outputName.slice(0, -ENDINGS.json.length) : undefined;
}
