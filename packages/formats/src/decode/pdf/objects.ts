import { type Pdfium, slots, withMemory } from "./pdfium.ts";

/** PDF's [a b c d e f]: x' = a x + c y + e, y' = b x + d y + f. */
export type Matrix = [number, number, number, number, number, number];

export interface PageObject {
  handle: number;
  kind: "image" | "text" | "hidden text" | "other";
  /** From the object's own space to the page's. An image fills the unit square. */
  matrix: Matrix;
}

/** From fpdf_edit.h. */
const TYPES = { text: 1, image: 3, form: 5 };
const TEXT_MODES = { fill: 0, invisible: 3 };

function multiply([a, b, c, d, e, f]: Matrix, [A, B, C, D, E, F]: Matrix): Matrix {
  return [a * A + b * C, a * B + b * D, c * A + d * C, c * B + d * D, e * A + f * C + E, e * B + f * D + F];
}

export function transform([a, b, c, d, e, f]: Matrix, x: number, y: number): [number, number] {
  return [a * x + c * y + e, b * x + d * y + f];
}

export function pixelSize(pdfium: Pdfium, image: number): [number, number] {
  const [width, height] = new Uint32Array(
    withMemory(pdfium, 8, (at) => pdfium.FPDFImageObj_GetImagePixelSize(image, ...slots(at, 4, 0, 1))),
  );
  return [width, height];
}

/** OCR programs hide their text by its rendering mode, or by filling it with no opacity. */
function isInvisible(pdfium: Pdfium, text: number): boolean {
  const mode = pdfium.FPDFTextObj_GetTextRenderMode(text);
  if (mode !== TEXT_MODES.fill) return mode === TEXT_MODES.invisible;
  let known = false;
  const colour = withMemory(pdfium, 16, (at) => {
    known = pdfium.FPDFPageObj_GetFillColor(text, ...slots(at, 4, 0, 1, 2, 3));
  });
  return known && new Uint32Array(colour)[3] === 0;
}

/** What a page draws, in order, with forms opened up. */
export function pageObjects(pdfium: Pdfium, page: number): PageObject[] {
  const visit = (handle: number, outer: Matrix): PageObject[] => {
    const type = pdfium.FPDFPageObj_GetType(handle);
    if (type !== TYPES.image && type !== TYPES.form) {
      const kind = type !== TYPES.text ? "other" : isInvisible(pdfium, handle) ? "hidden text" : "text";
      return [{ handle, kind, matrix: outer }];
    }
    const own = new Float32Array(withMemory(pdfium, 24, (at) => pdfium.FPDFPageObj_GetMatrix(handle, at)));
    const matrix = multiply([...own] as Matrix, outer);
    if (type === TYPES.image) return [{ handle, kind: "image", matrix }];
    return Array.from({ length: pdfium.FPDFFormObj_CountObjects(handle) }, (_, i) =>
      visit(pdfium.FPDFFormObj_GetObject(handle, i), matrix),
    ).flat();
  };
  return Array.from({ length: pdfium.FPDFPage_CountObjects(page) }, (_, i) =>
    visit(pdfium.FPDFPage_GetObject(page, i), [1, 0, 0, 1, 0, 0]),
  ).flat();
}

/** The share of a page that an image must cover to be taken for its scan. */
const SCAN_SHARE = 0.85;

export interface PageContent {
  objects: PageObject[];
  /** Which of the page's images is its scan, counted from 0 in the order of drawing, or -1. It hides all before it. */
  scan: number;
}

/**
 * Also finds the text that lies under the scan, which is how newspaper programmes hide theirs.
 * @param opaque The sizes, as "WxH", of the images that have no mask.
 */
export function pageContent(pdfium: Pdfium, page: number, opaque: Set<string>): PageContent {
  const objects = pageObjects(pdfium, page);
  const area = pdfium.FPDF_GetPageWidthF(page) * pdfium.FPDF_GetPageHeightF(page);
  const images = objects.filter(({ kind }) => kind === "image");
  const scan = images.findLastIndex(
    ({ handle, matrix: [a, b, c, d] }) =>
      Math.abs(a * d - b * c) > SCAN_SHARE * area &&
      opaque.has(pixelSize(pdfium, handle).join("x")) &&
      !pdfium.FPDFPageObj_HasTransparency(handle),
  );
  for (const object of objects.slice(0, Math.max(0, objects.indexOf(images[scan])))) {
    if (object.kind === "text") object.kind = "hidden text";
  }
  return { objects, scan };
}
