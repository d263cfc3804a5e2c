import { setImmediate } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { EnginePool } from "./pool.ts";

it.each([
  [6, 1],
  [60, 2],
  [5000, 4],
])("a frugal pool of four that expects %d pages lends %d engines at once", async (pages, engines) => {
  const pool = new EnginePool(4, {}, true);
  pool.expect(pages);
  pool.expect(1);
  for (let i = 0; i < 6; i++) void pool.use(() => new Promise(() => {}));
  await setImmediate();
  expect(pool.busy).toBe(engines);
});

it.each([
  ["much", 6, 4],
  ["little", 2, 1],
])("with %s left after five seconds, it lends more engines then or five seconds later", async (_, left, atFirst) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const pool = new EnginePool(4, {}, true);
  for (let i = 0; i < 4; i++) await pool.use(async () => {});
  for (let i = 0; i < left; i++) void pool.use(() => new Promise(() => {}));
  await vi.advanceTimersByTimeAsync(5000);
  expect(pool.busy).toBe(atFirst);
  await vi.advanceTimersByTimeAsync(5000);
  expect(pool.busy).toBe(Math.min(4, left));
});
