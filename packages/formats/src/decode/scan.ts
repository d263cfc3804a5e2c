import type { GreyImage } from "@galley/core/image";
import { LONGEST_SIDE, type SceneImage } from "@galley/core/image";
import type { Box, Point } from "@galley/core/result";
import { checkPixels } from "./limits.ts";

export interface Resolution {
  /** Null when the source states none that can be believed. */
  dpi: number | null;
  /** Present only when the pixels are not square. */
  verticalDpi?: number;
}

/** A word that a PDF page already has as text. */
export interface ExistingWord {
  text: string;
  box: Box;
  baseline: [Point, Point];
  /** Words of one line, as the PDF's reader sees it, share a number. */
  line: number;
  /** It is invisible or lies under the scan, as an earlier OCR program's words do. */
  hidden: boolean;
  /** Tells the page's fonts apart. */
  font: number;
  /** Its font does not say which characters its codes stand for, so they were guessed. */
  unmapped: boolean;
}

export interface Scan extends Resolution {
  /** In the supplied pixels. */
  existingWords?: ExistingWord[];
  /** Has square pixels, and may be larger or smaller than the supplied page. */
  image: GreyImage;
  /** The supplied page's pixels, as a viewer shows them. */
  width: number;
  height: number;
  /** The source is known to have had no colour to lose. */
  colourless?: boolean;
}

/** A page in colour, for scene mode. */
export interface Photograph extends Omit<Scan, "image"> {
  image: SceneImage;
}

export interface Document {
  pageCount: number;
  /** Counts from 1. A bad page throws a SourceError and leaves the others readable. */
  page(number: number): Promise<Scan>;
  /** The same page in colour, and no larger than scene mode can use. */
  photograph(number: number): Promise<Photograph>;
  close(): void;
}

/** Dots per inch across and down, as a header states them. */
export type Density = [x: number, y: number];

export const INCHES_PER_METRE = 1 / 0.0254;

/** Programs write 72 or less when they do not know, and no scanner passes 6400. */
const believable = (dpi: number): boolean => dpi > 72.5 && dpi <= 6400;

export function resolution([x, y]: Density): Resolution {
  const [dpi, verticalDpi] = [x, y].map((value) => {
    // Metric headers cannot hold 300 dpi exactly.
    return Math.abs(value - Math.round(value)) < 0.3 ? Math.round(value) : Number(value.toFixed(1));
  });
  const stretch = Math.max(x / y, y / x);
  // The most oblong fax mode, 204 x 98, is near 2.
  if (!believable(x) || !believable(y) || stretch > 2.5) return { dpi: null };
  return dpi === verticalDpi ? { dpi } : { dpi, verticalDpi };
}

/** The size at which a page's pixels are square, when it is worth stretching the coarser axis to get there. */
export function squareSize({
  width,
  height,
  dpi,
  verticalDpi,
}: Omit<Scan, "image">): { width: number; height: number } | undefined {
  // 204 x 196 is near enough, and resampling would only blur it.
  if (!dpi || !verticalDpi || Math.abs(dpi / verticalDpi - 1) < 0.1) return undefined;
  const fine = Math.max(dpi, verticalDpi);
  const size = { width: Math.round((width * fine) / dpi), height: Math.round((height * fine) / verticalDpi) };
  checkPixels(size.width, size.height);
  return size;
}

/** The size at which a page is decoded as a photograph. */
export function photographSize(page: Omit<Scan, "image">): { width: number; height: number } {
  const { width, height } = squareSize(page) ?? page;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}
