import { scratch } from "../../numeric/scratch.ts";
import type { Rect } from "../../regions/boxes.ts";
import type { Ink } from "./binarise.ts";

const seenBuffer = scratch(Uint8Array);
const pixelBuffer = scratch(Int32Array);

/** Visits the 8-connected components of the ink inside a rectangle. Pixel indices are valid during the visit. */
export function eachComponent({ data, width }: Ink, within: Rect, visit: (pixels: Int32Array) => void): void {
  const { left, top, right, bottom } = within;
  const seen = seenBuffer(data.length).fill(0, top * width, bottom * width);
  const pixels = pixelBuffer(data.length);
  for (let row = top * width; row < bottom * width; row += width) {
    for (let seed = row + left; seed < row + right; seed++) {
      if (!data[seed] || seen[seed]) continue;
      let count = 1;
      pixels[0] = seed;
      seen[seed] = 1;
      for (let next = 0; next < count; next++) {
        const y = (pixels[next] / width) | 0;
        const x = pixels[next] - y * width;
        for (let v = Math.max(top, y - 1); v < Math.min(bottom, y + 2); v++) {
          for (let at = v * width + Math.max(left, x - 1), end = v * width + Math.min(right, x + 2); at < end; at++) {
            if (!data[at] || seen[at]) continue;
            seen[at] = 1;
            pixels[count++] = at;
          }
        }
      }
      visit(pixels.subarray(0, count));
    }
  }
}

/** The box of the ink between two columns; it has no height when there is none. */
export function inkBox({ data, width, height }: Ink, from: number, to: number): Rect {
  const box = { left: to, top: height, right: from, bottom: 0 };
  for (let y = 0; y < height; y++) {
    for (let x = from; x < to; x++) {
      if (!data[y * width + x]) continue;
      box.left = Math.min(box.left, x);
      box.right = Math.max(box.right, x + 1);
      box.top = Math.min(box.top, y);
      box.bottom = y + 1;
    }
  }
  return box.bottom > 0 ? box : { left: from, top: 0, right: to, bottom: 0 };
}
