/** BMP and PNM files, written plainly from their specifications. */
import type { GreyImage } from "#core/image/grey";

export interface BmpStyle {
  bits: 1 | 4 | 8 | 16 | 24 | 32;
  runs?: boolean;
  masks?: boolean;
  topDown?: boolean;
  os2?: boolean;
}

function packed(values: number[], bits: number): number[] {
  const bytes = Array(Math.ceil((values.length * bits) / 8)).fill(0);
  for (const [i, value] of values.entries()) bytes[(i * bits) >> 3] |= value << (8 - bits - ((i * bits) % 8));
  return bytes;
}

/** A run where ten pixels are equal, and a literal where they are not. */
function runsOf(values: number[], bits: number): number[] {
  const codes: number[] = [];
  for (let x = 0; x < values.length; x += 10) {
    const ten = values.slice(x, x + 10);
    const literal = packed(ten, bits);
    if (ten.every((value) => value === ten[0])) codes.push(10, literal[0]);
    else codes.push(0, 10, ...literal, ...(literal.length % 2 ? [0] : []));
  }
  return [...codes, 0, 0];
}

/** At 300 dpi. The width must be a multiple of ten for runs. */
export function bmpOf({ data, width, height }: GreyImage, { bits, runs, masks, topDown, os2 }: BmpStyle): Buffer {
  const wide = (tone: number): number[] => {
    const word = masks ? (tone >> 3) * 0x801 + (tone >> 2) * 0x20 : (tone >> 3) * 0x421;
    return bits === 16 ? [word & 255, word >> 8] : [tone, tone, tone, 0].slice(0, bits / 8);
  };
  const rows = Array.from({ length: height }, (_, y) => {
    const levels = data.subarray(y * width, (y + 1) * width);
    if (bits === 24) return Buffer.alloc(4 * Math.ceil((3 * width) / 4)).map((_, i) => levels[(i / 3) | 0]);
    const tones = [...levels];
    // The palette runs from white to black, so that a reader which ignores it is found out.
    const indexes = tones.map((tone) => (255 - tone) >> (8 - bits));
    if (runs) return Buffer.from(runsOf(indexes, bits));
    const row = Buffer.from(bits > 8 ? tones.flatMap(wide) : packed(indexes, bits));
    return Buffer.concat([row], 4 * Math.ceil(row.length / 4));
  });
  const palette = Array.from({ length: bits > 8 ? 0 : 2 ** bits }, (_, i) =>
    Buffer.alloc(os2 ? 3 : 4, 255 - Math.round((255 * i) / (2 ** bits - 1))),
  );
  const coding = masks ? 3 : runs ? (bits === 8 ? 1 : 2) : 0;
  const fields = os2
    ? [12, width + (height << 16), 1 + (bits << 16)]
    : [
        40,
        width,
        topDown ? -height : height,
        1 + (bits << 16),
        coding,
        0,
        11811,
        11811,
        0,
        0,
        ...(masks ? [0xf800, 0x7e0, 0x1f] : []),
      ];
  const head = Buffer.concat([Buffer.from(Int32Array.from(fields).buffer), ...palette]);
  const start = Buffer.from(Int32Array.of(0, 0, 14 + head.length).buffer);
  return Buffer.concat([
    Buffer.from("BM"),
    start,
    head,
    ...(topDown ? rows : rows.reverse()),
    Buffer.from(runs ? [0, 1] : []),
  ]);
}

export function pnmOf({ data, width, height }: GreyImage, kind: 1 | 2 | 3 | 4 | 5 | 6, most = 255): Buffer {
  const isBits = kind % 3 === 1;
  const head = Buffer.from(`P${kind}\n# A comment\n${width} ${height}\n${isBits ? "" : `${most}\n`}`);
  const samples = [...data].flatMap((tone) =>
    Array(kind % 3 ? 1 : 3).fill(isBits ? Number(tone < 128) : Math.round((tone * most) / 255)),
  );
  if (kind < 4) return Buffer.concat([head, Buffer.from(samples.join(isBits ? "" : " "))]);
  const rows = (): number[] =>
    Array.from({ length: height }, (_, y) => packed(samples.slice(y * width, (y + 1) * width), 1)).flat();
  return Buffer.concat([
    head,
    Buffer.from(isBits ? rows() : most > 255 ? samples.flatMap((value) => [value >> 8, value & 255]) : samples),
  ]);
}
