/** Reading pdf-lib's objects without trusting their types. */
import {
  decodePDFRawStream,
  PDFArray,
  PDFDict,
  PDFName,
  PDFNumber,
  type PDFObject,
  type PDFRawStream,
} from "@cantoo/pdf-lib";

/** Deeper than any real tree of pages. A loop must end somewhere. */
const MOST_ANCESTORS = 64;

export function entry(dict: PDFObject | undefined, key: string): PDFObject | undefined {
  return dict instanceof PDFDict ? dict.lookup(PDFName.of(key)) : undefined;
}

/** An entry of a page, or of the nearest node above it that has one. A reference is not followed. */
export function inherited(page: PDFDict, key: string): PDFObject | undefined {
  let node: PDFObject | undefined = page;
  for (let depth = 0; node instanceof PDFDict && depth < MOST_ANCESTORS; depth++, node = entry(node, "Parent")) {
    if (node.has(PDFName.of(key))) return node.get(PDFName.of(key));
  }
  return undefined;
}

export const resourcesOf = (page: PDFDict): PDFObject | undefined => page.context.lookup(inherited(page, "Resources"));

/** PDF lets one object stand for a list of one. */
export function listed(value: PDFObject | undefined): (PDFObject | undefined)[] {
  if (value instanceof PDFArray) return value.asArray().map((_, i) => value.lookup(i));
  return value ? [value] : [];
}

export function numberOf(value: PDFObject | undefined, otherwise: number): number {
  return value instanceof PDFNumber ? value.asNumber() : otherwise;
}

export function filtersOf({ dict }: PDFRawStream): string[] {
  return listed(entry(dict, "Filter")).map(String);
}

/** The content of a stream that is not an image. */
export function decoded(stream: PDFRawStream): Uint8Array {
  const data = stream.contents.length === 0 ? stream.contents : decodePDFRawStream(stream).decode();
  const [parameters] = listed(entry(stream.dict, "DecodeParms"));
  if (numberOf(entry(parameters, "Predictor"), 1) < 10) return data;
  // pdf-lib leaves PNG's filters in place.
  const columns = numberOf(entry(parameters, "Columns"), 1);
  const rows = new Uint8Array(Math.floor(data.length / (columns + 1)) * columns);
  for (let at = 0; at < rows.length; at++) {
    const [row, column] = [Math.floor(at / columns), at % columns];
    const [left, up, corner] = [
      column ? rows[at - 1] : 0,
      rows[at - columns] ?? 0,
      (column && rows[at - columns - 1]) || 0,
    ];
    const paeth = [left, up, corner].reduce((a, b) =>
      Math.abs(left + up - corner - b) < Math.abs(left + up - corner - a) ? b : a,
    );
    rows[at] = data[at + row + 1] + [0, left, up, (left + up) >> 1, paeth][data[row * (columns + 1)]];
  }
  return rows;
}
