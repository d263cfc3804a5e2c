/** The text that another engine left, in ALTO, PAGE, hOCR or plain text. */
import { Parser } from "htmlparser2";
import { SourceError } from "../errors.ts";
import { parseLayout } from "./layout.ts";

const HOCR_LINE = /\bocrx?_(line|header|footer|caption|textfloat)\b/;

/** Old engines wrote their platform's code page, and no user can be asked to convert a whole collection. */
function decode(bytes: Buffer): string {
  const marked = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  const declared = /^\s*<[\s\S]{0,1000}?(?:encoding|charset)=["']?(?!utf-)([\w-]+)/i.exec(
    bytes.toString("latin1", 0, 1100),
  )?.[1];
  try {
    return new TextDecoder(marked ?? declared ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** hOCR is HTML, which need not be well-formed XML. */
function hocrPages(html: string): string[][] {
  const pages: string[] = [];
  const add = (text: string): void => {
    if (pages.length) pages[pages.length - 1] += text;
  };
  const parser = new Parser(
    {
      onopentag(name, { class: classes = "" }) {
        if (/\bocr_page\b/.test(classes)) pages.push("");
        else if (HOCR_LINE.test(classes) || name === "br" || name === "p") add("\n");
        else if (/\bocrx?_word\b/.test(classes)) add(" ");
      },
      ontext: (text) => add(text.replace(/\s+/g, " ")),
    },
    { recognizeSelfClosing: true },
  );
  parser.end(html);
  return pages.map((page) => page.split("\n"));
}

/** The lines of each page. @throws SourceError */
export function parseEarlierOcr(bytes: Buffer, isMarkup: boolean): string[][] {
  const text = decode(bytes);
  if (/^\s*<[\s\S]*?class=["']?[^>]*\bocr_page\b/.test(text)) return hocrPages(text);
  if (isMarkup || text.trimStart().startsWith("<?xml"))
    return parseLayout(text).map(({ lines }) => lines.flatMap((line) => line.text.split("\n")));
  if (text.includes("\0")) throw new SourceError("unsupported", "it is not text");
  // Some engines end each page with a form feed, and others put one between pages.
  return text
    .replace(/\f\s*$/, "")
    .split("\f")
    .map((page) => page.split(/\r\n?|\n/));
}
