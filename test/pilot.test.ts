import { stat } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesIn, folderWith } from "./support/fixtures.ts";
import { galley } from "./support/galley.ts";
import { booklet, slips } from "./support/slips.ts";

test("a forecast from some pages agrees with the full run, and writes nothing", async () => {
  const scans = await folderWith({
    ...(await slips("", 5)),
    "book.tif": await booklet(12),
    "empty.png": "",
    "notes.txt": "",
  });
  const [before, out] = [await filesIn(scans), await folderWith()];
  const options = ["--format", "txt,alto,pdf", "--workers", "1", "--json"];
  const forecast = JSON.parse(
    (await galley(["pilot", scans, "--sample", "7", "--cores", "1, 10", "--price", "2", ...options])).stdout,
  );
  expect(await filesIn(scans)).toEqual(before);
  const run = JSON.parse((await galley(["ocr", scans, "--out", out, ...options])).stdout);
  const sizes = await Promise.all((await filesIn(out)).map(async (file) => (await stat(join(out, file))).size));

  expect(forecast).toMatchObject({
    sources: run.total,
    skipped: 1,
    sample: { sources: 7, pages: 8 },
    failures: run.failures,
  });
  expect(forecast.pages.value).toBe(run.pages);
  expect(forecast.failureRate).toEqual({ value: 1 / 7, low: 1 / 7, high: 1 / 7 });
  expect(Math.abs(forecast.outputBytes.value / sizes.reduce((a, b) => a + b) - 1)).toBeLessThan(0.2);
  const { coreHours, cost, fleets } = forecast;
  expect(coreHours.low).toBeGreaterThan(0);
  expect(coreHours.high).toBeGreaterThan(coreHours.value);
  expect([cost.value / coreHours.value, coreHours.value / fleets[1].hours.value]).toEqual([2, expect.closeTo(10)]);
});

test("the table gives intervals, and a folder without scans is refused", async () => {
  const { stdout } = await galley(["pilot", await folderWith(await slips("", 40)), "--sample", "4", "--workers", "2"]);
  expect(stdout).toContain("Read 4 pages from 4 of 40 sources");
  expect(stdout).toMatch(/sources that fail\W+0%\W+0% to 46%/);
  expect(await galley(["pilot", await folderWith({ "a.txt": "" })])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no scans"),
  });
});
