import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesIn, folderWith } from "../support/fixtures.ts";
import { galley } from "../support/galley.ts";
import { card, faxSheet, grey, jpeg2000, PHRASES, pdfOf, pdfSheet, tiffOf } from "./files.ts";
import { lineOf, pageOf, resultOf } from "./results.ts";

const CARD = card();
const FORMATS = "txt,alto,page,hocr,iiif,pdf";
const stored = (changes = {}) => JSON.stringify(resultOf(pageOf([lineOf("word", 9, 9)], changes)));

test("export writes the same files as ocr does, for each kind of source", async () => {
  const folder = await folderWith({
    "scans/box 1/two.TIF": tiffOf(await faxSheet(CARD), await faxSheet(CARD)),
    "scans/misnamed.jpg": jpeg2000("grey.jp2"),
    "scans/turned.pdf": await pdfOf([{ ...(await pdfSheet(CARD, "jbig2")), page: { Rotate: 90 } }]),
  });
  const [scans, direct, later] = ["scans", "direct", "later"].map((name) => join(folder, name));
  expect(await galley(["ocr", scans, "--out", direct, "--format", FORMATS, "--workers", "1"])).toMatchObject({
    code: 0,
  });
  for (const name of ["box 1/two.TIF", "misnamed.jpg", "turned.pdf"]) {
    expect(await readFile(join(direct, `${name}.txt`), "utf8")).toContain(PHRASES[0]);
  }
  const exported = await galley(["export", direct, "--out", later, "--format", `json,${FORMATS}`, "--workers", "1"]);
  expect(exported).toMatchObject({ code: 0, stdout: "3 results: 3 done, 0 failed; 23 files written\n" });
  expect(await filesIn(later)).toEqual(await filesIn(direct));
  for (const name of await filesIn(later)) {
    const [a, b] = await Promise.all([direct, later].map((out) => readFile(join(out, name), "latin1")));
    expect(name.endsWith(".json") ? JSON.parse(b) : b, name).toEqual(name.endsWith(".json") ? JSON.parse(a) : a);
  }
});

test("only a PDF needs the scan, and it must be the scan that was read", async () => {
  const folder = await folderWith({ "scans/a.png": await grey(CARD).png().toBuffer() });
  const [scans, moved, out] = ["scans", "moved", "out"].map((name) => join(folder, name));
  await galley(["ocr", scans, "--out", out]);
  await rename(scans, moved);
  const pdf = (...flags) => galley(["export", out, "--format", "hocr,pdf", ...flags]);
  expect(await pdf()).toMatchObject({ code: 1, stderr: expect.stringMatching(/a\.png\.json: .*give --sources/) });
  expect(await filesIn(out)).toEqual(["a.png.hocr", "a.png.json", "a.png.txt"]);
  expect(await pdf("--sources", moved)).toMatchObject({ code: 0 });
  expect(await filesIn(out)).toContain("a.png.pdf");
  await writeFile(join(moved, "a.png"), await grey(CARD).flop().png().toBuffer());
  expect(await pdf("--sources", moved)).toMatchObject({ code: 1, stderr: expect.stringContaining("has changed") });
});

test("a bad result fails alone, and other JSON is passed over", async () => {
  const folder = await folderWith({
    "good.tif.json": stored(),
    "no-dpi.tif.json": stored({ dpi: null }),
    "cut.tif.json": stored().slice(0, 99),
    "new.tif.json": '{"version": 9}',
    "scanner.json": '{"lamp": "warm"}',
  });
  const { code, stdout, stderr } = await galley(["export", folder, "--profile", "ndnp", "--format", "alto"]);
  expect([code, stdout]).toEqual([1, "4 results: 1 done, 3 failed; 1 file written; 1 other file skipped\n"]);
  for (const cause of [/no-dpi.tif.json: .*--dpi/, /cut.tif.json: not valid JSON/, /new.tif.json: .*version 9/])
    expect(stderr).toMatch(cause);
  expect(
    await galley(["export", join(folder, "no-dpi.tif.json"), "--profile", "ndnp", "-f", "alto", "--dpi", "400"]),
  ).toMatchObject({ code: 0 });
  expect((await filesIn(folder)).filter((name) => name.endsWith(".xml"))).toEqual(["good.xml", "no-dpi.xml"]);
});

test.each([
  [["--profile", "escriptorium"], /would both write .*0001\.xml/],
  [["--format", "overlay"], /use galley ocr/],
  [["nowhere.tif.json"], /nowhere/],
])("export %j is refused before any work", async (flags, message) => {
  const folder = await folderWith({ "0001.tif.json": stored(), "0001.jp2.json": stored() });
  expect(await galley(["export", folder, ...flags])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(await filesIn(folder)).toHaveLength(2);
});
