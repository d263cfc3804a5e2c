import { cut, damaged } from "../errors.ts";

const BLOCKS = { extension: 0x21, image: 0x2c, end: 0x3b };

/** Follows the blocks to the end mark (GIF89a, sections 18 to 27), since the decoder shows what it has of a cut file. */
export function gifFrameCount(bytes: Buffer): number {
  const palette = (flags: number): number => (flags & 0x80 ? 3 << ((flags & 7) + 1) : 0);
  let frames = 0;
  for (let at = 13 + palette(bytes[10]); bytes[at] !== BLOCKS.end; at++) {
    if (at >= bytes.length) throw cut("the GIF has no end mark");
    if (bytes[at] === BLOCKS.image) frames++;
    else if (bytes[at] !== BLOCKS.extension) throw damaged("the GIF has an unknown block");
    at += bytes[at] === BLOCKS.image ? 11 + palette(bytes[at + 9]) : 2;
    while (bytes[at]) at += bytes[at] + 1;
  }
  if (frames === 0) throw damaged("the GIF has no image");
  return frames;
}
