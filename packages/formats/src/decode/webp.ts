/** An animation has an ANMF chunk for each frame, and a still picture has none. */
export function webpFrameCount(bytes: Buffer): number {
  let frames = 0;
  for (let start = 12; start + 8 <= bytes.length; ) {
    if (bytes.toString("latin1", start, start + 4) === "ANMF") frames++;
    start += 8 + 2 * Math.ceil(bytes.readUInt32LE(start + 4) / 2);
  }
  return Math.max(1, frames);
}
