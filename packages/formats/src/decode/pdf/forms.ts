import { type Pdfium, withMemory } from "./pdfium.ts";

/** From fpdf_annot.h. */
const WIDGET = 20;

function hasFields(pdfium: Pdfium, page: number): boolean {
  return Array.from({ length: pdfium.FPDFPage_GetAnnotCount(page) }).some((_, i) => {
    const annotation = pdfium.FPDFPage_GetAnnot(page, i);
    const subtype = pdfium.FPDFAnnot_GetSubtype(annotation);
    pdfium.FPDFPage_CloseAnnot(annotation);
    return subtype === WIDGET;
  });
}

/** Makes a page's form fields part of its content, in memory only, so that they are drawn and their text is found. */
export function flattenFields(pdfium: Pdfium, page: number, document: number): void {
  if (!hasFields(pdfium, page)) return;
  // Loading the page as a form gives an appearance to each field that has only a value.
  const info = pdfium.PDFiumExt_OpenFormFillInfo();
  const form = pdfium.PDFiumExt_InitFormFillEnvironment(document, info);
  pdfium.FORM_OnAfterLoadPage(page, form);
  pdfium.FORM_OnBeforeClosePage(page, form);
  pdfium.PDFiumExt_ExitFormFillEnvironment(form);
  pdfium.PDFiumExt_CloseFormFillInfo(info);
  // Flattening takes a page whose box is inherited for US Letter.
  const [left, top, right, bottom] = new Float32Array(
    withMemory(pdfium, 16, (at) => pdfium.FPDF_GetPageBoundingBox(page, at)),
  );
  pdfium.FPDFPage_SetMediaBox(page, left, bottom, right, top);
  pdfium.FPDFPage_SetCropBox(page, left, bottom, right, top);
  pdfium.FPDFPage_Flatten(page, 0);
}
