/** Where a PDF's objects lie (ISO 32000-1, 7.5). pdf-lib finds out only by parsing the whole file in memory. */
import { type PDFContext, type PDFDict, type PDFObject, PDFObjectParser, PDFRawStream } from "@cantoo/pdf-lib";
import type { Bytes } from "../../bytes.ts";
import { damaged } from "../../errors.ts";
import { decoded, entry, listed, numberOf } from "./values.ts";

/** An offset in the file, or the number of the object stream that holds the object, negated. 0 for a free object. */
export type Places = Map<number, number>;

/** The text from an offset up to and including a keyword. */
function through(bytes: Bytes, start: number, keyword: string): Buffer {
  for (let size = 2 ** 14; ; size *= 8) {
    const part = bytes.subarray(start, start + size);
    const at = part.indexOf(keyword);
    if (at >= 0) return part.subarray(0, at + keyword.length);
    if (start + size >= bytes.length) return part;
  }
}

/** Parses `N G obj ...`, where `bytes` may run on past its end. Gives nothing when another object stands there. */
export function parseIndirect(bytes: Buffer, context: PDFContext, number?: number): PDFObject | undefined {
  const header = /^[\s\0]*(\d+)\s+\d+\s*obj/.exec(bytes.toString("latin1", 0, 64));
  if (!header || (number !== undefined && Number(header[1]) !== number)) return undefined;
  const body = bytes.subarray(header[0].length);
  const parse = (end: number): PDFObject => PDFObjectParser.forBytes(body.subarray(0, end), context).parseObject();
  let keyword = body.indexOf("stream");
  while (keyword >= 0 && !/>>\s*stream[ \r\n]$/.test(body.toString("latin1", Math.max(0, keyword - 40), keyword + 7))) {
    keyword = body.indexOf("stream", keyword + 1);
  }
  if (keyword < 0 || body.subarray(0, keyword).includes("endobj")) return parse(body.length);
  const dict = parse(keyword) as PDFDict;
  const start =
    keyword + (/^stream *(\r\n|\n|\r)/.exec(body.toString("latin1", keyword, keyword + 16))?.[0].length ?? 7);
  let end = start + numberOf(entry(dict, "Length"), 0);
  if (!/^\s*endstream/.test(body.toString("latin1", end, end + 16))) {
    // Writers get lengths wrong, and viewers go by the keyword.
    end = body.indexOf("endstream", start);
    if (end < 0) throw damaged("a stream in the PDF has no end");
    end -= /\r?\n$|$/.exec(body.toString("latin1", Math.max(start, end - 2), end))?.[0].length ?? 0;
  }
  return PDFRawStream.of(dict, body.subarray(start, end));
}

function readTable(text: string, note: (number: number, place: number) => void): void {
  let number = 0;
  for (const [, first, , kind] of text.matchAll(/(\d+) +(\d+)(?: +([nf]))?/g)) {
    if (kind) note(number++, kind === "n" ? Number(first) : 0);
    else number = Number(first);
  }
}

function readStream(stream: PDFRawStream, note: (number: number, place: number) => void): void {
  const numbers = (key: string): number[] => listed(entry(stream.dict, key)).map((value) => numberOf(value, 0));
  const [widths, index] = [numbers("W"), numbers("Index")];
  const data = decoded(stream);
  const ranges = index.length ? index : [0, numbers("Size")[0]];
  let at = 0;
  const field = (width: number, otherwise = 0): number => {
    let value = width ? 0 : otherwise;
    for (let i = 0; i < width; i++) value = 256 * value + data[at++];
    return value;
  };
  for (let range = 0; range < ranges.length && widths[1] > 0; range += 2) {
    for (let i = 0; i < ranges[range + 1] && at < data.length; i++) {
      const [type, place] = [field(widths[0], 1), field(widths[1]), field(widths[2])];
      note(ranges[range] + i, type === 1 ? place : type === 2 ? -place : 0);
    }
  }
}

/** @throws when the tables cannot be followed. */
export function readCrossReference(bytes: Bytes, context: PDFContext): { places: Places; trailers: PDFDict[] } {
  const tail = bytes.subarray(Math.max(0, bytes.length - 4096), bytes.length).toString("latin1");
  const waiting = [Number([...tail.matchAll(/startxref\s+(\d+)/g)].at(-1)?.[1])];
  const [places, trailers, seen]: [Places, PDFDict[], Set<number>] = [new Map(), [], new Set()];
  for (let offset = waiting.pop(); offset !== undefined; offset = waiting.pop()) {
    if (seen.has(offset)) continue;
    if (!(offset < bytes.length)) throw damaged("the PDF's cross-reference table is missing");
    seen.add(offset);
    const found: [number, number][] = [];
    const note = (number: number, place: number): void => void found.push([number, place]);
    const read = (at: number): PDFDict => {
      const stream = parseIndirect(through(bytes, at, "endstream"), context);
      if (!(stream instanceof PDFRawStream)) throw damaged("the PDF's cross-reference table is missing");
      readStream(stream, note);
      return stream.dict;
    };
    let trailer: PDFDict;
    if (/^\s*xref/.test(bytes.subarray(offset, offset + 16).toString("latin1"))) {
      const table = through(bytes, offset, "trailer");
      trailer = PDFObjectParser.forBytes(
        through(bytes, offset + table.length, "startxref"),
        context,
      ).parseObject() as PDFDict;
      // A hybrid file's table calls the objects of its stream free.
      if (entry(trailer, "XRefStm")) read(numberOf(entry(trailer, "XRefStm"), 0));
      readTable(table.toString("latin1"), note);
    } else trailer = read(offset);
    // The newest section comes first, and stands.
    for (const [number, place] of found) if (!places.has(number)) places.set(number, place);
    trailers.push(trailer);
    const previous = numberOf(entry(trailer, "Prev"), 0);
    if (previous) waiting.push(previous);
  }
  return { places, trailers };
}
