import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { countErrors } from "@galley/core/learn";
import { parseResult } from "@galley/formats/result";
import { expect, test } from "vitest";
import { folderWith } from "../support/fixtures.ts";
import { galley } from "../support/galley.ts";

const FROZEN = fileURLToPath(new URL("version-1", import.meta.url));
const text = (...path: string[]) => readFile(join(...path), "utf8");

async function copyOfResults() {
  const results = await folderWith();
  await cp(join(FROZEN, "results"), results, { recursive: true });
  return results;
}

test.each(["minutes.tif.json", "slip.png.json"])("the result %s opens with every field", async (name) => {
  const json = await text(FROZEN, "results", name);
  const { version: _, ...stored } = JSON.parse(json);
  expect(parseResult(json)).toMatchObject(stored);
});

test("results and corrections give the text and the words that they gave", async () => {
  const [results, out] = [await copyOfResults(), await folderWith()];
  const formats = "txt,alto,page,hocr,iiif,pdf";
  const run = await galley(["export", results, "--out", out, "--format", formats, "--sources", join(FROZEN, "scans")]);
  expect(run.stderr).toMatch(/minutes\.tif\.json: page 2 was not read/);
  expect(run.stdout).toMatch(/1 done, 1 failed/);
  for (const name of ["minutes.tif.txt", "slip.png.txt"]) expect(await text(out, name)).toBe(await text(results, name));
  expect(await text(out, "slip.png.txt")).toContain("Corrected by hand: café № 1");
  const words = async (folder: string) =>
    (await text(folder, "slip.png.alto.xml")).match(/HPOS="\d+" VPOS="\d+" WIDTH="\d+" HEIGHT="\d+" CONTENT="[^"]*"/g);
  expect(await words(out)).toEqual(await words(results));
  expect(await words(out)).toHaveLength(13);
});

test("corrections outlive a new reading", async () => {
  const results = await copyOfResults();
  expect(await galley(["ocr", join(FROZEN, "scans/slip.png"), "--out", results])).toMatchObject({ code: 0 });
  const lines = (await text(results, "slip.png.txt")).trim().split(/\n+/);
  expect(lines).toEqual(["Corrected by hand: café № 1", expect.stringMatching(/^asked for a second boat/)]);
});

test("an adapted model reads as it did, with the letter that it learnt", async () => {
  const out = await folderWith();
  const run = await galley(["ocr", join(FROZEN, "long-s.png"), "--model", join(FROZEN, "model"), "--out", out]);
  expect(run).toMatchObject({ code: 0 });
  const [then, now] = [await text(FROZEN, "long-s.read.txt"), await text(out, "long-s.png.txt")];
  // The line finder is not part of a model, and a strip that is cut a pixel higher may tip a doubtful letter.
  expect(countErrors(then, now).characterErrors).toBeLessThanOrEqual(3);
  expect(now.match(/ſ/g)?.length).toBeGreaterThanOrEqual((then.match(/ſ/g)?.length as number) - 1);
});
