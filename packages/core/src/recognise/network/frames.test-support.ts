import { emptyFrames, offer } from "./frames.ts";

/** Frames from the chance of every class at each. */
export function framesWith(rows: number[][]) {
  const frames = emptyFrames(rows.length);
  for (const [frame, row] of rows.entries())
    for (const [label, chance] of row.entries()) offer(frames, frame, label, chance);
  return frames;
}
