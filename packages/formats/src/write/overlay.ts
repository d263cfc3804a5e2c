import { cornersOf } from "@galley/core/blocks";
import type { GreyImage } from "@galley/core/image";
import type { BlockType, PageReading, PageTrace, Point } from "@galley/core/result";
import { fromPixels } from "../decode/vips.ts";
import { Canvas, type Colour } from "./canvas.ts";

const REGION: Colour = [0, 150, 60];
const LINK: Colour = [230, 30, 30];
/** Ascender line, x-height line, baseline and descender line. */
const DIRECTIONS: Colour[] = [
  [240, 150, 0],
  [0, 170, 220],
  [20, 60, 230],
  [170, 60, 220],
];
const ENERGY: Colour = [170, 0, 90];
const UNCOVERED: Colour = [255, 0, 255];
const BLOCKS: Record<BlockType, Colour> = {
  paragraph: [0, 90, 160],
  heading: [200, 60, 0],
  header: [110, 110, 110],
  footer: [110, 110, 110],
  "page-number": [0, 0, 0],
  footnote: [120, 80, 20],
  marginalia: [130, 0, 200],
  caption: [0, 130, 130],
  table: [0, 120, 0],
  picture: [190, 160, 0],
  separator: [255, 120, 160],
};
/** Small pages are enlarged so that the marks do not bury the print, and huge ones reduced so that they open. */
const PIXELS = { least: 3e6, most: 40e6 };

/** A PNG of the page under the search's working. The trace is in the supplied pixels, like the reading. */
export async function drawOverlay(image: GreyImage, reading: PageReading, trace: PageTrace): Promise<Uint8Array> {
  const area = image.width * image.height;
  const zoom = Math.min(3, Math.sqrt(Math.min(Math.max(area, PIXELS.least), PIXELS.most) / area));
  const [width, height] = [image.width, image.height].map((side) => Math.ceil(side * zoom));
  const faded = fromPixels(image.data, image.width, image.height, 1).resize(width, height, { fit: "fill" });
  const canvas = new Canvas(await faded.linear(0.6, 102).raw().toBuffer(), width, height);
  const place = ([x, y]: Point): Point => [(x * width) / reading.width, (y * height) / reading.height];
  const draw = (from: Point, to: Point, thickness: number, colour: Colour): void =>
    canvas.line(place(from), place(to), thickness, colour);
  const outline = (corners: Point[], thickness: number, colour: Colour): void => {
    for (const [i, corner] of corners.entries()) draw(corner, corners[(i + 1) % corners.length], thickness, colour);
  };

  for (const corners of trace.regions) outline(corners, 1, REGION);
  for (const lines of trace.directions) {
    for (const [i, [from, to]] of lines.entries()) draw(from, to, 1, DIRECTIONS[i]);
  }
  for (const [from, to] of trace.links) draw(from, to, 2, LINK);
  for (const box of reading.diagnostics.uncovered) outline(cornersOf(box), 3, UNCOVERED);
  for (const { box, energy } of reading.lines) {
    const dot = Math.min(5, Math.max(2, Math.round((Math.min(box[2], box[3]) * height) / reading.height / 12)));
    canvas.label(energy.total.toFixed(1), place([box[0] - 2, box[1]]), dot, ENERGY);
  }
  for (const [i, { type, polygon, box, cells = [] }] of reading.blocks.entries()) {
    for (const cell of cells) outline(cell.polygon ?? cornersOf(cell.box), 1, BLOCKS.table);
    outline(polygon, 3, BLOCKS[type]);
    if (type !== "separator") canvas.label(String(i), place([box[0] + box[2], box[1]]), 4, BLOCKS[type]);
  }
  return fromPixels(canvas.data, width, height, 3).png({ compressionLevel: 2 }).toBuffer();
}
