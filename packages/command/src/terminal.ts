import { printable } from "@galley/formats";
import type { Tally } from "@galley/storage";

export const EXIT = { someFailed: 1, couldNotRun: 2 };

export const TABLE_STYLE = { head: [], border: [], compact: true };

export interface Progress {
  update(finished: number, total: number, note: string): void;
  /** Prints a line above the bar. */
  say(message: string): void;
  stop(): void;
}

/** File names may hold escape sequences, which must not reach a terminal. */
export function warn(message: string): void {
  console.error(printable(message));
}

/** A bar on standard error when a person is watching it, and nothing otherwise. */
export async function startProgress(): Promise<Progress> {
  if (!process.stderr.isTTY) return { update() {}, say: warn, stop() {} };
  const { default: cliProgress } = await import("cli-progress");
  const { default: prettyMs } = await import("pretty-ms");
  const format = "{bar} {value}/{total} sources, {note}{eta_formatted}";
  // The library's estimate is a word until it has two samples.
  const formatTime = (seconds: number): string => (seconds > 0 ? `, ${prettyMs(seconds * 1000)} left` : "");
  const options = { format, formatTime, barsize: 24, clearOnComplete: true, etaBuffer: 200, linewrap: true };
  const bars = new cliProgress.MultiBar(options, cliProgress.Presets.shades_classic);
  let bar: ReturnType<typeof bars.create> | undefined;
  return {
    update(finished, total, note) {
      bar ??= bars.create(total, finished, { note });
      bar.setTotal(total);
      bar.update(finished, { note });
    },
    say(message) {
      bars.log(`${printable(message)}\n`);
      bars.update();
    },
    stop: () => bars.stop(),
  };
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function summary({ total, done, failed, skipped, reused, pages }: Tally): string {
  const parts = [`${done} done${reused ? ` (${reused} already)` : ""}`, `${failed} failed`];
  if (total > done + failed) parts.push(`${total - done - failed} pending`);
  const passedOver = skipped ? `; ${counted(skipped, "other file")} skipped` : "";
  return `${counted(total, "source")}: ${parts.join(", ")}; ${counted(pages, "page")}${passedOver}`;
}
