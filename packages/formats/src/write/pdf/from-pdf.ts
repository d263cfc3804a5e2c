import type { PDFDocument } from "@cantoo/pdf-lib";
import type { Line, Point, Word } from "@galley/core/result";
import { type Matrix, pageObjects } from "../../decode/pdf/objects.ts";
import { PdfFile, type Pdfium, slots, withMemory } from "../../decode/pdf/pdfium.ts";
import { loadStructure, pagesByObjectNumber } from "../../decode/pdf/structure.ts";
import { damaged } from "../../errors.ts";
import type { ReadPage } from "../../result.ts";
import { printedLines } from "../blocks.ts";
import type { Order } from "../writer.ts";
import { Fonts } from "./fonts.ts";
import { addTextLayer } from "./text-layer.ts";

/** From the pixels that the page was read at to its own space, through its crop box and rotation. */
function pixelsToPage(pdfium: Pdfium, page: number, { width, height }: ReadPage): Matrix {
  const map = (x: number, y: number): Float64Array =>
    new Float64Array(
      withMemory(pdfium, 16, (at) =>
        pdfium.FPDF_DeviceToPage(page, 0, 0, width, height, 0, x, y, ...slots(at, 8, 0, 1)),
      ),
    );
  const [[x, y], across, down] = [map(0, 0), map(width, 0), map(0, height)];
  return [(across[0] - x) / width, (across[1] - y) / width, (down[0] - x) / height, (down[1] - y) / height, x, y];
}

/** Takes an earlier OCR layer off a scan. Other pages are left alone, since PDFium rewrites their drawing with loss. */
function removeOldLayer(pdfium: Pdfium, page: number): boolean {
  const objects = pageObjects(pdfium, page);
  const old = objects.filter(({ kind }) => kind === "invisible text");
  if (old.length === 0 || objects.some(({ kind }) => kind === "other")) return false;
  for (const { handle, form } of old) {
    const removed = form ? pdfium.FPDFFormObj_RemoveObject(form, handle) : pdfium.FPDFPage_RemoveObject(page, handle);
    if (removed) pdfium.FPDFPageObj_Destroy(handle);
  }
  if (!pdfium.FPDFPage_GenerateContent(page)) throw damaged("the page's old text cannot be taken off");
  return true;
}

/** The lines without the words that the page already has as text. */
function missingText(pdfium: Pdfium, page: number, lines: Line[], [a, b, c, d, e, f]: Matrix): Line[] {
  const text = pdfium.FPDFText_LoadPage(page);
  const taken = Array.from({ length: pdfium.FPDFText_CountRects(text, 0, -1) }, (_, i) => {
    return new Float64Array(
      withMemory(pdfium, 32, (at) => pdfium.FPDFText_GetRect(text, i, ...slots(at, 8, 0, 1, 2, 3))),
    );
  });
  pdfium.FPDFText_ClosePage(text);
  const toPage = (x: number, y: number): Point => [a * x + c * y + e, b * x + d * y + f];
  const isMissing = ({ box: [x, y, width, height] }: Word): boolean => {
    // The middle of the box, so that the lines above and below do not count.
    const [near, far] = [0.3, 0.7].map((share) => toPage(x + share * width, y + share * height));
    const [[left, right], [bottom, top]] = [0, 1].map((axis) => [near[axis], far[axis]].sort((p, q) => p - q));
    return !taken.some((rect) => rect[0] <= right && rect[2] >= left && rect[3] <= top && rect[1] >= bottom);
  };
  return lines.map((line) => ({ ...line, words: line.words.filter(isMissing) }));
}

function save(pdfium: Pdfium, document: number): Uint8Array {
  const writer = pdfium.PDFiumExt_OpenFileWriter();
  try {
    if (!pdfium.PDFiumExt_SaveAsCopy(document, writer)) throw damaged("the PDF cannot be written again");
    const size = pdfium.PDFiumExt_GetFileWriterSize(writer);
    return new Uint8Array(withMemory(pdfium, size, (at) => pdfium.PDFiumExt_GetFileWriterData(writer, at, size)));
  } finally {
    pdfium.PDFiumExt_CloseFileWriter(writer);
  }
}

/** The source itself, with its pages, outline and images as they are, and the text that it lacks laid over them. */
export async function fromPdf({ pages }: Order, source: Buffer): Promise<PDFDocument> {
  const file = new PdfFile(source);
  try {
    const layers: { objectNumber: number; lines: Line[]; toPage: Matrix }[] = [];
    let edited = false;
    for (const read of pages) {
      if (read.status !== "ok") continue;
      if (!edited) file.trim();
      layers.push(
        await file.usePage(read.number, (pdfium, page) => {
          edited = removeOldLayer(pdfium, page) || edited;
          const toPage = pixelsToPage(pdfium, page, read);
          const lines = missingText(pdfium, page, printedLines(read), toPage);
          return { objectNumber: pdfium.EPDFPage_GetObjectNumber(page), lines, toPage };
        }),
      );
    }
    const pdf = await loadStructure(edited ? await file.use(save) : source);
    const findPage = pagesByObjectNumber(pdf);
    const fonts = new Fonts(pdf.context);
    for (const { objectNumber, lines, toPage } of layers) addTextLayer(findPage(objectNumber), lines, toPage, fonts);
    fonts.finish();
    return pdf;
  } finally {
    file.close();
  }
}
