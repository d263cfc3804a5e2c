/** Elements. Larger buffers are not kept, so one huge page does not hold its memory for the rest of a run. */
const KEEP_LIMIT = 8_000_000;

/**
 * A buffer that one synchronous routine reuses from call to call, since fresh memory costs a page fault
 * every 4 kB. It comes back with stale contents, and is valid until the next call.
 */
export function scratch<T extends { length: number }>(Kind: new (length: number) => T): (length: number) => T {
  let kept = new Kind(0);
  return (length) => {
    if (length > KEEP_LIMIT) return new Kind(length);
    if (kept.length < length) kept = new Kind(Math.ceil(length * 1.25));
    return kept;
  };
}
