const FIRST_MS = 500;
const LONGEST_MS = 30_000;

/** How long to wait after the nth failed try. Jitter keeps a fleet from coming back all at once. */
export function backoffMs(tries: number): number {
  return Math.round(Math.min(LONGEST_MS, FIRST_MS * 2 ** (tries - 1)) * (0.5 + Math.random() / 2));
}
