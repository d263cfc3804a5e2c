import type { Diagnostics } from "../result.ts";

type Stage = keyof Diagnostics["milliseconds"];

/** Adds up the time spent in each stage. */
export class Stopwatch {
  readonly milliseconds: Diagnostics["milliseconds"] = { decode: 0, regions: 0, lines: 0, layout: 0, recognise: 0 };
  private last = performance.now();

  /** Charges the time since the last call to a stage. */
  lap(stage: Stage): void {
    const now = performance.now();
    this.milliseconds[stage] += now - this.last;
    this.last = now;
  }
}
