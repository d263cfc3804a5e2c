import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesIn, folderWith } from "../support/fixtures.ts";
import { galley, until } from "../support/galley.ts";
import { openSite } from "../support/open-site.ts";
import { logOf, type Site } from "../support/site.ts";
import { booklet, slip, slips, withDamagedPage } from "../support/slips.ts";

const jsonLines = (text: string) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const downloads = (site: Site) =>
  site.proxy.seen
    .filter(({ method, path }) => method === "GET" && path.includes("/in/"))
    .map(({ path }) => path.split(/\/in\/|\?/)[1]);

test("a batch through the producer, Redis, two workers and S3 gives the text of a local run", async () => {
  const site = await openSite();
  const scans = {
    ...(await slips("box 1/", 12)),
    "a+b %20 #1 é字?.JPG": await slip(1, "jpeg"),
    "a.webp": await slip(2, "webp"),
    "a.tif": await booklet(3),
  };
  const others = { "notes.txt": "box 1", "empty.png": "" };
  await site.bucket.put(
    Object.fromEntries(Object.entries({ ...scans, ...others }).map(([name, body]) => [`in/${name}`, body])),
  );
  const workers = await Promise.all([site.worker(), site.worker()]);
  const run = await site.run([...site.submission("b"), "--wait", "--json"]);
  const counts = { total: 16, done: 15, failed: 1, pending: 0, skipped: 1, pages: 17, complete: true };
  expect(JSON.parse(run.stdout)).toMatchObject({ ...counts, failures: [{ code: "empty", count: 1 }] });
  expect(run.code).toBe(1);

  const folder = await folderWith(scans);
  await galley(["ocr", folder, "--out", folder]);
  for (const name of Object.keys(scans)) {
    const local = await readFile(join(folder, `${name}.txt`), "utf8");
    expect(local).toMatch(/\w+ \w+ \w+/);
    expect(await site.bucket.text(`out/${name}.txt`)).toBe(local);
  }
  for (const worker of workers) {
    expect(logOf(worker)).toContainEqual(
      expect.objectContaining({ msg: "source done", batch: "b", source: expect.stringMatching(/^s3:/) }),
    );
    expect(worker.output.stderr).toBe("");
  }

  const { run: id } = JSON.parse(run.stdout);
  const record = jsonLines(await site.bucket.text(`out/_galley/runs/b/${id}/record/000000.jsonl`));
  expect(record).toHaveLength(17);
  expect(record).toContainEqual({ uri: site.bucket.uri("in/notes.txt"), status: "skipped", reason: "not an image" });
  expect(jsonLines((await site.run(["status", "b", "--list", "failed"])).stdout)).toMatchObject([
    { uri: site.bucket.uri("in/empty.png"), error: { code: "empty" } },
  ]);
  expect((await site.run(["status", "b"])).stdout).toMatch(
    /complete .* 16 .* 15 [\s\S]*1 failed as empty, such as s3:.*empty\.png/,
  );
  expect(await site.json(["status"])).toMatchObject({ ...counts, batches: [{ batch: "b" }] });
  await site.redis.kill();
  expect(await site.json(["status", "--out", site.bucket.uri("out")])).toMatchObject(counts);
});

test("submitting again reads only what is missing or changed, also after Redis has lost everything", async () => {
  const site = await openSite();
  await site.bucket.put(await slips("in/", 5));
  await site.worker();
  // The results lie under the input, and PDFs and overlays have the extensions of scans.
  const submit = [
    "submit",
    site.bucket.uri("in"),
    "--out",
    site.bucket.uri("in/ocr"),
    "--wait",
    "--format",
    "txt,pdf,overlay",
  ];
  const first = await site.json(submit);
  expect(first).toMatchObject({ total: 5, done: 5, reused: 0, skipped: 0 });

  await site.redis.client.flushall();
  await site.bucket.put({ "in/0001.png": await slip(2), "in/new.png": await slip(3) });
  await site.bucket.remove("in/ocr/0003.png.json");
  await site.bucket.remove("in/ocr/0004.png.txt");
  site.proxy.seen.length = 0;
  expect(await site.json(submit)).toMatchObject({ batch: first.batch, total: 6, done: 6, reused: 3, skipped: 0 });
  expect(
    downloads(site)
      .filter((name) => !name.startsWith("ocr/"))
      .sort(),
  ).toEqual(["0001.png", "0003.png", "new.png"]);
  expect(await site.bucket.text("in/ocr/0001.png.txt")).toBe(await site.bucket.text("in/ocr/0002.png.txt"));
  expect(await site.bucket.text("in/ocr/0004.png.txt")).toMatch(/\w+ \w+/);
  expect(await site.json([...submit, "--lang", "en"])).toMatchObject({ done: 6, reused: 0 });
});

test("a manifest names missing objects, and retry reads only what failed", async () => {
  const site = await openSite();
  const odd = "a b+c%2F#ü.png";
  await site.bucket.put({
    "in/one.png": await slip(0),
    [`in/${odd}`]: await slip(1),
    "in/unlisted.png": await slip(2),
  });
  const rows = [
    "Box 7;",
    ";",
    "Note;KEY",
    "x;one.png",
    `y;${site.bucket.uri(`in/${odd}`)}`,
    "z;late.png",
    "again;in/one.png",
  ];
  await site.bucket.put({ "list.csv": `\ufeff${rows.join("\r\n")}` });
  await site.worker();
  const status = await site.json([...site.submission("m"), "--manifest", site.bucket.uri("list.csv"), "--wait"]);
  expect(status).toMatchObject({ total: 3, done: 2, failed: 1 });
  expect(status.failures).toMatchObject([{ code: "missing", example: { uri: site.bucket.uri("in/late.png") } }]);
  expect(downloads(site).filter((name) => name === "late.png")).toHaveLength(1);
  expect(await site.bucket.keys("out/")).toContain(`out/${odd}.txt`);

  await site.bucket.put({ "in/late.png": await slip(3) });
  await site.redis.client.flushall();
  site.proxy.seen.length = 0;
  const retried = await site.json(["retry", "m", "--out", site.bucket.uri("out"), "--wait"]);
  expect(retried).toMatchObject({ total: 3, done: 3, failed: 0, failures: [], complete: true });
  expect(downloads(site)).toEqual(["late.png"]);
});

test("pause empties the queue, resume goes on, and cancel keeps what is done", async () => {
  const site = await openSite();
  await site.bucket.put(await slips("in/", 80));
  const hold = (from: string) => {
    site.proxy.spoil = ({ path }) => ((/\/in\/(\d+)/.exec(path)?.[1] ?? "") >= from ? "stall" : undefined);
  };
  await site.json(site.submission("b"));
  hold("0003");
  await site.worker();
  await site.until("b", ({ done }) => done === 3);
  expect(await site.json(["pause", "b"])).toMatchObject({ state: "paused" });
  site.proxy.spoil = () => undefined;
  await until("an empty queue", async () => (await site.redis.client.keys("{galley}:ocr:[sf][oe][ue]*")).length === 0);
  const paused = await site.json(["status", "b"]);
  expect(paused.done).toBeLessThan(20);

  hold("0030");
  await site.json(["resume", "b"]);
  await site.until("b", ({ done }) => done === 30);
  expect(await site.json(["cancel", "b"])).toMatchObject({ state: "cancelled", complete: false });
  site.proxy.spoil = () => undefined;
  const cancelled = await site.until("b", ({ finished }) => finished);
  expect(cancelled.pending).toBeGreaterThan(0);
  expect(await site.json(["status", "b", "--out", site.bucket.uri("out")])).toEqual(cancelled);
  expect(jsonLines((await site.run(["status", "b", "--list", "done"])).stdout)).toHaveLength(cancelled.done);
  expect(await site.run(["resume", "b"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("use galley retry"),
  });
  expect(await site.json(["retry", "b", "--wait"])).toMatchObject({ total: 80, done: 80, complete: true });
});

test("a huge batch keeps Redis small, and an urgent one passes it", async () => {
  const site = await openSite();
  await site.bucket.put(await slips("in/urgent/", 3));
  const keys = Array.from({ length: 50_000 }, (_, i) => `${i}.png\n`);
  const folder = await folderWith({ "huge.txt": keys.join("") });
  await site.json([...site.submission("huge", "huge"), "--manifest", join(folder, "huge.txt")]);
  await site.json([...site.submission("urgent", "urgent"), "--priority", "urgent"]);
  await site.worker();
  await site.until("urgent", ({ done }) => done === 3);
  // In the order of submission, a whole chunk of a thousand would have gone first.
  const huge = await site.until("huge", ({ failed }) => failed);
  expect(huge.failed).toBeLessThan(500);
  expect(huge).toMatchObject({ total: 50_000, pending: 50_000 - huge.failed });
  expect(await site.redis.client.dbsize()).toBeLessThan(10_000);
  expect((await site.until("huge", ({ secondsLeft }) => secondsLeft)).secondsLeft).toBeGreaterThan(1);

  const clash = await site.run(site.submission("huge", "urgent"));
  expect(clash).toMatchObject({ code: 2, stderr: expect.stringContaining("unfinished and has other sources") });
});

test("a long document is spread over workers, outlives them, and loses only its bad page", async () => {
  const site = await openSite();
  await site.bucket.put({ "in/book.tif": withDamagedPage(await booklet(40), 17) });
  // With its last page unstorable, the document cannot be finished before the workers are killed.
  site.proxy.spoil = ({ method, path }) => (method === "PUT" && path.includes("/40.json") ? "error" : undefined);
  const workers = await Promise.all([site.worker(), site.worker()]);
  await site.json(site.submission("b"));
  await until("39 checkpoints", async () => (await site.bucket.keys("out/_galley/pages/")).length === 39);
  for (const worker of workers) {
    expect(logOf(worker).map(({ msg }) => msg)).toContain("pages read");
    worker.child.kill("SIGKILL");
  }
  expect(await site.bucket.keys("out/book")).toEqual([]);

  site.proxy.spoil = () => undefined;
  site.proxy.seen.length = 0;
  await site.worker();
  const status = await site.until("b", ({ complete }) => complete);
  expect(status).toMatchObject({
    failed: 1,
    pages: 39,
    failures: [{ example: { message: expect.stringMatching(/^page 17: /) } }],
  });
  const saved = site.proxy.seen.filter(({ method, path }) => method === "PUT" && path.includes("/pages/"));
  expect(saved.map(({ path }) => /(\d+)\.json/.exec(path)?.[1])).toEqual(["40"]);
  const { pages } = JSON.parse(await site.bucket.text("out/book.tif.json"));
  expect(pages.map((page) => [page.number, page.status])).toEqual(
    Array.from({ length: 40 }, (_, i) => [i + 1, i === 16 ? "failed" : "ok"]),
  );
  expect(await site.bucket.keys("out/_galley/pages/")).toEqual([]);
});

test("galley ocr reads a prefix into a folder, and a folder into a prefix", async () => {
  const site = await openSite();
  await site.bucket.put({ "in/box/a.png": await slip(0), "in-other/b.png": await slip(1) });
  const folder = await folderWith({ "scans/a.png": await slip(0) });
  expect((await site.run(["ocr", site.bucket.uri("in"), "--out", join(folder, "out")])).code).toBe(0);
  expect(await filesIn(join(folder, "out"))).toEqual(["box/a.png.json", "box/a.png.txt"]);
  expect(
    (await site.run(["ocr", join(folder, "scans"), site.bucket.uri("in-other/b.png"), "--out", site.bucket.uri("out")]))
      .code,
  ).toBe(0);
  expect(await site.bucket.keys("out/")).toEqual([
    "out/a.png.json",
    "out/a.png.txt",
    "out/b.png.json",
    "out/b.png.txt",
  ]);
  expect(await site.bucket.text("out/a.png.txt")).toBe(await readFile(join(folder, "out/box/a.png.txt"), "utf8"));
});
