/** Entry point: images, and the plain geometry on them. */

export { LUMA, lumaOf } from "./image/colour.ts";
export * from "./image/grey.ts";
export * from "./image/text-size.ts";
export * from "./image/view.ts";
export type { Rect } from "./regions/boxes.ts";
export * from "./scene/picture.ts";
