import type { ReadPage } from "@galley/formats/result";

/** The side of a tile of a scan, in pixels as sent. */
export const TILE = 1024;

/** The size at which a scan is shown. The coarser axis of oblong pixels, as in a fax, is stretched. */
export function shownSize(page: Pick<ReadPage, "width" | "height" | "dpi" | "verticalDpi">): [number, number] {
  const { width, height, dpi, verticalDpi } = page;
  const stretch = dpi && verticalDpi ? dpi / verticalDpi : 1;
  return [Math.round(width / Math.min(1, stretch)), Math.round(height * Math.max(1, stretch))];
}
