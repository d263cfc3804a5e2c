import { checkPixels } from "../limits.ts";
import { type PageObject, pixelSize } from "./objects.ts";
import { type Pdfium, withMemory } from "./pdfium.ts";

export const POINTS_PER_INCH = 72;
/** For pages that are not one plain image: print, or the layers of a compressed scan. */
const MIXED = { leastDpi: 300, mostDpi: 600, mostPixels: 60e6 };
/** Some programs give a page any size, so the limits in dpi yield to these in pixels: A4 at 600 dpi, and a long side. */
const SMALL_PAGE = { mostPixels: 35e6, leastSide: 600 };

/** The pixels that a page is read at. */
export interface Plan {
  width: number;
  height: number;
  /** Pixels to a unit of the page. */
  scale: number;
  /** Degrees clockwise to turn the page's image, when the page is that one image, pixel for pixel. */
  wholeImageTurn?: number;
}

interface Picture extends PageObject {
  pixels: [number, number];
  /** Its sides on the page. */
  sides: [number, number];
}

function measure(pdfium: Pdfium, object: PageObject): Picture {
  const [width, height] = pixelSize(pdfium, object.handle);
  checkPixels(width, height);
  const [a, b, c, d] = object.matrix;
  return { ...object, pixels: [width, height], sides: [Math.hypot(a, b), Math.hypot(c, d)] };
}

const fineness = ({ pixels, sides }: Picture): number => Math.max(pixels[0] / sides[0], pixels[1] / sides[1]);

/** Whether an image stands upright, unclipped and with square pixels, on exactly the page's box. */
function fillsPage(pdfium: Pdfium, page: number, picture: Picture): boolean {
  const [left, top, right, bottom] = new Float32Array(
    withMemory(pdfium, 16, (at) => pdfium.FPDF_GetPageBoundingBox(page, at)),
  );
  const wanted = [right - left, 0, 0, top - bottom, left, bottom];
  const scale = fineness(picture);
  const clip = pdfium.FPDFPageObj_GetClipPath(picture.handle);
  return (
    picture.matrix.every((value, i) => Math.abs(value - wanted[i]) * scale < 2) &&
    picture.pixels.every((pixels, axis) => pixels / picture.sides[axis] > 0.98 * scale) &&
    pdfium.FPDFClipPath_CountPaths(clip) <= 0 &&
    pdfium.FPDFPage_GetAnnotCount(page) === 0
  );
}

/**
 * Chooses the scan's own resolution where the page has one.
 * @param masked Whether an image has a mask, which may be finer than the image itself.
 */
export function planPage(pdfium: Pdfium, page: number, objects: PageObject[], masked: boolean): Plan {
  const size = [pdfium.FPDF_GetPageWidthF(page), pdfium.FPDF_GetPageHeightF(page)];
  const area = size[0] * size[1];
  const visible = objects.filter(({ kind }) => kind !== "hidden text");
  const pictures = visible.filter(({ kind }) => kind === "image").map((object) => measure(pdfium, object));
  const large = pictures.filter(({ sides }) => sides[0] * sides[1] > area / 20);
  const finest = Math.max(0, ...large.map(fineness));
  const plain = visible.length === 1 && large.length === 1 && !masked;
  if (plain && fillsPage(pdfium, page, large[0])) {
    const turn = 90 * pdfium.FPDFPage_GetRotation(page);
    const [width, height] = turn % 180 ? large[0].pixels.toReversed() : large[0].pixels;
    return { width, height, scale: width / size[0], wholeImageTurn: turn };
  }
  const least = Math.min(MIXED.leastDpi / POINTS_PER_INCH, Math.sqrt(MIXED.mostPixels / area));
  const most = Math.max(MIXED.mostDpi / POINTS_PER_INCH, Math.sqrt(SMALL_PAGE.mostPixels / area));
  const scale = plain ? finest : Math.max(least, SMALL_PAGE.leastSide / Math.max(...size), Math.min(finest, most));
  const [width, height] = size.map((side) => Math.max(1, Math.round(side * scale)));
  checkPixels(width, height);
  return { width, height, scale };
}
