/** Galley replaces only what it wrote and nobody has changed, and leaves nothing out of date in silence. */
import { execFileSync, spawnSync } from "node:child_process";
import {
  appendFile,
  cp,
  mkdir,
  readFile,
  rename,
  rm,
  stat,
  symlink,
  truncate,
  utimes,
  writeFile,
} from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesIn, folderWith } from "../support/fixtures.ts";
import { BIN, environment, galley, start, until } from "../support/galley.ts";
import { booklet, slip } from "../support/slips.ts";
import { causes, json, keptIn, ocr, outputsIn, text } from "./run.ts";

const KEYED = '<alto><String CONTENT="keyed by hand"/></alto>';

test("a user's files under the names of outputs are left whole, by ocr and by export", async () => {
  const own = {
    "0001.xml": KEYED,
    "0002.png.txt": "my notes",
    "0003.png.json": '\ufeff{"scanner":"A3"}',
    "0004.png.json": '{"shelf":1}\n{"shelf":2}\n',
  };
  const page = await slip(0);
  const scans = await folderWith({ ...own, ...Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`000${n}.png`, page])) });
  const formats = ["--profile", "escriptorium", "--format", "alto,txt"];
  for (const _ of ["first", "again"]) {
    const run = await ocr([scans, "--out", scans, ...formats]);
    expect(run).toMatchObject({ code: 1, done: 1, failed: 4 });
    expect(new Set(Object.values(causes(run)))).toEqual(new Set(["name-taken"]));
  }
  const exported = await galley(["export", scans, ...formats]);
  expect(exported.stderr).toMatch(/0001\.xml exists and Galley did not write it/);
  for (const [name, body] of Object.entries(own)) expect(await text(scans, name)).toBe(body);
  expect(await text(scans, "0001.png.txt")).toContain("harbour");

  await ocr([scans, "--out", scans, ...formats, "--force"]);
  expect([await text(scans, "0001.xml"), await text(scans, "0002.png.txt")]).toEqual([KEYED, "my notes"]);
  expect(await keptIn(scans)).toEqual([own["0003.png.json"], own["0004.png.json"]]);
});

test("an edited output is never reverted, and is named once its scan has changed", async () => {
  const [scans, out] = [await folderWith({ "a.png": await slip(0) }), await folderWith()];
  const args = [scans, "--out", out, "--format", "txt,alto"];
  await ocr(args);
  const edited = ["a.png.txt", "a.png.alto.xml"];
  for (const name of edited) await appendFile(join(out, name), "<!-- corrected -->");
  expect(await ocr(args)).toMatchObject({ code: 0, notes: [] });
  expect(await ocr([...args, "--force"])).toMatchObject({ code: 0 });
  expect(await galley(["export", out, "--format", "txt,alto"])).toMatchObject({ code: 0 });
  expect(await ocr([...args, "--decoder", "bayes"])).toMatchObject({
    code: 0,
    notes: expect.arrayContaining([expect.stringMatching(/alto\.xml has been edited/)]),
  });
  await writeFile(join(scans, "a.png"), await slip(1));
  for (const _ of ["first", "again"]) expect(causes(await ocr(args))).toEqual({ "a.png": "edited" });
  for (const name of edited) expect(await text(out, name)).toContain("corrected");
  for (const name of edited) await rm(join(out, name));
  expect(await ocr(args)).toMatchObject({ code: 0, reused: 1 });
  expect(await text(out, "a.png.txt")).not.toContain("harbour board met");
});

test("the outputs of 0.1.0 are renewed in their own form, and a copy of each is kept", async () => {
  const [out, scans] = [await folderWith(), await folderWith({ "slip.png": await slip(0) })];
  await cp("test/stored/version-1/results", out, { recursive: true });
  const alto = `${(await text(out, "slip.png.alto.xml")).replace("ns-v4#", "ns-v3#")}<!-- perhaps corrected -->`;
  await writeFile(join(out, "slip.png.alto.xml"), alto);
  const [txt, pdf] = [await text(out, "slip.png.txt"), await text(out, "slip.png.pdf")];
  const run = await ocr([scans, "--out", out]);
  expect(run).toMatchObject({ code: 0, done: 1 });
  expect(run.stderr).toMatch(/slip\.png\.alto\.xml is replaced, and a copy is kept/);
  expect(await keptIn(out)).toEqual(expect.arrayContaining([alto, txt, pdf]));
  expect(await text(out, "slip.png.alto.xml")).toMatch(/ns-v3#.*CONTENT="harbour"/s);
  expect(await text(out, "slip.png.pdf")).not.toBe(pdf);
  expect(await ocr([scans, "--out", out])).toMatchObject({ reused: 1, notes: [] });
});

test("every output follows a rescan, asked for or not, and those of lost pages go", async () => {
  const [scans, out] = [await folderWith({ "a.tif": await booklet(3) }), await folderWith()];
  await ocr([scans, "--out", out, "--format", "alto,pdf,page,overlay", "--alto-version", "3.1"]);
  const pdf = await readFile(join(out, "a.tif.pdf"));
  await writeFile(join(scans, "a.tif"), await booklet(2));
  expect(await ocr([scans, "--out", out, "--format", "json"])).toMatchObject({ code: 0, notes: [] });
  const perPage = ["p0001", "p0002"].flatMap((page) => [`${page}.overlay.png`, `${page}.page.xml`]);
  expect(await outputsIn(out)).toEqual(["alto.xml", "json", ...perPage, "pdf"].map((ending) => `a.tif.${ending}`));
  expect((await text(out, "a.tif.alto.xml")).match(/ns-v3#"|<Page /g)).toEqual(['ns-v3#"', "<Page ", "<Page "]);
  expect((await readFile(join(out, "a.tif.pdf"))).length).toBeLessThan(pdf.length);
  expect(await keptIn(out)).toEqual([]);
});

test("notes typed into a report are kept when it is written again", async () => {
  const out = await folderWith();
  await cp("test/stored/version-1/results", out, { recursive: true });
  for (const _ of ["first", "again"]) await galley(["report", out]);
  expect(await keptIn(out)).toEqual([]);
  await appendFile(join(out, "galley-report.csv"), "checked by Ada");
  expect((await galley(["report", out])).stderr).toContain("a copy is kept");
  expect(await keptIn(out)).toEqual([expect.stringContaining("checked by Ada")]);
});

test("a PDF follows corrections", async () => {
  const [scans, out] = ["test/stored/version-1/scans/slip.png", await folderWith()];
  await ocr([scans, "--out", out, "--format", "pdf"]);
  const pdf = await text(out, "slip.png.pdf");
  await cp("test/stored/version-1/results/_galley/corrections", join(out, "_galley/corrections"), { recursive: true });
  expect(await ocr([scans, "--out", out])).toMatchObject({ code: 0, reused: 1 });
  expect(await text(out, "slip.png.pdf")).not.toBe(pdf);
});

test("a result does not outlive its source's replacement or renaming", async () => {
  const scans = await folderWith({
    "a.png": await slip(0),
    "b.png": await slip(1),
    "c.png": await slip(2),
    "d.png": await slip(3),
  });
  const out = await folderWith();
  await ocr([scans, "--out", out]);
  const before = await text(out, "a.png.txt");
  await writeFile(join(scans, "a.png"), "no longer an image");
  await rename(join(scans, "b.png"), join(scans, "renamed.png"));
  await rm(join(scans, "c.png"));
  const delivery = await folderWith();
  const exported = await galley(["export", out, "--out", delivery]);
  expect(exported.code).toBe(1);
  expect(exported.stderr).toMatch(/a\.png has changed since it was read/);
  expect(exported.stderr).toMatch(/b\.png is gone/);
  expect(await outputsIn(delivery)).not.toContain("a.png.txt");

  expect(causes(await ocr([scans, "--out", out]))).toEqual({ "a.png": "unsupported" });
  expect(await outputsIn(out)).toEqual(
    ["c", "d", "renamed"].flatMap((name) => [`${name}.png.json`, `${name}.png.txt`]),
  );
  expect(await keptIn(out)).toContain(before);
});

test("files of equal size and time that swap names swap their text", async () => {
  const padded = async (kind: number) => Buffer.concat([await slip(kind)], 40_000);
  const [scans, out] = [await folderWith({ "a.png": await padded(0), "b.png": await padded(1) }), await folderWith()];
  for (const name of ["a.png", "b.png"]) await utimes(join(scans, name), 1e9, 1e9);
  await ocr([scans, "--out", out]);
  const texts = async () => [await text(out, "a.png.txt"), await text(out, "b.png.txt")];
  const before = await texts();
  for (const [from, to] of ["ac", "ba", "cb"]) await rename(join(scans, `${from}.png`), join(scans, `${to}.png`));
  await ocr([scans, "--out", out]);
  expect(await texts()).toEqual(before.toReversed());
});

test("a write that the disk cuts short is an error, leaves the old file whole, and is mended by the next run", async () => {
  const [scans, out] = [await folderWith({ "a.png": await slip(0) }), await folderWith()];
  const args = [scans, "--out", out, "--format", "alto"];
  await ocr(args);
  const files = async () => Promise.all(["a.png.json", "a.png.alto.xml"].map((name) => text(out, name)));
  const before = await files();
  await writeFile(join(scans, "a.png"), await slip(1));
  // Past a limit on file size the kernel writes what fits, just as on a full disk. POSIX counts blocks of 512 bytes.
  const limited = ["-c", 'ulimit -f 4; exec "$@"', "sh", process.execPath, BIN, "ocr", ...args];
  const run = spawnSync("sh", limited, { env: environment({}), encoding: "utf8" });
  expect(run).toMatchObject({ status: 1, stderr: expect.stringMatching(/cannot write .*a\.png\./) });
  expect(await files()).toEqual(before);
  expect((await filesIn(out)).filter((name) => name.endsWith(".tmp"))).toEqual([]);
  expect(await ocr(args)).toMatchObject({ code: 0, notes: [] });
  expect((await files())[1]).not.toContain('"harbour"');
});

test("a cut checkpoint is read again", async () => {
  const [scans, out] = [await folderWith({ "book.tif": await booklet(30) }), await folderWith()];
  const first = start(["ocr", scans, "--out", out, "--workers", "1"]);
  const checkpoint = await until("a checkpoint", async () =>
    (await filesIn(out)).find((name) => name.endsWith("/1.json")),
  );
  first.child.kill("SIGKILL");
  await first.finished;
  await truncate(join(out, checkpoint), 100);
  expect(await ocr([scans, "--out", out])).toMatchObject({ code: 0, pages: 30 });
  expect((await text(out, "book.tif.txt")).split("\f")[0]).toContain("harbour");
});

test("names that are not UTF-8, or that differ only in their spelling, each get a result", async () => {
  const scans = await folderWith({ "back\\slash.png": await slip(0), "back%5Cslash.png": await slip(1) });
  const latin1 = (name: string) => Buffer.concat([Buffer.from(`${scans}/`), Buffer.from(name, "latin1")]);
  await mkdir(latin1("boîte"));
  await writeFile(latin1("boîte/café.png"), await slip(2));
  await writeFile(latin1("boîte/cafè.png"), await slip(3));
  const out = await folderWith();
  expect(await ocr([scans, "--out", out, "--format", "txt,pdf"])).toMatchObject({ code: 0, done: 4 });
  const names = (await outputsIn(out)).filter((name) => name.endsWith(".txt"));
  expect(names).toEqual([
    "back%5Cslash.png.txt",
    expect.stringMatching(/^back%5Cslash~/),
    "bo%EEte/caf%E8.png.txt",
    "bo%EEte/caf%E9.png.txt",
  ]);
  expect(new Set(await Promise.all(names.map((name) => text(out, name)))).size).toBe(4);
  expect(await galley(["export", out, "--format", "pdf"])).toMatchObject({ code: 0, stderr: "" });
  const typed = execFileSync("sh", [
    "-c",
    '"$0" "$1" ocr "$2"/bo*/caf"$(printf "\\351")".png --out -',
    process.execPath,
    BIN,
    scans,
  ]);
  expect(String(typed)).toBe(await text(out, names[3]));
});

test("a result that cannot be read fails alone", async () => {
  const [scans, out] = [await folderWith({ "a.png": await slip(0), "b.png": await slip(1) }), await folderWith()];
  await symlink("a.png.json", join(out, "a.png.json"));
  expect(await ocr([scans, "--out", out])).toMatchObject({ code: 1, done: 1, failed: 1 });
  expect(await galley(["export", out, "--format", "alto"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("1 done, 1 failed"),
  });
});

test("a run that finds nothing, or whose reader has gone, does not pass for a success", async () => {
  const scans = await folderWith({ "notes.doc": "" });
  expect(await ocr([scans, "--out", scans])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no scan to read"),
  });
  await writeFile(join(scans, "a.png"), "broken");
  const run = start(["ocr", scans, "--out", scans]);
  run.child.stdout?.destroy();
  expect((await run.finished).code).toBe(1);
});

test("--pages adds to a result and takes nothing from it", async () => {
  const [scans, out] = [await folderWith({ "a.tif": await booklet(5) }), await folderWith()];
  const numbers = async () => (await json(out, "a.tif.json")).pages.map(({ number }) => number);
  const args = [scans, "--out", out, "--format", "page,pdf"];
  expect(await ocr([...args, "--pages", "2,4-"])).toMatchObject({ code: 0, pages: 3 });
  expect([await numbers(), (await json(out, "a.tif.json")).source.pageCount]).toEqual([[2, 4, 5], 5]);
  expect((await outputsIn(out)).filter((name) => name.endsWith(".xml"))).toEqual(
    [2, 4, 5].map((n) => `a.tif.p000${n}.page.xml`),
  );
  const written = (await stat(join(out, "a.tif.json"))).mtimeMs;
  expect(await ocr([...args, "--pages", "4"])).toMatchObject({ reused: 1, pages: 1 });
  expect((await stat(join(out, "a.tif.json"))).mtimeMs).toBe(written);
  await ocr([...args, "--pages", "1-2", "--force"]);
  expect(await numbers()).toEqual([1, 2, 4, 5]);
  expect(causes(await ocr([...args, "--pages", "9"]))).toEqual({ "a.tif": "no-such-page" });
  expect(await ocr(args)).toMatchObject({ code: 0, reused: 0, pages: 5 });
  expect(await ocr([...args, "--pages", "3-1"])).toMatchObject({ code: 2 });
});

test("one file goes from standard input to standard output", async () => {
  const piped = async (input: Buffer, ...args: string[]) =>
    spawnSync(process.execPath, [BIN, "ocr", "-", "--out", "-", ...args], { input, encoding: "latin1" });
  expect(await piped(await slip(0))).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^The harbour board[^{]*$/),
  });
  expect((await piped(await slip(0), "--format", "pdf")).stdout).toMatch(/^%PDF-.*%%EOF\n?$/s);
  expect(JSON.parse((await piped(await booklet(3), "--format", "json", "--pages", "2")).stdout).pages).toHaveLength(1);
  expect(await piped(await booklet(2), "--format", "page")).toMatchObject({ status: 2, stdout: "" });
  expect(await piped(Buffer.from("words"))).toMatchObject({ status: 1, stdout: "" });
});
