import { appendFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { openFleet, openGalley } from "../../dist/library.js";
import { filesIn, folderWith } from "../support/fixtures.ts";
import { until } from "../support/galley.ts";
import { openSite } from "../support/open-site.ts";
import { slip, slips } from "../support/slips.ts";
import { WebServer, zipOf } from "../support/web.ts";

/** Takes summaries, once `refusals` has run down to nothing. */
async function receiver(refusals = 0) {
  const web = await new WebServer().listen();
  onTestFinished(() => web.close());
  const state = { url: `${web.url}/hook/hush`, refusals, refused: 0, summaries: [] };
  web.intercept = async (request, response) => {
    const summary = await json(request);
    if (state.refused < state.refusals) state.refused++;
    else state.summaries.push(summary);
    response.writeHead(state.summaries.includes(summary) ? 204 : 500).end();
  };
  return state;
}

test("a watched bucket takes in new, mended and packed scans, and outlives its watcher and Redis", async () => {
  const [site, hook] = await Promise.all([openSite(), receiver()]);
  const command = [...site.submission("b"), "--watch", "--notify", hook.url];
  const caughtUp = (counts: object) =>
    until(JSON.stringify(counts), () =>
      Object.entries(counts).every(([name, n]) => hook.summaries.at(-1)?.[name] === n),
    );
  const [watcher] = [site.start(command), await site.worker()];
  await site.until("b", ({ complete }) => complete);
  await site.bucket.put({ ...(await slips("in/", 2)), "in/notes.txt": "x" });
  await caughtUp({ total: 2, done: 2, skipped: 1 });
  expect(hook.summaries[0].total).toBeGreaterThan(0);

  const zip = await zipOf(await slips("", 2));
  await site.bucket.put({ "in/cut.png": "", "in/box.zip": zip.subarray(0, 99) });
  await caughtUp({ total: 4, failed: 2 });
  watcher.child.kill("SIGKILL");
  await site.redis.client.flushall();
  await site.bucket.put({ "in/cut.png": await slip(3), "in/box.zip": zip });
  site.proxy.seen.length = 0;
  const again = site.start(command);
  await caughtUp({ total: 5, done: 5, failed: 0, skipped: 1 });
  expect(site.proxy.seen.filter(({ method, path }) => method === "GET" && path.includes("/in/000"))).toEqual([]);

  await site.bucket.put({ "in/last.png": await slip(4) });
  await caughtUp({ total: 6, done: 6 });
  expect(await site.json(["status", "b", "--out", site.bucket.uri("out")])).toMatchObject({ done: 6, complete: true });
  await site.json(["cancel", "b"]);
  expect(await again.finished).toMatchObject({ code: 0, stdout: expect.stringContaining("cancelled") });
});

test("a watched file is read only once it has stopped growing", async () => {
  const site = await openSite();
  const [folder, scan] = [await folderWith(), await slip(0)];
  await site.worker();
  const watcher = site.start(["submit", folder, "--out", folder, "--batch", "b", "--watch", "--settle-seconds", "1"]);
  await site.until("b", () => true);
  const step = Math.ceil(scan.length / 50);
  for (let at = 0; at < scan.length; at += step) {
    await appendFile(join(folder, "a.png"), scan.subarray(at, at + step));
    await sleep(100);
  }
  expect(await site.until("b", ({ total, complete }) => total && complete)).toMatchObject({ done: 1, failed: 0 });
  watcher.child.kill("SIGTERM");
  const { code, stderr } = await watcher.finished;
  expect([code, stderr.match(/Added/g)?.length]).toEqual([0, 1]);
});

test("a summary is posted although its receiver was away and Redis forgot it", async () => {
  const [site, hook] = await Promise.all([openSite(), receiver(Number.POSITIVE_INFINITY)]);
  await site.bucket.put(await slips("in/", 1));
  const worker = await site.worker();
  const status = await site.json([...site.submission("b"), "--notify", hook.url, "--wait"]);
  await until("a refusal", () => worker.output.stdout.includes("will notify again"));
  await site.redis.client.flushall();
  hook.refusals = 0;
  await until("the mark", () => worker.output.stdout.includes('"notified"'));
  expect(hook.summaries[0]).toEqual(status);
  expect(worker.output.stdout).not.toContain("hush");

  hook.refusals = hook.refused + 1;
  const local = await site.run(["ocr", site.bucket.uri("in"), "--out", site.bucket.uri("out"), "--notify", hook.url]);
  expect([local.code, hook.summaries.at(-1)]).toMatchObject([0, { done: 1, reused: 1 }]);
});

test("the library runs a folder, and submits, follows and retries a batch", async () => {
  const site = await openSite();
  const root = await folderWith({ "in/a.zip": await zipOf(await slips("", 1)), "in/b.png": "" });
  const [input, here, there] = ["in", "here", "there"].map((name) => join(root, name));
  const galley = await openGalley();
  onTestFinished(() => galley.close());
  const summary = await galley.readFolder(input, { out: here, formats: ["alto"] });
  expect(summary).toMatchObject({ done: 1, failures: [{ uri: join(input, "b.png"), code: "empty" }] });
  expect(await filesIn(here)).toContain("a_zip/0000.png.alto.xml");
  const compared = [];
  for await (const page of galley.compare(here, await folderWith({ "0000.txt": "xqj wvvk" }))) compared.push(page);
  expect(compared).toMatchObject([{ name: "a_zip/0000.png", comparison: { better: "galley" } }]);

  const fleet = await openFleet({ redisUrl: site.redis.url });
  onTestFinished(() => fleet.close());
  await expect(fleet.submit(input, { out: there, format: ["alto"] })).rejects.toThrow('no option "format"');
  const batch = await fleet.submit(input, { out: there, formats: ["alto"] });
  await expect(fleet.follow(batch, { signal: AbortSignal.timeout(100) })).rejects.toThrow();
  await site.redis.client.flushall();
  await site.worker();
  const states = new Set();
  expect(await fleet.follow(batch, { onStatus: ({ state }) => states.add(state) })).toMatchObject({
    done: 1,
    failed: 1,
  });
  expect([...states]).toEqual(["running", "complete"]);
  await writeFile(join(input, "b.png"), await slip(1));
  expect(await fleet.follow(await fleet.retry(batch.batch))).toMatchObject({ done: 2, failed: 0 });
});

test("volumes are written before a batch ends, a gap in one is reported, and a watch renews them", async () => {
  const site = await openSite();
  const pages = { "in/book/10.png": await slip(1), "in/book/2.png": await slip(0), "in/torn/1.png": await slip(2) };
  await site.bucket.put({ ...pages, "in/torn/2.png": "" });
  await site.json([...site.submission("b"), "--volume", "--format", "txt"]);
  await site.json([...site.submission("b"), "--volume", "--format", "md"]);
  await site.worker();
  const { volumeFailures } = await site.until("b", ({ complete }) => complete);
  expect(volumeFailures).toMatchObject([{ uri: site.bucket.uri("out/torn") }]);
  expect(await site.json(["status", "b", "--out", site.bucket.uri("out")])).toMatchObject({ volumeFailures });
  expect(await site.bucket.keys("out/book.")).toEqual(["out/book.md", "out/book.txt"]);
  const [first, second] = (await site.bucket.text("out/book.txt")).split("\f");
  expect(first).toContain(JSON.parse(await site.bucket.text("out/book/2.png.json")).pages[0].lines[0].text);

  const { run } = await site.peek("b");
  site.start([...site.submission("b"), "--volume", "--format", "txt", "--watch"]);
  await site.until("b", (status) => status.run !== run && status.total === 4 && status.complete);
  await site.bucket.put({ "in/book/3.png": await slip(1) });
  expect(await site.until("b", ({ done, complete }) => done === 4 && complete)).toMatchObject({ volumeFailures });
  expect((await site.bucket.text("out/book.txt")).split("\f")).toEqual([first, second, second]);
  await site.bucket.put({ "in/torn/2.png": await slip(3) });
  expect(await site.until("b", ({ done, complete }) => done === 5 && complete)).not.toHaveProperty("volumeFailures");
});
