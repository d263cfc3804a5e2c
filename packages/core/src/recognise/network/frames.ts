/** The most classes that are kept for a frame. */
export const RIVALS = 6;

/**
 * The likeliest classes at each frame, with their chances: RIVALS places a frame, best first, and a chance of 0 in the
 * unused ones. Class 0 is the blank; class i is character i - 1.
 */
export interface Frames {
  count: number;
  labels: Int32Array;
  chances: Float32Array;
}

export function emptyFrames(count: number): Frames {
  const buffer = new ArrayBuffer(8 * RIVALS * count);
  return {
    count,
    labels: new Int32Array(buffer, 0, RIVALS * count),
    chances: new Float32Array(buffer, 4 * RIVALS * count),
  };
}

/** Gives a class its place in a frame, unless that is full of likelier ones. */
export function offer({ labels, chances }: Frames, frame: number, label: number, chance: number): void {
  const first = RIVALS * frame;
  let at = first;
  while (at < first + RIVALS - 1 && chances[at] > 0) at++;
  if (chances[at] >= chance) return;
  for (; at > first && chances[at - 1] < chance; at--) {
    labels[at] = labels[at - 1];
    chances[at] = chances[at - 1];
  }
  labels[at] = label;
  chances[at] = chance;
}

/** 0 for a class that was not kept, and beyond the line's ends. */
export function chanceOf({ count, labels, chances }: Frames, frame: number, label: number): number {
  if (frame < 0 || frame >= count) return 0;
  for (let at = RIVALS * frame, end = at + RIVALS; at < end && chances[at] > 0; at++) {
    if (labels[at] === label) return chances[at];
  }
  return 0;
}

/** A frame's likeliest class; blank beyond the line's ends. */
export function bestAt({ count, labels }: Frames, frame: number): number {
  return frame >= 0 && frame < count ? labels[RIVALS * frame] : 0;
}
