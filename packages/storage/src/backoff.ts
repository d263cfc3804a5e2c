import { setTimeout as sleep } from "node:timers/promises";
import { ServiceError } from "./errors.ts";

const FIRST_MS = 500;
const LONGEST_MS = 30_000;
/** With their waits, these tries span about ten minutes. */
export const TRIES = 30;

/** How long to wait after the nth failed try. Jitter keeps a fleet from coming back all at once. */
export function backoffMs(tries: number): number {
  return Math.round(Math.min(LONGEST_MS, FIRST_MS * 2 ** (tries - 1)) * (0.5 + Math.random() / 2));
}

export function isPassing(error: unknown): error is ServiceError {
  return error instanceof ServiceError && error.passing;
}

/** Waits out an outage, and says so once. */
export async function patiently<T>(work: () => Promise<T>, say: (news: string) => void, most = TRIES): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!isPassing(error) || tries >= most) throw error;
      if (tries === 1) say(`${error.message}; trying again`);
      await sleep(backoffMs(tries));
    }
  }
}
