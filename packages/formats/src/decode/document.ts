import { allOf, asBytes, type Bytes } from "../bytes.ts";
import { blamingSource } from "../errors.ts";
import { checkBytes } from "./limits.ts";
import { openRaster } from "./raster.ts";
import type { Document } from "./scan.ts";
import { sniff } from "./sniff.ts";

export type { Document, Scan } from "./scan.ts";

async function open(bytes: Bytes): Promise<Document> {
  const kind = sniff(bytes);
  if (kind === "pdf") return (await import("./pdf/open.ts")).openPdf(bytes);
  if (kind === "jpeg2000") return (await import("./jpeg2000.ts")).openJpeg2000(allOf(bytes));
  return openRaster(bytes, kind);
}

/**
 * Opens a source by its content, reading headers only. The bytes must stay as they are until `close`.
 * @throws SourceError
 */
export async function openDocument(bytes: Uint8Array | Bytes): Promise<Document> {
  checkBytes(bytes.length);
  const { pageCount, page, photograph, close } = await blamingSource(() => open(asBytes(bytes)));
  const checked =
    <T>(decode: (number: number) => Promise<T>) =>
    async (number: number): Promise<T> => {
      if (!(number >= 1 && number <= pageCount)) throw new RangeError(`no page ${number} among ${pageCount}`);
      return blamingSource(() => decode(number));
    };
  return { pageCount, close, page: checked(page), photograph: checked(photograph) };
}
