/** Rearranges a PDF of one page so that a browser can show it as it arrives (ISO 32000-1, annex F). */
import { type PDFArray, type PDFObject, PDFRawStream, type PDFRef } from "@cantoo/pdf-lib";
import { Structure } from "../../decode/pdf/structure.ts";
import { entry } from "../../decode/pdf/values.ts";
import { PDF_MARK } from "../options.ts";
import { entriesOf, syntaxOf } from "./copy.ts";
import { FREE_ROW, fileHeader, objectParts, ref, tableRow } from "./file.ts";

const total = (parts: Uint8Array[]): number => parts.reduce((sum, { length }) => sum + length, 0);

/** The page offset table and the shared object table. Offsets in them leave out the hint stream itself. */
function hintTables(pageOffset: number, lengths: number[]): { data: Buffer; shared: number } {
  const field = (bytes: number, value: number): Buffer =>
    Buffer.from(value.toString(16).padStart(2 * bytes, "0"), "hex");
  const [long, short] = [(value: number): Buffer => field(4, value), (value: number): Buffer => field(2, value)];
  const length = lengths.reduce((sum, one) => sum + one);
  // With one page every difference from the least value is 0, and takes no bits.
  const pages = [
    long(lengths.length),
    long(pageOffset),
    short(0),
    long(length),
    short(0),
    long(0),
    short(0),
    long(length),
    ...[0, 0, 0, 0, 1].map(short),
  ];
  const header = [long(0), long(0), long(lengths.length), long(lengths.length), short(0), long(0), short(32)];
  const noSignatures = Buffer.alloc(Math.ceil(lengths.length / 8));
  return { data: Buffer.concat([...pages, ...header, ...lengths.map(long), noSignatures]), shared: total(pages) };
}

export function linearised(plain: Buffer): Buffer {
  const from = new Structure(plain);
  const numberIn = (value: PDFObject | undefined): number => (value as PDFRef).objectNumber;
  const [root, info] = [numberIn(from.trailer("Root")), numberIn(from.trailer("Info"))];
  const page = numberIn((entry(entry(from.object(root), "Pages"), "Kids") as PDFArray).get(0));
  const reached = (starts: number[], without: number[]): number[] => {
    const found = new Set(starts);
    const note = (number: number): string => {
      if (!without.includes(number)) found.add(number);
      return "";
    };
    for (const number of found) {
      const object = from.object(number);
      syntaxOf(object instanceof PDFRawStream ? object.dict : object, note, (dict) =>
        entry(dict, "Parent") ? { Parent: undefined } : {},
      );
    }
    return [...found];
  };
  const onPage = reached([page], []);
  const rest = reached([root, info], onPage).slice(1);
  // The objects at the front of the file have the higher numbers. 0 stands for one that is new.
  const order = [0, ...rest, 0, root, 0, ...onPage];
  const [first, size] = [rest.length + 1, order.length];
  const renumber = (number: number): string => ref(order.indexOf(number));
  const copy = (number: number): Buffer => {
    const [object, syntax] = [from.object(number), (value?: PDFObject): string => syntaxOf(value, renumber)];
    const isStream = object instanceof PDFRawStream;
    const body = isStream ? entriesOf(object.dict, { Length: undefined }, syntax) : syntax(object);
    return Buffer.concat(objectParts(order.indexOf(number), body, isStream ? object.contents : undefined));
  };
  const [catalogue, front, back] = [copy(root), onPage.map(copy), rest.map(copy)];
  const header = Buffer.from(fileHeader(from.version), "latin1");
  const trailer = `/Size ${size}/Root ${renumber(root)}/Info ${renumber(info)}/ID${syntaxOf(from.trailer("ID"), renumber)}`;

  // The front matter states offsets that depend on its own length, so it is laid out until that settles.
  for (let [parameters, table, hints] = [0, 0, 0], length = 0; ; ) {
    const hintOffset = header.length + parameters + table + catalogue.length;
    const { data, shared } = hintTables(
      hintOffset,
      front.map((object) => object.length),
    );
    const hintStream = Buffer.concat(objectParts(first + 2, `/S ${shared}`, data));
    const rows = (start: number, objects: Uint8Array[]): string =>
      objects.map((_, i) => tableRow(start + total(objects.slice(0, i)))).join("");
    const end = hintOffset + hints + total(front);
    const main = end + total(back);
    const opening = `xref\n0 ${first}`;
    const dictionary = `<</Linearized 1/L ${length}/H[${hintOffset} ${hints}]/O ${first + 3}/E ${end}/N 1/T ${main + opening.length}>>`;
    const firstRows = tableRow(header.length) + rows(hintOffset - catalogue.length, [catalogue, hintStream, ...front]);
    const parts = [
      header,
      Buffer.concat(objectParts(first, dictionary)),
      Buffer.from(
        `xref\n${first} ${size - first}\n${firstRows}trailer\n<<${trailer}/Prev ${main}>>\nstartxref\n0\n%%EOF\n`,
      ),
      catalogue,
      hintStream,
      ...front,
      ...back,
      Buffer.from(
        `${opening}\n${FREE_ROW}${rows(end, back)}trailer\n<</Size ${first}>>\n${PDF_MARK}startxref\n${header.length + parameters}\n%%EOF\n`,
      ),
    ];
    const now = [parts[1].length, parts[2].length, hintStream.length, total(parts)];
    if (String(now) === String([parameters, table, hints, length])) return Buffer.concat(parts);
    [parameters, table, hints, length] = now;
  }
}
