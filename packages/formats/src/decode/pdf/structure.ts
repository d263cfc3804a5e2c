/** A PDF's objects, parsed from the file as they are asked for. */
import { PDFContext, PDFDict, PDFName, type PDFObject, PDFObjectParser, PDFRawStream, PDFRef } from "@cantoo/pdf-lib";
import { asBuffer, type Bytes } from "../../bytes.ts";
import { damaged } from "../../errors.ts";
import { type Places, parseIndirect, readCrossReference } from "./cross-reference.ts";
import type { PdfFile } from "./pdfium.ts";
import { decoded, entry, numberOf } from "./values.ts";

/** How many parsed dictionaries, and how many unpacked object streams, are kept. */
const [MOST_OBJECTS, MOST_STREAMS] = [2000, 16];

function remember<T>(cache: Map<number, T>, most: number, number: number, value: T): T {
  if (cache.set(number, value).size > most) cache.delete(cache.keys().next().value as number);
  return value;
}

export class Structure {
  /** Such as "1.4". */
  readonly version: string;
  private readonly context = PDFContext.create();
  private readonly bytes: Bytes;
  private readonly places: Places = new Map();
  private readonly trailers: PDFDict[];
  /** Every object's offset, in order, so that each ends before the next. */
  private readonly offsets: Float64Array;
  private readonly objects = new Map<number, PDFObject | undefined>();
  private readonly streams = new Map<number, Map<number, Buffer>>();
  private readonly parsing = new Set<number>();

  /** @throws when its cross-reference tables cannot be followed. */
  constructor(
    file: Bytes,
    readonly close: () => void = () => {},
  ) {
    const head = file.subarray(0, 1040).toString("latin1");
    // Offsets count from the header, which other bytes may precede.
    const base = Math.max(0, head.indexOf("%PDF"));
    this.version = /%PDF-([12]\.\d)/.exec(head)?.[1] ?? "1.7";
    this.bytes = { length: file.length - base, subarray: (start, end) => file.subarray(base + start, base + end) };
    this.context.lookup = ((value: PDFObject | undefined) =>
      value instanceof PDFRef ? this.object(value.objectNumber) : value) as PDFContext["lookup"];
    ({ places: this.places, trailers: this.trailers } = readCrossReference(this.bytes, this.context));
    this.offsets = Float64Array.from(this.places.values()).sort();
  }

  /** An entry of the trailer. A reference is not followed. */
  trailer(key: string): PDFObject | undefined {
    return this.trailers.map((dict) => dict.get(PDFName.of(key))).find(Boolean);
  }

  lookup(value: PDFObject | undefined): PDFObject | undefined {
    return this.context.lookup(value);
  }

  /** Pages are found by the object numbers that PDFium gives, so that the two cannot disagree on which is which. */
  page(objectNumber: number): PDFDict {
    const page = this.object(objectNumber);
    if (!(page instanceof PDFDict)) throw damaged("the page's dictionary cannot be read");
    return page;
  }

  /** Gives nothing for an object that is missing or cannot be parsed, which to a viewer is null. */
  object(number: number): PDFObject | undefined {
    if (this.objects.has(number) || this.parsing.has(number)) return this.objects.get(number);
    const place = this.places.get(number) ?? 0;
    // A read that fails is the disk's fault, and must not pass for a missing object.
    const bytes = place > 0 ? this.bytes.subarray(place, this.nextOffset(place)) : undefined;
    this.parsing.add(number);
    try {
      const packed = place < 0 ? this.unpacked(-place).get(number) : undefined;
      const object = bytes
        ? parseIndirect(bytes, this.context, number)
        : packed && PDFObjectParser.forBytes(packed, this.context).parseObject();
      return object instanceof PDFRawStream ? object : remember(this.objects, MOST_OBJECTS, number, object);
    } catch {
      return undefined;
    } finally {
      this.parsing.delete(number);
    }
  }

  private nextOffset(offset: number): number {
    let [low, high] = [0, this.offsets.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.offsets[middle] > offset) high = middle;
      else low = middle + 1;
    }
    return this.offsets[low] ?? this.bytes.length;
  }

  private unpacked(number: number): Map<number, Buffer> {
    const known = this.streams.get(number);
    if (known) return known;
    const stream = this.object(number) as PDFRawStream;
    const [data, first] = [asBuffer(decoded(stream)), numberOf(entry(stream.dict, "First"), 0)];
    const pairs = data.toString("latin1", 0, first).matchAll(/(\d+)\s+(\d+)/g);
    const starts = [...pairs].map(([, object, offset]) => [Number(object), first + Number(offset)]);
    const objects = new Map(starts.map(([object, start], i) => [object, data.subarray(start, starts[i + 1]?.[1])]));
    return remember(this.streams, MOST_STREAMS, number, objects);
  }
}

/** PDFium decrypts and repairs, so a file that needs either is read from a copy that it writes. Close it after use. */
export async function openStructure(bytes: Bytes, file: PdfFile): Promise<Structure> {
  if (await file.use((pdfium, document) => pdfium.FPDF_DocumentHasValidCrossReferenceTable(document))) {
    try {
      const structure = new Structure(bytes);
      if (!structure.trailer("Encrypt") && entry(structure.lookup(structure.trailer("Root")), "Pages"))
        return structure;
    } catch {}
  }
  const copy = await file.plainCopy();
  try {
    return new Structure(copy, copy.close);
  } catch (error) {
    copy.close();
    throw error;
  }
}
