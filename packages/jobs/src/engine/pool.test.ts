import { setImmediate } from "node:timers/promises";
import { expect, it } from "vitest";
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
