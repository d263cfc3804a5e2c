import { mkdir, rename, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "../../../../test/support/fixtures.ts";
import { until } from "../../../../test/support/galley.ts";
import { areUnchanged, walkResults } from "./folder-walk.ts";

test("a walk meets results and records once, and its stamps notice every file that is added, replaced or removed", async () => {
  const files = ["a/1.tif.json", "a/1.tif.txt", "a/_galley/written/1.tif.json", "_galley/failures/f.json", "new"];
  const results = await folderWith(Object.fromEntries(files.map((path) => [path, "{}"])));
  await symlink(results, join(results, "a/loop"));
  const met: string[] = [];
  const { stamps } = await walkResults(results, (path) => met.push(path));
  expect(met.sort()).toEqual(["_galley/failures/f.json", "a/1.tif.json"]);
  // The folders have only just been made.
  expect(areUnchanged(results, stamps)).toBe(false);

  const changes = [
    () => rename(join(results, "new"), join(results, "a/1.tif.json")),
    () => mkdir(join(results, "a/_galley/corrections")),
    () => rm(join(results, "_galley/failures/f.json")),
  ];
  onTestFinished(() => void vi.useRealTimers());
  for (const change of changes) {
    const tick = performance.now();
    await until("the file system's next tick", () => performance.now() > tick + 20);
    vi.setSystemTime(Date.now() + 60_000);
    const { stamps } = await walkResults(results, () => {});
    await writeFile(join(results, "_galley/index.sqlite"), "");
    expect(areUnchanged(results, stamps)).toBe(true);
    await change();
    expect(areUnchanged(results, stamps)).toBe(false);
  }
});
