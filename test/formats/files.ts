/** Source files for the tests and the benchmark, built from rendered pages. */
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { PDFDocument, PDFName } from "@cantoo/pdf-lib";
import { fromPixels, openDocument, type Scan, type Sharp } from "@galley/formats/decode";
import type { GreyImage } from "#core/image/grey";
import { PageComposer } from "#core/learn/render/page";
import { type Directory, stripsOf, tiffPages } from "../../packages/formats/src/decode/tiff.ts";
import { roman } from "../pages/type-case.ts";

export const PHRASES = ["The harbour board met", "on the first Monday"];

/** Two lines and a bar, placed so that no turn or mirror image looks the same. */
export function card(): GreyImage {
  const page = new PageComposer(600, 300);
  for (const [i, text] of PHRASES.entries()) page.line(text, 30, 70 + 60 * i, { face: roman, xHeight: 20 });
  page.rule({ left: 30, top: 220, right: 230, bottom: 270 });
  return page.finish();
}

export const picture = ({ data, width, height }: GreyImage): Sharp => fromPixels(data, width, height, 1);
export const grey = (image: GreyImage): Sharp => picture(image).toColourspace("b-w");
export const jpeg2000 = (name: string): Buffer => readFileSync(new URL(`jpeg2000/${name}`, import.meta.url));

/** The share of pixels that are dark in one image and light in the other. */
export function mismatch(a: GreyImage, b: GreyImage): number {
  if (a.width !== b.width || a.height !== b.height) return 1;
  return a.data.filter((value, i) => Math.abs(value - b.data[i]) > 140).length / a.data.length;
}

/** Each page, or the error that it failed with. */
export async function decodeAll(bytes: Uint8Array): Promise<(Scan | Error)[]> {
  const document = await openDocument(bytes);
  const pages = [];
  for (let number = 1; number <= document.pageCount; number++)
    pages.push(await document.page(number).catch((error) => error));
  document.close();
  return pages;
}

export async function group4(image: GreyImage): Promise<Buffer> {
  const options = { compression: "ccittfax4", bitdepth: 1, miniswhite: true, tileHeight: image.height } as const;
  const tiff = await grey(image).tiff(options).toBuffer();
  return stripsOf(tiff, (tiffPages(tiff)[0] as { directory: Directory }).directory)[0];
}

export interface TiffSheet {
  data: Uint8Array;
  /** Written in the order given, each as one LONG. */
  tags: [tag: number, value: number][];
}

export function greySheet({ data, width, height }: GreyImage, ...more: TiffSheet["tags"]): TiffSheet {
  return { data, tags: [[256, width], [257, height], [258, 8], [262, 1], ...more] };
}

export async function faxSheet(image: GreyImage, ...more: TiffSheet["tags"]): Promise<TiffSheet> {
  return { data: await group4(image), tags: [[256, image.width], [257, image.height], [259, 4], [262, 0], ...more] };
}

/** A TIFF with each directory before its pixels, so that a cut leaves the earlier pages whole. */
export function tiffOf(...sheets: TiffSheet[]): Buffer {
  const parts: Uint8Array[] = [Buffer.from("49492a0008000000", "hex")];
  let offset = 8;
  for (const [i, { data, tags }] of sheets.entries()) {
    const directory = Buffer.alloc(2 + 12 * (tags.length + 2) + 4);
    offset += directory.length;
    directory.writeUInt16LE(tags.length + 2);
    for (const [j, [tag, value]] of [...tags, [273, offset], [279, data.length]].entries()) {
      directory.set(new Uint8Array(Uint32Array.of(tag + (4 << 16), 1, value).buffer), 2 + 12 * j);
    }
    offset += data.length;
    if (i + 1 < sheets.length) directory.writeUInt32LE(offset, directory.length - 4);
    parts.push(directory, data);
  }
  return Buffer.concat(parts);
}

export interface PdfSheet {
  data: Uint8Array;
  image: {
    Width: number;
    Height: number;
    [key: string]: string | number | number[] | Record<string, number | boolean>;
  };
  /** Drawn after the image, with the font /F. */
  content?: string;
  page?: Record<string, number | number[]>;
}

export const PDF_CODINGS = ["flate", "jpeg", "group4", "jbig2"] as const;

/** An embedded JBIG2 stream: page information, then one generic region in MMR, which is Group 4 (ITU T.88, 7.4). */
function jbig2({ width, height }: GreyImage, mmr: Buffer): Buffer {
  const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer).swap32();
  const segment = (number: number, type: number, ...body: Buffer[]): Buffer =>
    Buffer.concat([words(number), Buffer.from([type, 0, 1]), words(Buffer.concat(body).length), ...body]);
  const area = words(width, height, 0, 0);
  return Buffer.concat([segment(0, 48, area, Buffer.alloc(3)), segment(1, 38, area, Buffer.from([0, 1]), mmr)]);
}

export async function pdfSheet(source: GreyImage, coding: (typeof PDF_CODINGS)[number]): Promise<PdfSheet> {
  const common = { Width: source.width, Height: source.height, ColorSpace: "DeviceGray", BitsPerComponent: 8 };
  if (coding === "flate")
    return { data: deflateSync(source.data, { level: 1 }), image: { ...common, Filter: "FlateDecode" } };
  if (coding === "jpeg")
    return { data: await grey(source).jpeg().toBuffer(), image: { ...common, Filter: "DCTDecode" } };
  const data = await group4(source);
  const bitonal = { ...common, BitsPerComponent: 1 };
  if (coding === "jbig2") return { data: jbig2(source, data), image: { ...bitonal, Filter: "JBIG2Decode" } };
  return { data, image: { ...bitonal, Filter: "CCITTFaxDecode", DecodeParms: { K: -1, Columns: source.width } } };
}

/** A scanned PDF at 300 dpi. */
export async function pdfOf(sheets: PdfSheet[], userPassword?: string): Promise<Buffer> {
  const pdf = await PDFDocument.create({ updateMetadata: false });
  const { context } = pdf;
  for (const { data, image, content = "", page: entries = {} } of sheets) {
    const [width, height] = [image.Width, image.Height].map((pixels) => (pixels * 72) / 300);
    const page = pdf.addPage([width, height]).node;
    page.setXObject(PDFName.of("Im"), context.register(context.stream(data, { Subtype: "Image", ...image })));
    page.setFontDictionary(
      PDFName.of("F"),
      context.register(context.obj({ Type: "Font", Subtype: "Type1", BaseFont: "Helvetica" })),
    );
    page.addContentStream(context.register(context.flateStream(`q ${width} 0 0 ${height} 0 0 cm /Im Do Q ${content}`)));
    for (const [key, value] of Object.entries(entries)) page.set(PDFName.of(key), context.obj(value as number));
  }
  if (userPassword !== undefined) pdf.encrypt({ userPassword, ownerPassword: "owner" });
  return Buffer.from(await pdf.save({ useObjectStreams: false }));
}
