import { rename, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openConsole } from "../console/running.ts";
import { button, field, figure, lines, names, resultFiles, soon, useBrowser } from "../console/tabs.ts";
import { lineOf, pageOf } from "../formats/results.ts";
import { folderWith } from "../support/fixtures.ts";
import { openSite } from "../support/open-site.ts";
import { slip, slips } from "../support/slips.ts";

const { tabAt } = useBrowser();

test("the pilot, the console, the search and the report work on a bucket, and need no Redis", async () => {
  const site = await openSite();
  const { bucket } = site;
  await bucket.put({ ...(await slips("in/box 1/", 2)), "in/empty.png": "" });
  expect(await site.json(["pilot", bucket.uri("in"), "--workers", "1"])).toMatchObject({
    sources: 3,
    pages: { value: 2 },
  });
  await site.worker();
  await site.json([...site.submission("b"), "--wait"]);

  const [out, cache] = [bucket.uri("out"), { XDG_CACHE_HOME: await folderWith() }];
  const { json, send, correct } = await openConsole([out], { ...site.env, ...cache, REDIS_URL: "" });
  const { batches } = await json("batches");
  expect(batches).toMatchObject([{ batch: "b", done: 2, failed: 1, live: false }]);
  await expect(json("batches", { ...batches[0], action: "retry" })).rejects.toThrow("needs Redis");
  expect((await json("pages")).rows[0]).toMatchObject({ name: "empty.png", error: { code: "empty" } });
  expect((await send("tile?name=box 1/0000.png&page=1&shrink=1&x=0&y=0")).headers.get("content-type")).toBe(
    "image/jpeg",
  );
  await correct("box 1/0000.png", 0, "Put right");

  await site.json([...site.submission("b"), "--force", "--wait"]);
  expect(await bucket.text("out/box 1/0000.png.txt")).toMatch(/^Put right\n/);
  expect((await site.run(["search", out, '"put right"'], cache)).stdout).toMatch(/^box 1\/0000.png\t1\tPut right/);
  await site.run(["report", out], cache);
  expect(await bucket.text("out/galley-report.csv")).toContain('"empty.png",,"failed"');
});

test("with slow saves to a bucket, neither a second tab nor a second console loses a correction", async () => {
  const site = await openSite();
  const read = ["one", "two", "three", "four", "five"].map((text, i) => lineOf(text, 20, 20 + 40 * i));
  await site.bucket.put(await resultFiles({ "out/a.tif": [pageOf(read)] }));
  site.proxy.delay = ({ method }) => (method === "PUT" ? 500 : 0);
  const open = () => openConsole([site.bucket.uri("out")], { ...site.env, REDIS_URL: "" });
  const [first, second] = [await open(), await open()];

  const page = await tabAt(`${first.url}#name=a.tif&page=1`);
  await page.getByText("one", { exact: true }).click();
  await second.correct("a.tif", 1, "theirs");
  // The answer to the first save brings their text, while the second line is already open with the old one.
  await page.keyboard.type(" mine\n too");
  await page.getByText("Line 2, read as").waitFor();
  await page.keyboard.press("Enter");
  await page.keyboard.type(" typed on");
  await page.keyboard.press("Enter");
  await page.getByLabel("Back to the list").click();
  await soon(() => page.getByRole("alert").textContent()).toMatch(/^Line 2 of a.tif.*“theirs”.*“two too”/);
  expect((await first.fields("a.tif"))[1].text).toBe("theirs");
  await page.goBack();
  await page.locator(".lines").getByText("two too").click();
  expect(await field(page).inputValue()).toBe("two too");
  await button(page, "Keep mine").click();
  await page.getByText("3 lines saved").waitFor();

  await Promise.all([first.correct("a.tif", 3, "by the first"), second.correct("a.tif", 4, "by the second")]);
  const [seen] = await first.fields("a.tif");
  const rivals = await Promise.all(
    [first, second].map((one, i) => one.edit("a.tif", { kind: "type", seen, text: `rival ${i}` })),
  );
  const statuses = rivals.map(({ status }) => status);
  expect(statuses.toSorted()).toEqual([200, 409]);
  await page.reload();
  await lines(page).toEqual([
    `rival ${statuses.indexOf(200)}`,
    "two too",
    "three typed on",
    "by the first",
    "by the second",
  ]);
});

test("an unfinished batch is counted alike everywhere, and can be steered whatever has become of it", async () => {
  const site = await openSite();
  const bad = { "bad/1.png": "", "bad/2.png": "", "notes.txt": "" };
  const [scans, root] = [await folderWith({ ...bad, ...(await slips("good/", 3)) }), await folderWith()];
  const [out, link] = [join(root, "out"), join(root, "link")];
  await site.run(["submit", scans, "--out", out, "--batch", "box-7"]);
  await symlink(out, link);
  const page = await tabAt((await openConsole([link], site.env)).url);
  const agree = async (failed: number, pending: number): Promise<void> => {
    await page.getByText(`${failed} failed, ${pending} pending; 1 other file skipped`).waitFor();
    await soon(async () => [await figure(page, "Failed"), await figure(page, "Pending")]).toEqual([failed, pending]);
    expect(await site.json(["status", "box-7"])).toMatchObject({ failed, pending, skipped: 1 });
    expect((await site.run(["report", out])).stdout).toContain(`${failed} failed, ${pending} pending, 1 skipped`);
  };
  await page.getByText("no worker is running").waitFor();
  await agree(0, 5);
  await site.redis.client.flushall();
  await page.getByText("Redis has lost this batch").waitFor();
  await button(page, "Resume").click();
  await button(page, "Pause").waitFor();
  await site.redis.kill();
  await page.getByText("cannot reach Redis").waitFor();
  await button(page, "Pause").click();
  await page.getByText("Could not pause box-7").waitFor();
  await site.redis.restart();
  await page.getByText("no worker is running").waitFor();
  await site.run(["cancel", "box-7"]);
  await page.getByText("cancelled").waitFor();
  await page.getByRole("link", { name: "Not read yet" }).click();
  await names(page).toHaveLength(5);

  const worker = await site.worker(["--stall-seconds", "100"]);
  await button(page, "Take up again").click();
  await page.getByRole("link", { name: "Batches" }).click();
  await page.getByText("3 of 5 sources done, 2 failed").waitFor();
  await page.getByRole("cell", { name: String(worker.child.pid), exact: true }).waitFor();
  await writeFile(join(scans, "mended"), await slip(3));
  await rename(join(scans, "mended"), join(scans, "bad/1.png"));
  await button(page, "Retry 2 failed").click();
  await page.getByText("4 of 5 sources done, 1 failed").waitFor();
  await page.getByRole("link", { name: "Every failure" }).click();
  await names(page).toEqual(["bad/2.png"]);

  // The good scan cannot be fetched, so this batch stays under way with its failure in.
  await site.bucket.put({ "in/bad/1.png": "", "in/notes.txt": "", ...(await slips("in/good/", 1)) });
  site.proxy.spoil = ({ method, path }) => (method === "GET" && path.includes("in/good/0") ? "stall" : undefined);
  await site.run(["submit", site.bucket.uri("in"), "--out", join(out, "more"), "--batch", "box-8"]);
  await page.getByText("0 of 2 sources done, 1 failed, 1 pending").waitFor();
  for (const state of ["running", "paused"]) {
    if (state === "paused") await button(page, "Pause").click();
    await page.getByText(state, { exact: true }).waitFor();
    await names(page).toEqual(["bad/2.png", "more/bad/1.png"]);
    await soon(async () => [await figure(page, "Failed"), await figure(page, "Pending")]).toEqual([2, 1]);
    expect((await site.run(["report", out])).stdout).toContain("2 failed, 1 pending, 2 skipped");
    expect(await site.json(["status"])).toMatchObject({ failed: 2, pending: 1, skipped: 2 });
  }
});
