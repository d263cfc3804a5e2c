/** Makes a patch of the page into a small page of its own: black on white, with nothing else on it. */
import type { Patch } from "../audit/audit.ts";
import { type GreyImage, greyImage } from "../image/grey.ts";
import { clamp } from "../numeric/statistics.ts";
import { type Rect, sharedArea } from "../regions/boxes.ts";

export interface CutOut {
  image: GreyImage;
  /** Where it lies on the page. Its margins may hang over the page's edge. */
  place: Rect;
}

/** The share of the contrast, next to the ground, that is taken for grain. */
const GRAIN = 0.12;

function whole({ left, top, right, bottom }: Rect): Rect {
  return { left: Math.floor(left), top: Math.floor(top), right: Math.ceil(right), bottom: Math.ceil(bottom) };
}

function grown({ left, top, right, bottom }: Rect, by: number): Rect {
  return whole({ left: left - by, top: top - by, right: right + by, bottom: bottom + by });
}

function within(rect: Rect, { left, top, right, bottom }: Rect): Rect {
  return {
    left: clamp(rect.left, left, right),
    top: clamp(rect.top, top, bottom),
    right: clamp(rect.right, left, right),
    bottom: clamp(rect.bottom, top, bottom),
  };
}

function copyRow(from: Uint8Array, start: number, to: Uint8Array, at: number, count: number, tones: Uint8Array): void {
  for (let i = 0; i < count; i++) to[at + i] = tones[from[start + i]];
}

/** @param read The boxes of words, which are left out. */
export function cutOut(page: GreyImage, patch: Patch, read: Rect[]): CutOut {
  const thickness = Math.min(patch.right - patch.left, patch.bottom - patch.top);
  const inner = within(grown(patch, Math.min(0.12 * thickness, 12)), {
    left: 0,
    top: 0,
    right: page.width,
    bottom: page.height,
  });
  const place = grown(inner, Math.min(0.6 * thickness, 40) + 4);
  const image = greyImage(place.right - place.left, place.bottom - place.top, 255);
  const inkOf = (grey: number): number => ((grey - patch.ground) / (patch.ink - patch.ground) - GRAIN) / (1 - GRAIN);
  const tones = new Uint8Array(256).map((_, grey) => 255 - 255 * clamp(inkOf(grey), 0, 1));
  const offset = (x: number, y: number): number => (y - place.top) * image.width + x - place.left;
  for (let y = inner.top; y < inner.bottom; y++)
    copyRow(page.data, y * page.width + inner.left, image.data, offset(inner.left, y), inner.right - inner.left, tones);
  for (const word of read.filter((rect) => sharedArea(rect, inner) > 0)) {
    const { left, top, right, bottom } = within(whole(word), inner);
    for (let y = top; y < bottom; y++) image.data.fill(255, offset(left, y), offset(right, y));
  }
  return { image, place };
}
