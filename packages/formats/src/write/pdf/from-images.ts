/** A new PDF/A, with a page for each picture. */
import type { Bytes } from "../../bytes.ts";
import type { Kind } from "../../decode/sniff.ts";
import { blamingSource, SOURCE_ERROR_CODES, SourceError } from "../../errors.ts";
import type { Page } from "../../result.ts";
import { LanguageTally } from "../languages.ts";
import { conventions } from "../options.ts";
import { fileName, type Order } from "../writer.ts";
import { finishDocument } from "./archival.ts";
import { PdfWriter } from "./file.ts";
import { Fonts } from "./fonts.ts";
import { type PictureSheet, writePicturePage } from "./picture-page.ts";
import { type Picture, pictures } from "./pictures.ts";

async function sheetOf(page: Page, pictureOf: (number: number) => Promise<Picture>): Promise<PictureSheet> {
  if (page.status !== "failed") return { picture: await pictureOf(page.number), text: page };
  // A page that failed for a reason of ours, such as a time limit, still shows its scan.
  if (!SOURCE_ERROR_CODES.some((code) => code === page.error.code)) {
    try {
      return { picture: await blamingSource(() => pictureOf(page.number)) };
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
    }
  }
  return (await import("./notice.ts")).noticeSheet(`Page ${page.number} could not be read: ${page.error.message}`);
}

export async function* fromImages(order: Order, source: Bytes, kind: Kind): AsyncIterable<Uint8Array> {
  const { pages, options, result } = order;
  const { pdfDpi, pdfGrey } = conventions(options);
  const pictureOf =
    pdfDpi || kind === "pdf"
      ? (await import("./small-pictures.ts")).smallPictures(source, kind, {
          dpi: pdfDpi as number,
          grey: pdfGrey,
          assumedDpi: options.dpi,
        })
      : pictures(source, kind);
  const pdf = new PdfWriter();
  const [fonts, languages, tree] = [new Fonts(pdf), new LanguageTally(), pdf.reserve()];
  const written: number[] = [];
  for (const page of pages) {
    written.push(await writePicturePage(pdf, tree, fonts, { ...(await sheetOf(page, pictureOf)), dpi: options.dpi }));
    if (page.status !== "failed") languages.add(page);
    yield* pdf.take();
  }
  fonts.finish();
  const { title, label } = result.source.origin ?? {};
  const about = {
    title: title ? [title, label].filter(Boolean).join(", ") : fileName(order),
    version: result.engine.version,
    languages: languages.codes,
    isArchival: true,
  };
  yield* await finishDocument(pdf, tree, written, about);
}
