/** Storage is the record: what Redis says against it does not count, and what was accepted gets done. */
import { readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { joinFleet, submit } from "@galley/jobs/queue";
import { openStore } from "@galley/storage";
import { expect, test } from "vitest";
import { filesIn, folderWith } from "../support/fixtures.ts";
import { until } from "../support/galley.ts";
import { openSite } from "../support/open-site.ts";
import { logOf, type Site } from "../support/site.ts";
import { slip, slips } from "../support/slips.ts";

/** Gives a function that takes Redis back to this moment. */
async function snapshot({ redis: { client } }: Site) {
  const keys = await client.keys("*");
  const dumps = await Promise.all(keys.map((key) => client.dumpBuffer(key)));
  return () => {
    const restore = client.multi().flushall();
    for (const [i, key] of keys.entries()) if (dumps[i]) restore.restore(key, 0, dumps[i]);
    return restore.exec();
  };
}

test("batches that 0.1.0 stored still open, and go on", async () => {
  const site = await openSite();
  const root = await folderWith({ "scans/a.png": await slip(0), "scans/empty.png": await slip(1) });
  const stored = await filesIn("test/fleet/version-1");
  const texts = await Promise.all(stored.map((name) => readFile(join("test/fleet/version-1", name), "utf8")));
  const moved = stored.map((name, i) => [`_galley/${name}`, texts[i]]);
  const out = await folderWith(Object.fromEntries(moved));
  for (const [name, text] of moved)
    await writeFile(join(out, name), text.replaceAll("/tmp/archive/results", out).replaceAll("/tmp/archive", root));

  expect((await site.json(["status", "--out", out])).batches).toMatchObject([
    { batch: "ended", state: "complete", done: 1, failed: 1, skipped: 1, failures: [{ code: "empty" }] },
    { batch: "paused", state: "paused", total: 2 },
    { batch: "waiting", state: "running", pending: 2, secondsLeft: null },
  ]);
  expect((await site.run(["status", "ended", "--out", out, "--list", "failed"])).stdout).toContain("empty.png");
  expect(await site.json(["retry", "ended", "--out", out])).toMatchObject({ state: "running", done: 1, pending: 1 });
  expect(await site.json(["resume", "paused", "--out", out])).toMatchObject({ state: "running", total: 2 });
  await site.json(["cancel", "waiting", "--out", out]);
  await site.worker();
  expect(await site.until("waiting", ({ finished }) => finished)).toMatchObject({ state: "cancelled", pending: 2 });
});

test("an old snapshot of Redis does not undo a later submission", async () => {
  const site = await openSite();
  await site.bucket.put(await slips("in/", 2));
  const worker = await site.worker();
  await site.json([...site.submission("b"), "--wait"]);
  worker.child.kill("SIGTERM");
  await worker.finished;
  const restore = await snapshot(site);
  await site.bucket.put(await slips("in/more/", 3));
  await site.json(site.submission("b"));

  for (const command of ["status", "resume", "retry"]) {
    await restore();
    expect(await site.json([command, "b"])).toMatchObject({ state: "running", total: 5 });
  }
  await restore();
  await site.worker();
  expect(await site.until("b", ({ total, complete }) => complete && total === 5)).toMatchObject({ done: 5 });
  // A worker that is already running notices too.
  await restore();
  expect(await site.until("b", ({ total }) => total === 5)).toMatchObject({ done: 5, complete: true });
});

test.each([
  ["cancel", "cancelled"],
  ["pause", "paused"],
])("an old snapshot of Redis does not undo a %s", async (command, state) => {
  const site = await openSite();
  await site.bucket.put(await slips("in/", 3));
  await site.json(site.submission("b"));
  const restore = await snapshot(site);
  await site.json([command, "b"]);
  await restore();
  await site.worker();
  await site.until("b", (status) => status.state === state);
  await until("an empty queue", async () => (await site.redis.client.keys("{galley}:ocr:[sf][oe][ue]*")).length === 0);
  expect(await site.bucket.keys("out/0")).toEqual([]);
});

test("a submission that takes over an unfinished one does that one's work too, or is refused", async () => {
  const site = await openSite();
  await site.bucket.put({ ...(await slips("in/", 2)), "list.txt": "0000.png" });
  const command = [...site.submission("b"), "--manifest", site.bucket.uri("list.txt")];
  await site.json([...command, "--format", "alto"]);
  await site.bucket.put({ "list.txt": "0001.png" });
  await Promise.all(["pdf", "hocr"].map((format) => site.json([...command, "--format", format])));
  expect(await site.run([...command, "--alto-version", "2.0"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("other settings"),
  });
  await site.worker();
  await site.until("b", ({ complete }) => complete);
  const endings = ["alto.xml", "hocr", "json", "pdf"];
  expect(await site.bucket.keys("out/0")).toEqual(
    [0, 1].flatMap((n) => endings.map((end) => `out/000${n}.png.${end}`)),
  );
});

test("of simultaneous submissions that differ, exactly one gets the name", async () => {
  const site = await openSite();
  const fleet = joinFleet(openStore(), site.redis.client);
  const root = await folderWith({ "a/1.png": "", "b/2.png": "", "c/3.png": "" });
  const request = (input: string, out: string) => ({
    ...{ batch: "same", selection: { inputs: [join(root, input)] }, models: "", priority: "normal" },
    plan: { out: join(root, out), formats: ["json"], output: {}, settings: {}, force: false },
  });
  const requests = [request("a", "out"), request("b", "out"), request("c", "other")];
  const answers = await Promise.allSettled(requests.map((each) => submit(fleet, each, () => {})));
  const accepted = requests.filter((_, i) => answers[i].status === "fulfilled");
  expect(accepted).toHaveLength(1);
  expect((await fleet.ledger.read("same")).current.submission).toMatchObject(accepted[0]);
  expect(await site.json(["status", "same"])).toMatchObject({ state: "running", total: 1 });
});

test("retry finds a batch by its output after its name was reused, and times only its own pages", async () => {
  const site = await openSite();
  const root = await folderWith({ ...(await slips("old/", 12)), "old/late.png": "", "new/a.png": await slip(0) });
  const run = (name: string) => ["submit", join(root, name), "--out", join(root, `${name}-out`), "--batch", "b"];
  await site.worker();
  await site.json([...run("old"), "--wait"]);
  await site.json([...run("new"), "--wait"]);
  await writeFile(join(root, "old/late.png"), await slip(1));
  await symlink(join(root, "old-out"), join(root, "link"));
  const status = await site.json(["retry", "b", "--out", join(root, "link"), "--wait"]);
  expect(status).toMatchObject({ out: join(root, "old-out"), done: 13, failed: 0, pages: 13 });
  expect(status.pagesPerSecond).toBeLessThanOrEqual(1);
});

test("batches that are waiting cost nothing, however many there are", async () => {
  const site = await openSite();
  const fleet = joinFleet(openStore(), site.redis.client);
  const root = await folderWith(await slips("in/", 1));
  await site.bucket.put(await slips("in/", 3));
  await site.json([...site.submission("first"), "--priority", "urgent"]);
  const { submission } = (await fleet.ledger.read("first")).current;
  for (let i = 0; i < 20; i++) {
    const plan = { ...submission.plan, out: join(root, `out-${i}`) };
    const selection = { inputs: [join(root, "in")] };
    await submit(fleet, { batch: `b${i}`, selection, plan, models: submission.models, priority: "low" }, () => {});
  }
  site.proxy.spoil = ({ path }) => (path.includes("/in/") ? "stall" : undefined);
  const worker = await site.worker(["--stall-seconds", "5"]);
  const rounds = async () => (await fleet.ledger.readAll()).map(({ current }) => current.fed);
  await until("a round of each feeder", async () => (await rounds()).every(Boolean));
  await until("stalled reading", () => site.proxy.faults >= 3);
  const before = await rounds();
  await until("another try", () => site.proxy.faults >= 6);
  expect((await rounds()).filter((fed, i) => fed !== before[i]).length).toBeLessThan(3);

  site.proxy.spoil = () => undefined;
  await until("every batch", () => logOf(worker).filter(({ msg }) => msg === "batch ended").length === 21);
});

test("storage alone shows a paused batch's failures, and a batch without workers has no speed", async () => {
  const site = await openSite();
  await site.bucket.put({ ...(await slips("in/", 30)), "in/0.png": "" });
  site.proxy.spoil = ({ path }) => (/\/in\/00[12]/.test(path) ? "stall" : undefined);
  const worker = await site.worker(["--drain-seconds", "0.1"]);
  await site.json(site.submission("b"));
  await site.until("b", ({ done, secondsLeft }) => done === 10 && secondsLeft);
  await site.json(["pause", "b"]);
  const stored = ["status", "b", "--out", site.bucket.uri("out")];
  await until("the record", async () => (await site.json(stored)).done === 10);
  expect((await site.run([...stored, "--list", "failed"])).stdout).toContain("in/0.png");

  worker.child.kill("SIGTERM");
  await worker.finished;
  await site.json(["resume", "b"]);
  const stopped = { pagesPerSecond: 0, secondsLeft: null, problem: expect.any(String) };
  expect(await site.json(["status", "b"])).toMatchObject(stopped);
});
