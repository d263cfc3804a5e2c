import { type GreyImage, greyImage } from "../image/grey.ts";
import type { Rect } from "../regions/boxes.ts";
import type { Glyph } from "./glyphs.ts";
import type { Colour, Octave } from "./picture.ts";

/** A word cut out of a photograph as dark print on white paper. */
export interface Patch extends GreyImage {
  /** Its corner, in its own pixels, and how many of those there are to one of the glyphs'. */
  left: number;
  top: number;
  zoom: number;
}

/** The grey that the ink's colour becomes. The ground's becomes white. */
const INK = 40;
/** Colour is recorded at half the resolution of brightness or less, so it counts for less. */
const TRUST: Colour = [1, 0.6, 0.6];

/** A colour of the glyphs around x, so that shadows and letters of several colours are followed. */
function colourAt(glyphs: Glyph[], next: number, x: number, side: "ink" | "ground"): Colour {
  const [a, b] = [glyphs[Math.max(0, next - 1)], glyphs[Math.min(glyphs.length - 1, next)]];
  const share = a.x === b.x ? 0 : (x - a.x) / (b.x - a.x);
  const [from, to] = [a[side], b[side]];
  return [0, 1, 2].map((k) => from[k] + share * (to[k] - from[k])) as Colour;
}

/**
 * Projects each pixel's colour on the line from the ground's to the ink's.
 * @param box In the glyphs' pixels, as is `zoom` of the octave's.
 */
export function cutPatch({ planes }: Octave, zoom: number, box: Rect, glyphs: Glyph[]): Patch {
  const { width: stride, height: rows } = planes[0];
  const [light, red, blue] = planes.map((plane) => plane.data);
  const left = Math.max(0, Math.floor(box.left * zoom));
  const top = Math.max(0, Math.floor(box.top * zoom));
  const width = Math.max(1, Math.min(stride, Math.ceil(box.right * zoom)) - left);
  const height = Math.max(1, Math.min(rows, Math.ceil(box.bottom * zoom)) - top);
  const patch = greyImage(width, height);
  const out = new Uint8ClampedArray(patch.data.buffer);
  for (let start = 0, next = 0; start < width; start += 4) {
    const x = (left + start + 2) / zoom;
    while (next < glyphs.length && glyphs[next].x <= x) next++;
    const ink = colourAt(glyphs, next, x, "ink");
    const ground = colourAt(glyphs, next, x, "ground");
    const axis = TRUST.map((trust, k) => trust * (ground[k] - ink[k]));
    const along = (colour: Colour): number => axis[0] * colour[0] + axis[1] * colour[1] + axis[2] * colour[2];
    const gain = (255 - INK) / Math.max(20, along(ground) - along(ink));
    const offset = 255 - gain * along(ground);
    const [a, b, c] = axis.map((weight) => gain * weight);
    const across = Math.min(4, width - start);
    for (let y = 0; y < height; y++) {
      for (let to = y * width + start, at = (top + y) * stride + left + start, end = to + across; to < end; to++, at++)
        out[to] = offset + a * light[at] + b * red[at] + c * blue[at];
    }
  }
  return { ...patch, left, top, zoom };
}
