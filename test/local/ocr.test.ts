import { cp, rm, stat, symlink, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesIn, folderWith } from "../support/fixtures.ts";
import { enginesOf, start, until } from "../support/galley.ts";
import { booklet, POISONED, poison, slip, withDamagedPage } from "../support/slips.ts";
import { causes, json, ocr, text } from "./run.ts";

test("results keep their paths, and a second run does only what is missing or changed", async () => {
  const scans = await folderWith({
    "box 1/a.tif": await booklet(3),
    "box 1/a.JPG": await slip(1, "jpeg"),
    "box 1/._a.JPG": "attributes",
    "b.png": await slip(2),
    "notes.txt": "box 1",
  });
  await symlink(scans, join(scans, "box 1/loop"));
  const out = await folderWith();
  expect(await ocr([scans, "--out", out])).toMatchObject({
    code: 0,
    total: 3,
    done: 3,
    skipped: 2,
    pages: 5,
    reused: 0,
  });
  expect((await filesIn(out)).filter((path) => !path.startsWith("_galley"))).toEqual(
    ["b.png", "box 1/a.JPG", "box 1/a.tif"].flatMap((name) => [`${name}.json`, `${name}.txt`]),
  );
  const pages = (await text(out, "box 1/a.tif.txt")).split("\f");
  expect(pages[2]).toBe(await text(out, "b.png.txt"));

  const stamp = async () => (await stat(join(out, "box 1/a.tif.json"))).mtimeMs;
  const before = await stamp();
  await rm(join(out, "box 1/a.tif.txt"));
  await writeFile(join(scans, "b.png"), await slip(0));
  await utimes(join(scans, "box 1/a.JPG"), 1, 1);
  expect(await ocr([scans, "--out", out, "--format", "txt,hocr"])).toMatchObject({ done: 3, reused: 2 });
  expect(await text(out, "box 1/a.tif.txt")).toBe(pages.join("\f"));
  expect(await text(out, "box 1/a.tif.hocr")).toContain("ocrx_word");
  expect(await text(out, "b.png.txt")).toBe(pages[0]);
  expect(await stamp()).toBe(before);
  expect(await ocr([scans, "--out", out, "--format", "overlay"])).toMatchObject({ done: 3, reused: 0 });
  expect(await filesIn(out)).toContain("box 1/a.tif.p0003.overlay.png");
  expect(await ocr([scans, "--out", out, "--format", "overlay"])).toMatchObject({ reused: 3 });
  expect(await ocr([join(scans, "b.png"), "--out", out, "--force"])).toMatchObject({ done: 1, reused: 0 });
});

test("a bad source fails alone, with its name and the cause", async () => {
  const scans = await folderWith({
    "good.png": await slip(0),
    "cut.png": (await slip(0)).subarray(0, 2000),
    "empty.jpg": "",
    "words\u001b[2J.tif": "not an image at all",
    "book.tif": withDamagedPage(await booklet(3), 2),
  });
  await symlink(join(scans, "nowhere"), join(scans, "link"));
  const out = await folderWith();
  const run = await ocr([scans, join(scans, "absent.png"), "--out", out]);
  expect(run).toMatchObject({ code: 1, total: 7, done: 1, failed: 6, pages: 3 });
  expect(causes(run)).toEqual({
    "cut.png": "damaged",
    "empty.jpg": "empty",
    "words\u001b[2J.tif": "unsupported",
    "book.tif": "damaged",
    "absent.png": "missing",
    link: "unreadable",
  });
  expect(run.stderr).toMatch(/book\.tif: page 2: the file is damaged/);
  expect(run.stderr).not.toContain("\u001b");
  expect((await json(out, "book.tif.json")).pages.map(({ status }) => status)).toEqual(["ok", "failed", "ok"]);
  expect(await filesIn(out)).not.toContain("cut.png.txt");
  expect(await ocr([scans, "--out", out])).toMatchObject({ code: 1, done: 1, failed: 5 });
});

test("a page that crashes its engine, or passes a limit, takes no other with it", async () => {
  const scans = await folderWith({
    "1.png": await poison("crash"),
    "2.png": await slip(0),
    "3.png": await poison("spin"),
    "4.png": await poison("hoard"),
    "5.png": await slip(1),
  });
  const run = await ocr([scans, "--out", await folderWith(), "--page-seconds", "5", "--page-memory", "500"], POISONED);
  expect(run).toMatchObject({ code: 1, done: 2 });
  expect(causes(run)).toEqual({ "1.png": "engine-crash", "3.png": "time-limit", "4.png": "memory-limit" });
});

test("a killed run keeps the finished pages of a long document", async () => {
  const scans = await folderWith({ "book.tif": await booklet(30) });
  const out = await folderWith();
  const first = start(["ocr", scans, "--out", out, "--workers", "1"]);
  const checkpoint = await until("a checkpoint", async () =>
    (await filesIn(out)).find((name) => name.endsWith("/1.json")),
  );
  first.child.kill("SIGKILL");
  await first.finished;
  await writeFile(join(out, checkpoint), JSON.stringify({ ...(await json(out, checkpoint)), language: "kept" }));
  expect(await ocr([scans, "--out", out])).toMatchObject({ code: 0, pages: 30 });
  expect((await json(out, "book.tif.json")).pages[0].language).toBe("kept");
});

test("no more engines start than there are pages", async () => {
  const scans = await folderWith({ "a.png": await poison("spin") });
  const env = { ...POISONED, POISON_NOTICE: join(scans, "stuck") };
  const run = start(["ocr", scans, "--out", scans, "--workers", "8"], env);
  await until("the page", async () => (await filesIn(scans)).includes("stuck"));
  const engines = enginesOf(run);
  run.child.kill("SIGKILL");
  expect(engines).toHaveLength(1);
});

test("results beside their scans are not taken for scans, and nothing of the user's is overwritten", async () => {
  const page = await slip(0);
  const scans = await folderWith({
    "a.png": page,
    "b.png": page,
    "b.png.json": '{"scanner":"A3"}',
    "c.png": page,
    "c.png.json": "{cut",
  });
  const args = [scans, "--out", scans, "--format", "pdf,overlay"];
  for (const reused of [0, 2]) {
    const run = await ocr(args);
    expect(run).toMatchObject({ total: 3, done: 2, reused });
    expect(causes(run)).toEqual({ "b.png": "name-taken" });
  }
  expect(await json(scans, "b.png.json")).toEqual({ scanner: "A3" });

  await writeFile(join(scans, "a.png.pdf"), "%PDF-1.4 the archive's own");
  expect(await ocr([...args, "--force"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("would overwrite the source"),
  });
  expect(causes(await ocr([join(scans, "a.png"), ...args.slice(1), "--force"]))).toEqual({ "a.png": "name-taken" });
  expect(await text(scans, "a.png.pdf")).toBe("%PDF-1.4 the archive's own");
});

test("two sources never share a result, in one run or in two", async () => {
  const scans = await folderWith({
    "1/a.png": await slip(0),
    "2/a.png": await slip(1),
    "2/a.jpg": await slip(1, "jpeg"),
  });
  const [one, two, out] = [join(scans, "1"), join(scans, "2"), await folderWith()];
  expect(await ocr([one, two, "--out", out])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/1\/a.png and .*2\/a.png would both/),
  });
  expect(await ocr([two, "--out", out, "--profile", "ndnp"])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/would both write .*a\.xml/),
  });
  expect(await filesIn(out)).toEqual([]);
  expect(await ocr([one, one, "--out", out])).toMatchObject({ code: 0, total: 1 });
  expect(causes(await ocr([two, "--out", out]))).toEqual({ "a.png": "name-taken" });
  await cp(one, join(scans, "copy"), { recursive: true });
  expect(await ocr([join(scans, "copy"), "--out", out])).toMatchObject({ code: 0, reused: 1 });
});

test.each([
  [["--format", "docx"], /no format "docx"/],
  [["--lang", "xx"], /no language "xx": choose from/],
  [["--workers", "0"], /whole number/],
  [["--model", "samples"], /not a whole model/],
  [["--out", "samples/book.png"], /cannot use .* as the output folder/],
  [["--out", "https://archive.example/out"], /give a path or s3:/],
  [["--manifest", "absent.csv"], /manifest .* does not exist/],
])("%j is refused with exit code 2", async (args, message) => {
  expect(await ocr(["samples", "--out", await folderWith(), ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});
