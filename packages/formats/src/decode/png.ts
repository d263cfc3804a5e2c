import { cut } from "../errors.ts";
import { type Density, INCHES_PER_METRE } from "./scan.ts";

/** The bodies of a PNG's chunks of one type. */
export function pngChunks(bytes: Buffer, type: string): Buffer[] {
  const bodies: Buffer[] = [];
  for (let start = 8; start + 12 <= bytes.length; ) {
    const name = bytes.toString("latin1", start + 4, start + 8);
    if (name === "IEND") return bodies;
    const end = start + 8 + bytes.readUInt32BE(start);
    if (name === type) bodies.push(bytes.subarray(start + 8, end));
    start = end + 4;
  }
  throw cut("the PNG has no end chunk");
}

export function pngDensity(bytes: Buffer): Density | undefined {
  const [body] = pngChunks(bytes, "pHYs");
  if (body?.[8] !== 1) return undefined;
  return [body.readUInt32BE(0) / INCHES_PER_METRE, body.readUInt32BE(4) / INCHES_PER_METRE];
}
