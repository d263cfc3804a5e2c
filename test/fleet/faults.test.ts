import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesIn, folderWith } from "../support/fixtures.ts";
import { enginesOf, processes, until } from "../support/galley.ts";
import { openSite } from "../support/open-site.ts";
import { logOf } from "../support/site.ts";
import { POISONED, poison, slips } from "../support/slips.ts";
import { BLOW_NAMES, weather } from "../support/storm.ts";

test("a storm of every fault loses nothing", { timeout: 240_000 }, async () => {
  const struck = await weather(await openSite(), { seed: 1, sources: 150, rounds: 1 });
  expect(struck.sort()).toEqual(BLOW_NAMES.toSorted());
});

test("a killed producer's batch is never complete, until submit is run again", async () => {
  const site = await openSite();
  await site.bucket.put(await slips("in/", 2));
  await site.worker();
  await site.json([...site.submission("b"), "--wait"]);

  await site.bucket.put(await slips("in/more/", 2));
  site.proxy.spoil = ({ method, path }) => (method === "PUT" && path.includes("/listing/") ? "stall" : undefined);
  const producer = site.start(site.submission("b"));
  await until("the listing", () => site.proxy.faults);
  producer.child.kill("SIGKILL");
  site.proxy.spoil = () => undefined;
  for (const from of [[], ["--out", site.bucket.uri("out")]]) {
    expect(await site.json(["status", "b", ...from])).toMatchObject({ state: "listing", complete: false });
  }
  const both = await Promise.all([1, 2].map(() => site.json([...site.submission("b"), "--wait"])));
  for (const status of both) expect(status).toMatchObject({ total: 4, done: 4, complete: true });
});

test("an outage uses up no tries, while one object that storage never delivers fails alone", async () => {
  const site = await openSite();
  await site.bucket.put(await slips("in/", 3));
  await site.json(site.submission("b"));
  site.proxy.spoil = ({ path }) => (/\/(runs|batches)\//.test(path) ? undefined : "error");
  const worker = await site.worker(["--tries", "2"]);
  const retries = () =>
    logOf(worker).filter(({ msg, source }) => msg === "will try again" && `${source}`.endsWith("0000.png"));
  await until("three setbacks", () => retries().length >= 3);
  expect(await site.peek("b")).toMatchObject({ failed: 0, pending: 3, problem: expect.stringContaining("503") });
  expect(retries()[2].delayMs).toBeGreaterThan(retries()[0].delayMs);

  site.proxy.spoil = ({ path }) => (path.includes("/in/0001.png") ? "cut" : undefined);
  const status = await site.until("b", ({ complete }) => complete);
  expect(status).toMatchObject({
    done: 2,
    failures: [{ code: "unavailable", example: { uri: site.bucket.uri("in/0001.png") } }],
  });
});

test("a file that kills whole workers fails in the end, and its neighbours do not", async () => {
  const site = await openSite();
  await site.bucket.put({ "in/0-killer.png": await poison("kill-worker"), ...(await slips("in/", 3)) });
  await site.json(site.submission("b"));
  let worker = site.startWorker(["--lease-seconds", "1"], POISONED);
  const status = await until("the batch", async () => {
    if (worker.child.signalCode) worker = site.startWorker(["--lease-seconds", "1"], POISONED);
    const now = await site.peek("b");
    return now?.complete && now;
  });
  expect(status).toMatchObject({
    done: 3,
    failures: [{ code: "worker-lost", example: { uri: site.bucket.uri("in/0-killer.png") } }],
  });
});

test.each(["SIGTERM", "SIGKILL"])(
  "after %s, a worker that is stuck in a page leaves nothing behind",
  async (signal) => {
    const site = await openSite();
    const [folder, spool] = [await folderWith(), await folderWith()];
    await site.bucket.put({ "in/stuck.png": await poison("spin") });
    await site.json(site.submission("b"));
    const env = { ...POISONED, POISON_NOTICE: join(folder, "stuck"), TMPDIR: spool };
    // The long lease shows that a draining worker hands its job back, since nothing else would in time.
    const worker = await site.worker(
      signal === "SIGTERM" ? ["--drain-seconds", "1", "--lease-seconds", "3600"] : [],
      env,
    );
    await until("the stuck page", () => existsSync(env.POISON_NOTICE));
    const [engine] = enginesOf(worker);
    expect(await filesIn(spool)).toHaveLength(1);

    worker.child.kill(signal);
    expect((await worker.finished).code).toBe(signal === "SIGTERM" ? 0 : null);
    await until("the engine's end", () => !processes().some(({ pid }) => pid === engine.pid), 10);
    await until("an empty spool", async () => (await filesIn(spool)).length === 0, 10);
    await site.worker();
    expect(await site.until("b", ({ complete }) => complete)).toMatchObject({ done: 1, failed: 0 });
  },
);
