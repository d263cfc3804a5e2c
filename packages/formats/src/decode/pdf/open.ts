import type { GreyImage } from "@galley/core/image";
import { cut, damaged } from "../../errors.ts";
import { checkPages } from "../limits.ts";
import { decodeEnough } from "../reduced.ts";
import { type Document, resolution } from "../scan.ts";
import { toGrey } from "../vips.ts";
import { inspectImage, type PdfImage } from "./images.ts";
import { PdfFile } from "./pdfium.ts";
import { type Plan, POINTS_PER_INCH, planPage } from "./plan.ts";
import { inColour, render } from "./render.ts";
import { drawnImages, entry, loadStructure, pagesByObjectNumber } from "./structure.ts";

/** PDFium rebuilds what it can of a cut file and reports success, so the end is checked here. */
function checkEnd(bytes: Buffer): void {
  const end = bytes.lastIndexOf("%%EOF");
  // Padding may follow the mark, but objects there are the start of an update whose end is lost.
  if (end < 0 || bytes.includes(" obj", end)) throw cut("the PDF has no end mark");
}

async function pixelsOf(file: PdfFile, number: number, plan: Plan, images: PdfImage[]): Promise<GreyImage> {
  const whole = plan.wholeImageTurn !== undefined && images.length === 1 ? images[0] : undefined;
  if (whole?.grey && whole.faithful) return toGrey(whole.grey().rotate(plan.wholeImageTurn));
  // Only for the strict decoders' complaints.
  for (const { grey } of images) if (grey) await toGrey(grey());
  const draw = (width: number, height: number): Promise<GreyImage> =>
    file.usePage(number, (pdfium, page) => render(pdfium, page, width, height));
  return whole?.codestream ? decodeEnough({ ...whole.codestream, ...plan }, draw) : draw(plan.width, plan.height);
}

export async function openPdf(bytes: Buffer): Promise<Document> {
  checkEnd(bytes);
  const file = new PdfFile(bytes);
  try {
    const pageCount = await file.use((pdfium, document) => pdfium.FPDF_GetPageCount(document));
    if (pageCount < 1) throw damaged("the PDF has no pages");
    checkPages(pageCount);
    let findPage: ReturnType<typeof pagesByObjectNumber> | undefined;
    const document: Document = {
      pageCount,
      async page(number) {
        file.trim();
        findPage ??= pagesByObjectNumber(await loadStructure(bytes));
        const leaf = findPage(
          await file.use((pdfium, pdf) => pdfium.EPDFDoc_GetPageObjectNumberByIndex(pdf, number - 1)),
        );
        const images: PdfImage[] = [];
        for (const stream of await drawnImages(leaf)) images.push(await inspectImage(stream));
        const masked = images.some((image) => image.masked);
        const plan = await file.usePage(number, (pdfium, page) => planPage(pdfium, page, masked));
        const dpi = Math.round((plan.scale * POINTS_PER_INCH) / Number(entry(leaf, "UserUnit")?.toString() ?? 1));
        const image = await pixelsOf(file, number, plan, images);
        return { image, width: plan.width, height: plan.height, ...resolution([dpi, dpi]) };
      },
      photograph: async (number) => inColour(file, number, await document.page(number)),
      close: () => file.close(),
    };
    return document;
  } catch (error) {
    file.close();
    throw error;
  }
}
