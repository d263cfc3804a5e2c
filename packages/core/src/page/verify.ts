import type { Candidate } from "../layout/assemble.ts";
import type { Reading } from "../recognise/line-reader.ts";

export interface ReadLine {
  candidate: Candidate;
  reading: Reading;
}

/** Whether a line reads as text on its own evidence. */
export function isText({ candidate, reading }: ReadLine, usualXHeight: number): boolean {
  const characters = reading.text.replace(/[^\p{L}\d]/gu, "").length;
  const size = candidate.xHeight / usualXHeight;
  if (characters === 0) return false;
  if (characters >= 10) return reading.clarity > 0.7;
  if (characters >= 4) return reading.clarity > 0.8;
  return reading.clarity > 0.9 && size > 0.6 && size < 3;
}

export function verify(lines: ReadLine[], page: { xHeight: number }): ReadLine[] {
  return lines.filter((line) => isText(line, page.xHeight));
}
