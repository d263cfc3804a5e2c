import type { Bitmap } from "./outline.ts";

/** Ink coverage from 0 to 1, before it is printed and scanned. */
export interface Sheet {
  width: number;
  height: number;
  ink: Float32Array;
}

export function blankSheet(width: number, height: number): Sheet {
  return { width, height, ink: new Float32Array(width * height) };
}

/** Prints a bitmap with its pen at (x, y); `strength` scales its ink and `fade` weakens it from top to bottom. */
export function stamp(sheet: Sheet, bitmap: Bitmap, x: number, y: number, strength = 1, fade = 0): void {
  const left = Math.round(x) + bitmap.left;
  const top = Math.round(y) + bitmap.top;
  const from = Math.max(0, -left);
  const to = Math.min(bitmap.width, sheet.width - left);
  const { ink } = sheet;
  for (let row = Math.max(0, -top); row < Math.min(bitmap.height, sheet.height - top); row++) {
    const weight = strength * (1 - fade * (row / bitmap.height - 0.5));
    const source = row * bitmap.width;
    const target = (top + row) * sheet.width + left;
    for (let column = from; column < to; column++) {
      const value = bitmap.ink[source + column] * weight;
      if (value > ink[target + column]) ink[target + column] = value;
    }
  }
}

export function rectangle(width: number, height: number): Bitmap {
  const size = { width: Math.max(1, Math.round(width)), height: Math.max(1, Math.round(height)) };
  return { left: 0, top: 0, ...size, ink: new Float32Array(size.width * size.height).fill(1) };
}

export function disc(radius: number): Bitmap {
  const reach = Math.ceil(radius);
  const size = 2 * reach + 1;
  const ink = Float32Array.from({ length: size * size }, (_, i) => {
    const inside = radius + 0.5 - Math.hypot((i % size) - reach, Math.floor(i / size) - reach);
    return Math.min(1, Math.max(0, inside));
  });
  return { left: -reach, top: -reach, width: size, height: size, ink };
}
