/** Parts of a decoded page, for people to look at. Boxes are in the supplied pixels, like a result's. */

import { crop, turn, type View } from "@galley/core/image";
import { cutOutLine } from "@galley/core/learn";
import { clamp } from "@galley/core/numeric";
import type { Box, Point } from "@galley/core/result";
import { uprightPoint } from "@galley/core/result";
import type { Scan } from "@galley/formats/decode";
import { fromPixels } from "@galley/formats/decode";
import type { LineOrder, TileOrder } from "./protocol.ts";

/** In line heights: the paper shown to the left and right of a line. */
const MARGIN = 0.15;
/** In x-heights. */
const LINE_HEIGHT = 2.2;
/** Shares of a line's height: what lies above the baseline, and what is kept however small its x-height seems. */
const [ABOVE, LEAST_KEPT] = [0.73, 0.8];

/** The pixels of the decoded image that a box covers, at least one. */
function areaOf({ image, width, height }: Scan, [x, y, across, down]: Box): Box {
  const span = (start: number, length: number, size: number, scale: number): Point => {
    const from = clamp(Math.round(start * scale), 0, size - 1);
    return [from, clamp(Math.round((start + length) * scale), from + 1, size) - from];
  };
  const [left, wide] = span(x, across, image.width, image.width / width);
  const [top, tall] = span(y, down, image.height, image.height / height);
  return [left, top, wide, tall];
}

export function drawTile(scan: Scan, { box, size }: Pick<TileOrder, "box" | "size">): Promise<Buffer> {
  const [left, top, width, height] = areaOf(scan, box);
  return fromPixels(scan.image.data, scan.image.width, scan.image.height, 1)
    .extract({ left, top, width, height })
    .resize(...size, { fit: "fill" })
    .toColourspace("b-w")
    .jpeg({ quality: 85, optimiseCoding: false })
    .toBuffer();
}

/** A PNG of one line, upright and straightened along its baseline. */
export function drawLine(scan: Scan, { line, rotation }: Pick<LineOrder, "line" | "rotation">): Promise<Buffer> {
  const [x, y, across, down] = line.box;
  const reach = Math.min(across, down);
  const [left, top, width, height] = areaOf(scan, [x - reach, y - reach, across + 2 * reach, down + 2 * reach]);
  const around: View = { image: crop(scan.image, left, top, width, height), toSupplied: (u, v) => [u, v] };
  const { image } = rotation === 0 ? around : turn(around, rotation);
  const place = (point: Point): Point => {
    const [u, v] = [
      (point[0] * scan.image.width) / scan.width - left,
      (point[1] * scan.image.height) / scan.height - top,
    ];
    return uprightPoint([u, v], { width, height, rotation });
  };
  const [[x0, y0], [x1, y1]] = [place([x, y]), place([x + across, y + down])];
  const baseline = line.baseline.map(place);
  const levels = baseline.map(([, level]) => level);
  const [highest, lowest] = [Math.min(...levels), Math.max(...levels)];
  const tall = Math.abs(y1 - y0) - (lowest - highest);
  // A box grows with any speck that joins the line, and would then show parts of the lines beside it.
  const xHeight = ((line.direction.bottom[0] - line.direction.top[1]) * scan.image.height) / scan.height;
  const room = Math.max(LINE_HEIGHT * xHeight, LEAST_KEPT * tall);
  const rect = {
    left: Math.max(0, Math.min(x0, x1) - MARGIN * tall),
    right: Math.min(image.width, Math.max(x0, x1) + MARGIN * tall),
    top: Math.max(Math.min(y0, y1), highest - ABOVE * room),
    bottom: Math.min(Math.max(y0, y1), lowest + (1 - ABOVE) * room),
  };
  const cut = cutOutLine(image, rect, baseline);
  return fromPixels(cut.data, cut.width, cut.height, 1).toColourspace("b-w").png({ compressionLevel: 3 }).toBuffer();
}
