import type { Box } from "@galley/core/result";
import { distance } from "fastest-levenshtein";

/** The share of the smaller box that the other covers. */
export function overlap(a: Box, b: Box): number {
  const across = Math.min(a[0] + a[2], b[0] + b[2]) - Math.max(a[0], b[0]);
  const down = Math.min(a[1] + a[3], b[1] + b[3]) - Math.max(a[1], b[1]);
  return across > 0 && down > 0 ? (across * down) / Math.min(a[2] * a[3], b[2] * b[3]) : 0;
}

/** A word without what transcribers differ on: letter case, ligatures, the long s and the signs at its ends. */
export function bare(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "");
}

/** Whether two words may be readings of the same ink. */
export function isAlike(one: string, other: string): boolean {
  const [a, b] = [bare(one), bare(other)];
  return a.includes(b) || b.includes(a)
    ? one === other || Boolean(a && b)
    : 2 * distance(a, b) <= Math.max(a.length, b.length);
}
