/** Writes a PDF an object at a time (ISO 32000-1, 7.5), and holds on to nothing but their offsets. */
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { PDF_MARK } from "../options.ts";
import { printable } from "../writer.ts";

/** A cross-reference table has ten digits for an offset. */
const MOST_TABLE_OFFSET = 9_999_999_999;

export const ref = (number: number): string => `${number} 0 R`;
export const numbers = (values: number[]): string => values.map((value) => Number(value.toFixed(6))).join(" ");
export const textString = (text: string): string =>
  `<feff${Buffer.from(printable(text), "utf16le").swap16().toString("hex")}>`;
/** The second line tells programs that the file is not text. */
export const fileHeader = (version: string): string => `%PDF-${version}\n%\xe2\xe3\xcf\xd3\n`;
export const tableRow = (offset: number): string => `${String(offset).padStart(10, "0")} 00000 n \n`;
export const FREE_ROW = "0000000000 65535 f \n";

/** PDF's syntax is bytes, which these strings hold as Latin-1. */
export function objectParts(number: number, body: string, data?: Uint8Array): Uint8Array[] {
  if (!data) return [Buffer.from(`${number} 0 obj\n${body}\nendobj\n`, "latin1")];
  const head = `${number} 0 obj\n<<${body}/Length ${data.length}>>\nstream\n`;
  return [Buffer.from(head, "latin1"), data, Buffer.from("\nendstream\nendobj\n")];
}

export class PdfWriter {
  private readonly offsets: number[] = [0];
  private readonly digest = createHash("md5");
  private waiting: Uint8Array[] = [];
  private length = 0;

  constructor(version = "1.7") {
    this.push([Buffer.from(fileHeader(version), "latin1")]);
  }

  /** A number for an object that will be written later. */
  reserve(): number {
    return this.offsets.push(0) - 1;
  }

  object(body: string, number = this.reserve()): number {
    return this.write(number, body);
  }

  /** @param entries Its dictionary, without the brackets and the length. */
  stream(entries: string, data: Uint8Array, number = this.reserve()): number {
    return this.write(number, entries, data);
  }

  compressed(entries: string, data: string | Uint8Array, number = this.reserve()): number {
    const bytes = typeof data === "string" ? Buffer.from(data, "latin1") : data;
    return this.write(number, `${entries}/Filter/FlateDecode`, deflateSync(bytes, { level: 3 }));
  }

  /** What has been written since the last call. */
  take(): Uint8Array[] {
    const taken = this.waiting;
    this.waiting = [];
    return taken;
  }

  /** @param entries Of the trailer, without its size. An identifier comes from the content, unless they have one. */
  finish(entries: string): Uint8Array[] {
    const id = `<${this.digest.copy().digest("hex")}>`;
    const trailer = entries.includes("/ID") ? entries : `${entries}/ID[${id}${id}]`;
    const { offsets, length: start } = this;
    if (start <= MOST_TABLE_OFFSET) {
      const rows = offsets.map((offset) => (offset ? tableRow(offset) : FREE_ROW)).join("");
      this.push([
        Buffer.from(`xref\n0 ${offsets.length}\n${rows}trailer\n<</Size ${offsets.length}${trailer}>>\n`, "latin1"),
      ]);
    } else {
      const number = offsets.push(start) - 1;
      const rows = Buffer.alloc(7 * offsets.length);
      for (const [i, offset] of offsets.entries())
        if (offset) rows.fill(1, 7 * i, 7 * i + 1).writeUIntBE(offset, 7 * i + 1, 6);
      this.stream(`/Type/XRef/W[1 6 0]/Size ${offsets.length}${trailer}`, rows, number);
    }
    this.push([Buffer.from(`${PDF_MARK}startxref\n${start}\n%%EOF\n`)]);
    return this.take();
  }

  private write(number: number, body: string, data?: Uint8Array): number {
    this.offsets[number] = this.length;
    this.digest.update(`${body} ${data?.length}`);
    this.push(objectParts(number, body, data));
    return number;
  }

  private push(parts: Uint8Array[]): void {
    for (const part of parts) this.length += part.length;
    this.waiting.push(...parts);
  }
}
