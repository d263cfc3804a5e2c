import type { GreyImage } from "@galley/core/image/grey";
import { damaged } from "../../errors.ts";
import { pageObjects } from "./objects.ts";
import { type Pdfium, withMemory } from "./pdfium.ts";

/** From fpdfview.h. */
const GREY_BITMAP = 1;
const WITH_ANNOTATIONS = 1;
const WHITE = 0xffffffff;

/** PDFium draws nothing, and says nothing, for an image that it cannot decode. */
function checkImagesDecode(pdfium: Pdfium, page: number): void {
  for (const { kind, handle } of pageObjects(pdfium, page)) {
    if (kind !== "image") continue;
    const bitmap = pdfium.FPDFImageObj_GetBitmap(handle);
    if (!bitmap) throw damaged("the page's image cannot be decoded");
    pdfium.FPDFBitmap_Destroy(bitmap);
  }
}

export function isOneTone(pixels: Uint8Array): boolean {
  return Buffer.compare(pixels.subarray(1), pixels.subarray(0, -1)) === 0;
}

/** The page as a viewer shows it, stretched to a size in pixels. */
export function render(pdfium: Pdfium, page: number, width: number, height: number): GreyImage {
  const pixels = withMemory(pdfium, width * height, (pointer) => {
    const bitmap = pdfium.FPDFBitmap_CreateEx(width, height, GREY_BITMAP, pointer, width);
    pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    pdfium.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, WITH_ANNOTATIONS);
    pdfium.FPDFBitmap_Destroy(bitmap);
  });
  const data = new Uint8Array(pixels);
  if (data[0] === 255 && isOneTone(data)) checkImagesDecode(pdfium, page);
  return { width, height, data };
}
