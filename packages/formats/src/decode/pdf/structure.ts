import { constants, createInflate } from "node:zlib";
import {
  decodePDFRawStream,
  ParseSpeeds,
  PDFArray,
  PDFDict,
  PDFDocument,
  PDFName,
  type PDFObject,
  PDFPageLeaf,
  PDFRawStream,
  parseContentStream,
} from "@cantoo/pdf-lib";
import { damaged } from "../../errors.ts";

/** The empty password opens files that only restrict printing or copying. */
export function loadStructure(bytes: Uint8Array): Promise<PDFDocument> {
  return PDFDocument.load(bytes, { password: "", parseSpeed: ParseSpeeds.Fastest, updateMetadata: false });
}

/** Finds pages by the object numbers that PDFium gives, so that the two libraries cannot disagree on which is which. */
export function pagesByObjectNumber({ context }: PDFDocument): (objectNumber: number) => PDFPageLeaf {
  const pages = new Map<number, PDFPageLeaf>();
  for (const [ref, object] of context.enumerateIndirectObjects()) {
    if (object instanceof PDFPageLeaf) pages.set(ref.objectNumber, object);
  }
  return (objectNumber) => {
    const page = pages.get(objectNumber);
    if (!page) throw damaged("the page's dictionary cannot be read");
    return page;
  };
}

export function entry(dict: PDFObject | undefined, key: string): PDFObject | undefined {
  return dict instanceof PDFDict ? dict.lookup(PDFName.of(key)) : undefined;
}

/** PDF lets one object stand for a list of one. */
export function listed(value: PDFObject | undefined): (PDFObject | undefined)[] {
  if (value instanceof PDFArray) return value.asArray().map((_, i) => value.lookup(i));
  return value ? [value] : [];
}

export function filtersOf({ dict }: PDFRawStream): string[] {
  return listed(entry(dict, "Filter")).map(String);
}

/** Checks a compressed stream against its checksum, without keeping it, and gives its length. */
export async function inflatedLength(compressed: Uint8Array): Promise<number> {
  // Some writers leave the checksum off, and viewers accept that.
  const inflater = createInflate({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 1 << 20 });
  let length = 0;
  for await (const chunk of inflater.end(compressed)) length += chunk.length;
  return length;
}

async function contentOf(stream: PDFObject | undefined): Promise<Uint8Array> {
  if (!(stream instanceof PDFRawStream)) throw damaged("the page's content is missing");
  if (filtersOf(stream)[0] === "/FlateDecode") await inflatedLength(stream.contents);
  return stream.contents.length === 0 ? stream.contents : decodePDFRawStream(stream).decode();
}

/**
 * The images that a page draws, with their masks. PDFium passes over whatever it cannot read, so that a damaged
 * page looks blank or whole; this throws instead.
 */
export async function drawnImages(page: PDFPageLeaf): Promise<PDFRawStream[]> {
  const images = new Set<PDFRawStream>();
  const seen = new Set<PDFRawStream>();
  const visit = async (streams: (PDFObject | undefined)[], resources: PDFObject | undefined): Promise<void> => {
    const parts = await Promise.all(streams.map(contentOf));
    const content = Buffer.concat(parts.flatMap((part) => [part, Buffer.from("\n")]));
    // Most streams of vector print draw no image, and need not be parsed.
    for (const { name, args } of content.includes("Do") ? parseContentStream(content) : []) {
      if (name !== "Do") continue;
      const drawn = entry(entry(resources, "XObject"), String((args[0] as { value?: string })?.value));
      if (!(drawn instanceof PDFRawStream)) throw damaged("an image that the page draws is missing");
      if (seen.has(drawn)) continue;
      seen.add(drawn);
      if (String(entry(drawn.dict, "Subtype")) === "/Form") {
        await visit([drawn], entry(drawn.dict, "Resources") ?? resources);
        continue;
      }
      for (const image of [drawn, entry(drawn.dict, "SMask"), entry(drawn.dict, "Mask")]) {
        if (image instanceof PDFRawStream) images.add(image);
      }
    }
  };
  const contents = entry(page, "Contents");
  await visit(page.get(PDFName.Contents) && !contents ? [undefined] : listed(contents), page.Resources());
  return [...images];
}
