import type { GreyImage } from "@galley/core/image";
import { damaged } from "../../errors.ts";
import { type Photograph, photographSize, type Scan } from "../scan.ts";
import { pageObjects } from "./objects.ts";
import { type PdfFile, type Pdfium, withMemory } from "./pdfium.ts";

/** From fpdfview.h. */
const GREY_BITMAP = 1;
const BGR_BITMAP = 2;
const WITH_ANNOTATIONS = 1;
const RED_FIRST = 0x10;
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

/** The page as a viewer shows it, stretched to a size in pixels: in grey, or with three bands in red, green and blue. */
export function render(
  pdfium: Pdfium,
  page: number,
  width: number,
  height: number,
  bands: 1 | 3 = 1,
  annotations = true,
): GreyImage {
  const format = bands === 1 ? GREY_BITMAP : BGR_BITMAP;
  const flags = (annotations ? WITH_ANNOTATIONS : 0) | (bands === 1 ? 0 : RED_FIRST);
  const pixels = withMemory(pdfium, bands * width * height, (pointer) => {
    const bitmap = pdfium.FPDFBitmap_CreateEx(width, height, format, pointer, bands * width);
    pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    pdfium.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, flags);
    pdfium.FPDFBitmap_Destroy(bitmap);
  });
  const data = new Uint8Array(pixels);
  if (data[0] === 255 && isOneTone(data)) checkImagesDecode(pdfium, page);
  return { width, height, data };
}

/** Draws a page again in colour. Its grey scan comes first, since making that is what finds any damage. */
export async function inColour(file: PdfFile, number: number, scan: Omit<Scan, "image">): Promise<Photograph> {
  const { width, height } = photographSize(scan);
  return { ...scan, image: await file.usePage(number, (pdfium, page) => render(pdfium, page, width, height, 3)) };
}
