/**
 * Calls `step` with each index below `count`. V8 compiles a function with a long loop in it twice or more, once for
 * each loop while it runs and then whole, but a short function that is called often only once.
 */
export function repeat(count: number, step: (index: number) => void): void {
  for (let index = 0; index < count; index++) step(index);
}
