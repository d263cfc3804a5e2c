import { expect, test } from "vitest";
import { openConsole } from "../console/running.ts";
import { openSite } from "../support/open-site.ts";
import { slips } from "../support/slips.ts";

test("the pilot, the console and the report work on a bucket, and need no Redis", async () => {
  const site = await openSite();
  const { bucket } = site;
  await bucket.put({ ...(await slips("in/box 1/", 2)), "in/empty.png": "" });
  expect(await site.json(["pilot", bucket.uri("in"), "--workers", "1"])).toMatchObject({
    sources: 3,
    pages: { value: 2 },
  });
  await site.worker();
  await site.json([...site.submission("b"), "--wait"]);

  const out = bucket.uri("out");
  const { json, send, correct } = await openConsole([out], { ...site.env, REDIS_URL: "" });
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
  await site.run(["report", out]);
  expect(await bucket.text("out/galley-report.csv")).toContain('"empty.png",,"failed"');
});
