/** What a page's content streams draw. */
import { constants, createInflate } from "node:zlib";
import { type PDFDict, PDFName, type PDFObject, PDFRawStream, parseContentStream } from "@cantoo/pdf-lib";
import { damaged } from "../../errors.ts";
import { decoded, entry, filtersOf, listed, resourcesOf } from "./values.ts";

/** Checks a compressed stream against its checksum, without keeping it, and gives its length. */
export async function inflatedLength(compressed: Uint8Array): Promise<number> {
  // Some writers leave the checksum off, and viewers accept that.
  const inflater = createInflate({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 1 << 20 });
  let length = 0;
  for await (const chunk of inflater.end(compressed)) length += chunk.length;
  return length;
}

export function contentStreams(page: PDFDict): (PDFObject | undefined)[] {
  const contents = entry(page, "Contents");
  return page.get(PDFName.Contents) && !contents ? [undefined] : listed(contents);
}

export async function contentOf(streams: (PDFObject | undefined)[]): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  for (const stream of streams) {
    if (!(stream instanceof PDFRawStream)) throw damaged("the page's content is missing");
    if (filtersOf(stream)[0] === "/FlateDecode") await inflatedLength(stream.contents);
    parts.push(decoded(stream), Buffer.from("\n"));
  }
  return Buffer.concat(parts);
}

export const isForm = ({ dict }: PDFRawStream): boolean => String(entry(dict, "Subtype")) === "/Form";

/** The reference by which resources name a form or an image. */
export function xObjectRef(resources: PDFObject | undefined, name: string): PDFObject | undefined {
  return (entry(resources, "XObject") as PDFDict | undefined)?.get?.(PDFName.of(name));
}

/**
 * The images that a page draws, with their masks. PDFium passes over whatever it cannot read, so that a damaged
 * page looks blank or whole; this throws instead.
 */
export async function drawnImages(page: PDFDict): Promise<PDFRawStream[]> {
  const images: PDFRawStream[] = [];
  const seen = new Set<PDFObject | undefined>();
  const visit = async (streams: (PDFObject | undefined)[], resources: PDFObject | undefined): Promise<void> => {
    const content = await contentOf(streams);
    // Most streams of vector print draw no image, and need not be parsed.
    for (const { name, args } of content.includes("Do") ? parseContentStream(content) : []) {
      if (name !== "Do") continue;
      const ref = xObjectRef(resources, String((args[0] as { value?: string })?.value));
      if (seen.has(ref)) continue;
      seen.add(ref);
      const drawn = page.context.lookup(ref);
      if (!(drawn instanceof PDFRawStream)) throw damaged("an image that the page draws is missing");
      if (isForm(drawn)) {
        await visit([drawn], entry(drawn.dict, "Resources") ?? resources);
        continue;
      }
      for (const image of [drawn, entry(drawn.dict, "SMask"), entry(drawn.dict, "Mask")]) {
        if (image instanceof PDFRawStream) images.push(image);
      }
    }
  };
  await visit(contentStreams(page), resourcesOf(page));
  return images;
}

/** The sizes, as "WxH", of the images through which nothing shows. */
export function opaqueSizes(images: PDFRawStream[]): Set<string> {
  const sizeOf = ({ dict }: PDFRawStream): string => `${entry(dict, "Width")}x${entry(dict, "Height")}`;
  const isClear = ({ dict }: PDFRawStream): boolean =>
    dict.has(PDFName.of("SMask")) || dict.has(PDFName.of("Mask")) || String(entry(dict, "ImageMask")) === "true";
  // A soft mask follows its image in the list, and is not drawn itself.
  return new Set(
    images.filter((image, i) => !isClear(image) && !images[i - 1]?.dict.has(PDFName.of("SMask"))).map(sizeOf),
  );
}
