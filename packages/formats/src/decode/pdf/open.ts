import type { GreyImage } from "@galley/core/image";
import type { Bytes } from "../../bytes.ts";
import { cut, damaged, SourceError } from "../../errors.ts";
import { drawLuma } from "../jpeg2000.ts";
import { checkBytes, checkPages, MAX_PDF_BYTES } from "../limits.ts";
import { decodeEnough } from "../reduced.ts";
import { type Document, resolution } from "../scan.ts";
import { toGrey } from "../vips.ts";
import { drawnImages, opaqueSizes } from "./content.ts";
import { flattenFields } from "./forms.ts";
import { inspectImage, type PdfImage } from "./images.ts";
import { pageContent } from "./objects.ts";
import { PdfFile } from "./pdfium.ts";
import { type Plan, POINTS_PER_INCH, planPage } from "./plan.ts";
import { inColour, render } from "./render.ts";
import { openStructure, type Structure } from "./structure.ts";
import { pageWords } from "./text.ts";
import { entry, numberOf } from "./values.ts";

/** Of the 2 GiB that PDFium can address, what is left for images and the page that they are drawn on. */
const MOST_DRAWN_BYTES = 1.8e9;
/** Padding may follow the end mark. */
const MOST_PADDING = 2 ** 20;

/** PDFium rebuilds what it can of a cut file and reports success, so the end is checked here. */
function checkEnd(file: Bytes): void {
  const bytes = file.subarray(Math.max(0, file.length - MOST_PADDING), file.length);
  const end = bytes.lastIndexOf("%%EOF");
  // Padding may follow the mark, but objects there are the start of an update whose end is lost.
  if (end < 0 || bytes.includes(" obj", end)) throw cut("the PDF has no end mark");
}

async function pixelsOf(file: PdfFile, number: number, plan: Plan, images: PdfImage[]): Promise<GreyImage> {
  const whole = plan.wholeImageTurn !== undefined && images.length === 1 ? images[0] : undefined;
  if (whole?.grey && whole.faithful) return toGrey(whole.grey().rotate(plan.wholeImageTurn));
  const luma =
    whole?.codestream &&
    whole.colourJpeg2000 &&
    drawLuma(whole.colourJpeg2000, whole.codestream, plan, plan.wholeImageTurn);
  if (luma) return luma;
  // PDFium would draw nothing for an image that it has no room for.
  if (
    !whole?.codestream &&
    images.reduce((sum, { bytes }) => sum + bytes, plan.width * plan.height) > MOST_DRAWN_BYTES
  ) {
    const cause = `a page of ${plan.width} x ${plan.height} pixels needs more than the 2 GB that the PDF decoder can use`;
    throw new SourceError("too-large", `${cause}: take its image out of the PDF`);
  }
  // Only for the strict decoders' complaints.
  for (const { grey } of images) if (grey) await toGrey(grey());
  const draw = (width: number, height: number): Promise<GreyImage> =>
    file.usePage(number, (pdfium, page) => render(pdfium, page, width, height));
  return whole?.codestream ? decodeEnough({ ...whole.codestream, ...plan }, draw) : draw(plan.width, plan.height);
}

export async function openPdf(bytes: Bytes): Promise<Document> {
  checkBytes(bytes.length, MAX_PDF_BYTES);
  checkEnd(bytes);
  const file = new PdfFile(bytes);
  try {
    const pageCount = await file.use((pdfium, document) => pdfium.FPDF_GetPageCount(document));
    if (pageCount < 1) throw damaged("the PDF has no pages");
    checkPages(pageCount);
    let structure: Structure | undefined;
    const document: Document = {
      pageCount,
      async page(number) {
        file.trim();
        structure ??= await openStructure(bytes, file);
        const leaf = structure.page(
          await file.use((pdfium, pdf) => pdfium.EPDFDoc_GetPageObjectNumberByIndex(pdf, number - 1)),
        );
        const images: PdfImage[] = [];
        const streams = await drawnImages(leaf);
        for (const stream of streams) images.push(await inspectImage(stream));
        const masked = images.some((image) => image.masked);
        if (entry(leaf, "Annots")) await file.usePage(number, flattenFields);
        const { plan, existingWords } = await file.usePage(number, (pdfium, page) => {
          const { objects } = pageContent(pdfium, page, opaqueSizes(streams));
          const plan = planPage(pdfium, page, objects, masked);
          return { plan, existingWords: pageWords(pdfium, page, objects, plan.width, plan.height) };
        });
        const dpi = Math.round((plan.scale * POINTS_PER_INCH) / numberOf(entry(leaf, "UserUnit"), 1));
        const image = await pixelsOf(file, number, plan, images);
        return {
          image,
          width: plan.width,
          height: plan.height,
          ...resolution([dpi, dpi]),
          ...(existingWords.length > 0 && { existingWords }),
        };
      },
      photograph: async (number) => inColour(file, number, await document.page(number)),
      close() {
        structure?.close();
        file.close();
      },
    };
    return document;
  } catch (error) {
    file.close();
    throw error;
  }
}
