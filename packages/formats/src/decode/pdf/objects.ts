import { type Pdfium, slots, withMemory } from "./pdfium.ts";

/** PDF's [a b c d e f]: x' = a x + c y + e, y' = b x + d y + f. */
export type Matrix = [number, number, number, number, number, number];

export interface PageObject {
  handle: number;
  /** The form that holds it, unless the page does. */
  form?: number;
  kind: "image" | "invisible text" | "other";
  /** From the object's own space to the page's. An image fills the unit square. */
  matrix: Matrix;
}

/** From fpdf_edit.h. */
const TYPES = { text: 1, image: 3, form: 5 };
const TEXT_MODES = { fill: 0, invisible: 3 };

function multiply([a, b, c, d, e, f]: Matrix, [A, B, C, D, E, F]: Matrix): Matrix {
  return [a * A + b * C, a * B + b * D, c * A + d * C, c * B + d * D, e * A + f * C + E, e * B + f * D + F];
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
  const visit = (handle: number, outer: Matrix, form?: number): PageObject[] => {
    const type = pdfium.FPDFPageObj_GetType(handle);
    if (type !== TYPES.image && type !== TYPES.form) {
      const invisible = type === TYPES.text && isInvisible(pdfium, handle);
      return [{ handle, form, kind: invisible ? "invisible text" : "other", matrix: outer }];
    }
    const own = new Float32Array(withMemory(pdfium, 24, (at) => pdfium.FPDFPageObj_GetMatrix(handle, at)));
    const matrix = multiply([...own] as Matrix, outer);
    if (type === TYPES.image) return [{ handle, form, kind: "image", matrix }];
    return Array.from({ length: pdfium.FPDFFormObj_CountObjects(handle) }, (_, i) =>
      visit(pdfium.FPDFFormObj_GetObject(handle, i), matrix, handle),
    ).flat();
  };
  return Array.from({ length: pdfium.FPDFPage_CountObjects(page) }, (_, i) =>
    visit(pdfium.FPDFPage_GetObject(page, i), [1, 0, 0, 1, 0, 0]),
  ).flat();
}
