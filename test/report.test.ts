import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { awkwardResult, lineOf, pageOf, resultOf } from "./formats/results.ts";
import { folderWith } from "./support/fixtures.ts";
import { galley } from "./support/galley.ts";
import { slip } from "./support/slips.ts";

const json = (estimatedCer: number, text = "ten letter") =>
  JSON.stringify(resultOf(pageOf([lineOf(text, 0, 0)], { estimatedCer })));

async function report(out: string): Promise<{ stdout: string; csv: string; rows: Record<string, string>[] }> {
  const { stdout } = await galley(["report", out]);
  const csv = await readFile(join(out, "galley-report.csv"), "utf8");
  return { stdout, csv, rows: parse(csv, { bom: true, columns: true }) };
}

test("the CSV has a row for each page, and no name can become a formula or markup", async () => {
  const names = [
    "=1+1.tif",
    "+a.tif",
    "-a.tif",
    "@a.tif",
    " =a.tif",
    "\t=a.tif",
    "x;=1+1;.tif",
    'é, "q"\n=a.tif',
    "<script>.tif",
  ];
  const files = Object.fromEntries(names.map((name) => [`${name}.json`, json(0.01)]));
  const out = await folderWith({ ...files, "book.tif.json": JSON.stringify(awkwardResult()) });
  const { csv, rows } = await report(out);
  expect(rows.filter((row) => row.source === "book.tif")).toMatchObject([
    { page: "1", status: "ok", estimated_cer: "0.01", lines: "3" },
    { page: "2", status: "blank", estimated_cer: "", lines: "0" },
    { page: "3", status: "failed", lines: "", error_code: "damaged" },
    { page: "4", status: "ok" },
  ]);
  expect(rows).toHaveLength(names.length + 4);
  expect(rows.map((row) => row.source)).toContain('é, "q"␊=a.tif');
  expect(csv).not.toMatch(/(^|[,;\t])[ "]*[-=+@]/m);
  const html = await readFile(join(out, "galley-report.html"), "utf8");
  expect(html).toContain("&lt;script>.tif");
  expect(html).not.toMatch(/<script|src=|href=|url\(/);
});

test("a later report follows changed, new and removed results, and weighs pages by their text", async () => {
  const out = await folderWith({ "a.tif.json": json(0.5), "b.tif.json": json(0.5), "c.tif.json": json(0.01) });
  expect((await report(out)).rows).toHaveLength(3);
  await rm(join(out, "a.tif.json"));
  await writeFile(join(out, "b.tif.json"), json(0.11, "x".repeat(90)));
  await writeFile(join(out, "d.tif.json"), '{"version": 2}');
  const { rows, stdout } = await report(out);
  expect(rows.map((row) => `${row.source} ${row.estimated_cer}${row.error_code}`)).toEqual([
    "b.tif 0.11",
    "c.tif 0.01",
    "d.tif newer-version",
  ]);
  expect(stdout).toContain("2 pages read, 1 failed; estimated character error 10%");
});

test("a source that could not be opened has a row until a run no longer fails on it", async () => {
  const [scans, out] = [await folderWith({ "empty.png": "", "a.png": await slip(0) }), await folderWith()];
  const statuses = async () => {
    await galley(["ocr", scans, "--out", join(out, "box"), "--workers", "1"]);
    return (await report(out)).rows.map((row) => `${row.source} ${row.status}`);
  };
  expect(await statuses()).toEqual(["box/a.png ok", "box/empty.png failed"]);
  await rm(join(scans, "empty.png"));
  expect(await statuses()).toEqual(["box/a.png ok"]);
});

test("a folder without results is refused", async () => {
  const refusal = await galley(["report", await folderWith({ "notes.json": "[1]" })]);
  expect(refusal).toMatchObject({ code: 2, stderr: expect.stringContaining("there are no results") });
});

test("a later run has the last word on failures and skipped files, and a changed scan is pointed out", async () => {
  const scans = await folderWith({
    "a.png": await slip(0),
    "b.png": await slip(1),
    "box/gone.png": "",
    "notes.doc": "",
  });
  const out = await folderWith();
  const statuses = async () => (await report(out)).rows.map((row) => `${row.source} ${row.status} ${row.scan}`.trim());
  await galley(["ocr", scans, join(scans, "a.png"), "--out", out, "--workers", "1"]);
  expect(await statuses()).toEqual(["a.png ok", "b.png ok", "box/gone.png failed", "notes.doc skipped"]);

  await writeFile(join(scans, "a.png"), "broken");
  await rm(join(scans, "b.png"));
  await rm(join(scans, "box"), { recursive: true });
  expect((await statuses()).slice(0, 2)).toEqual(["a.png ok changed", "b.png ok gone"]);
  expect((await galley(["report", out])).stderr).toContain("a.png changed after being read");
  await galley(["ocr", scans, "--out", out, "--workers", "1"]);
  expect(await statuses()).toEqual(["a.png failed", "b.png ok gone", "notes.doc skipped"]);
});

test("folders in which everything failed or went unread are the worst", async () => {
  const fair = Array.from({ length: 30 }, (_, i) => [`fair-${i}/a.tif.json`, json(0.05)]);
  const unread = JSON.stringify(resultOf(pageOf([], { status: "unread", estimatedCer: 1 })));
  const out = await folderWith({ ...Object.fromEntries(fair), "y-cut/a.tif.json": "{", "z-hand/a.tif.json": unread });
  const { stdout, rows } = await report(out);
  expect(stdout).toContain("31 pages read (1 with unread writing), 1 failed");
  expect(rows.at(-1)).toMatchObject({ status: "unread", estimated_cer: "1" });
  expect(await readFile(join(out, "galley-report.html"), "utf8")).toMatch(
    /By folder(?:(?!fair-).)*y-cut\/(?:(?!fair-).)*z-hand\//s,
  );
});
