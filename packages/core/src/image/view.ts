import type { Rect } from "../regions/boxes.ts";
import type { Point } from "../result.ts";
import { type GreyImage, greyImage } from "./grey.ts";

/** An image made from the supplied one, and the way back to that one's pixels. */
export interface View {
  image: GreyImage;
  toSupplied: (x: number, y: number) => Point;
}

/** Where a point of a turned image lay in the image before it was turned clockwise. */
export function beforeTurn(x: number, y: number, degrees: number, { width, height }: Omit<GreyImage, "data">): Point {
  if (degrees === 90) return [y, height - x];
  if (degrees === 180) return [width - x, height - y];
  return degrees === 270 ? [width - y, x] : [x, y];
}

export function rectBeforeTurn(rect: Rect, degrees: number, size: Omit<GreyImage, "data">): Rect {
  if (degrees === 0) return rect;
  const [x0, y0] = beforeTurn(rect.left, rect.top, degrees, size);
  const [x1, y1] = beforeTurn(rect.right, rect.bottom, degrees, size);
  return { left: Math.min(x0, x1), top: Math.min(y0, y1), right: Math.max(x0, x1), bottom: Math.max(y0, y1) };
}

export function rectAfterTurn(rect: Rect, degrees: number, { width, height }: Omit<GreyImage, "data">): Rect {
  return rectBeforeTurn(
    rect,
    (360 - degrees) % 360,
    degrees % 180 ? { width: height, height: width } : { width, height },
  );
}

/** Turns a view clockwise by a quarter, a half or three quarters. */
export function turn({ image, toSupplied }: View, degrees: 90 | 180 | 270): View {
  const { width, height, data } = image;
  if (degrees === 180) {
    return {
      image: { width, height, data: data.toReversed() },
      toSupplied: (x, y) => toSupplied(width - x, height - y),
    };
  }
  const turned = greyImage(height, width);
  const out = turned.data;
  // In bands of rows, so that both images stay in the cache.
  for (let band = 0; band < height; band += 32) {
    const end = Math.min(height, band + 32);
    for (let x = 0; x < width; x++) {
      if (degrees === 90) for (let y = band; y < end; y++) out[x * height + height - 1 - y] = data[y * width + x];
      else for (let y = band; y < end; y++) out[(width - 1 - x) * height + y] = data[y * width + x];
    }
  }
  return {
    image: turned,
    toSupplied: (x, y) => (degrees === 90 ? toSupplied(y, height - x) : toSupplied(width - y, x)),
  };
}

/** Rotates a view so that lines of the given slope come out level. The corners that open are filled with `paper`. */
export function level({ image, toSupplied }: View, slope: number, paper: number): View {
  const { width, height, data } = image;
  const cos = 1 / Math.hypot(1, slope);
  const sin = slope * cos;
  const result = greyImage(
    Math.ceil(width * cos + height * Math.abs(sin)),
    Math.ceil(height * cos + width * Math.abs(sin)),
    paper,
  );
  const source = (x: number, y: number): Point => {
    const u = x - result.width / 2;
    const v = y - result.height / 2;
    return [width / 2 + u * cos - v * sin, height / 2 + u * sin + v * cos];
  };
  const out = result.data;
  for (let row = 0; row < result.height; row++) {
    const start = source(0.5, row + 0.5);
    let x = start[0] - 0.5;
    let y = start[1] - 0.5;
    for (let to = row * result.width, end = to + result.width; to < end; to++, x += cos, y += sin) {
      if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) continue;
      const at = (y | 0) * width + (x | 0);
      const across = x - (x | 0);
      const upper = data[at] + across * (data[at + 1] - data[at]);
      const lower = data[at + width] + across * (data[at + width + 1] - data[at + width]);
      out[to] = upper + (y - (y | 0)) * (lower - upper) + 0.5;
    }
  }
  return { image: result, toSupplied: (x, y) => toSupplied(...source(x, y)) };
}

export function crop(image: GreyImage, left: number, top: number, width: number, height: number): GreyImage {
  const result = greyImage(width, height);
  for (let y = 0, at = top * image.width + left; y < height; y++, at += image.width) {
    result.data.set(image.data.subarray(at, at + width), y * width);
  }
  return result;
}

export function invert({ width, height, data }: GreyImage): GreyImage {
  const result = greyImage(width, height);
  for (let i = 0; i < data.length; i++) result.data[i] = 255 - data[i];
  return result;
}
