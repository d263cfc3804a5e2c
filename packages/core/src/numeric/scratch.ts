/** Elements. Larger buffers are not kept, so one huge page does not hold its memory for the rest of a run. */
const KEEP_LIMIT = 8_000_000;

/**
 * A buffer that one synchronous routine reuses from call to call, since fresh memory costs a page fault
 * every 4 kB. It comes back with stale contents unless `cleared`, and is valid until the next call.
 */
export function scratch<T extends { length: number; fill(value: number, start: number, end: number): T }>(
  Kind: new (length: number) => T,
): (length: number, cleared?: boolean) => T {
  let kept = new Kind(0);
  return (length, cleared = false) => {
    if (length > KEEP_LIMIT) return new Kind(length);
    if (kept.length < length) kept = new Kind(Math.ceil(length * 1.25));
    else if (cleared) kept.fill(0, 0, length);
    return kept;
  };
}
