import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseXml } from "@rgrove/parse-xml";
import sharp from "sharp";
import { expect, test } from "vitest";
import { packagedFace } from "#core/learn/evaluate/experiments/material";
import { PageComposer } from "#core/learn/render/page";
import { filesIn, folderWith } from "./support/fixtures.ts";
import { galley } from "./support/galley.ts";
import { lineImages, pageImage, TYPED } from "./train-material.ts";

async function report(...args: string[]) {
  const { stdout, stderr, code } = await galley(["eval", ...args, "--json"]);
  expect(code, stderr).toBeLessThan(2);
  return { ...JSON.parse(stdout), code };
}

test("stored results are scored for text and word boxes, and a missing one is named", async () => {
  const folder = await folderWith(await pageImage("in/box 1/a", TYPED));
  const [input, out] = [join(folder, "in"), join(folder, "out")];
  await galley(["ocr", input, "--out", out, "--format", "txt,page"]);
  const read = await readFile(join(out, "box 1/a.png.txt"), "utf8");
  const [truth, xml] = ["a.gt.txt", "a.xml"].map((name) => join(input, "box 1", name));
  await writeFile(truth, `\ufeff${read.replaceAll("the ", "thc ").replaceAll("\n", "\r\n")}`);
  const { lines } = JSON.parse(await readFile(join(out, "box 1/a.png.json"), "utf8")).pages[0];
  const words = lines.flatMap((line) => line.words).map(({ box: [x, y, w, h] }) => ({ box: [x, y, w, 2 * h] }));
  await writeFile(join(input, "box 1/a.gt.json"), JSON.stringify({ words }));

  const changed = read.split("the ").length - 1;
  const scored = await report(input, "--results", out);
  expect(scored.text).toMatchObject({ characterErrors: changed, wordErrors: changed, words: words.length });
  expect(scored.confusions).toEqual([{ truth: "c", read: "e", count: changed }]);
  expect(scored.boxes).toEqual({ images: 1, precision: 0.5, recall: 0.5, f: 0.5 });
  expect(await report(input)).toEqual(scored);
  expect((await galley(["eval", input, "--results", out])).stdout).toMatch(
    /Character error rate: \d\.\d\d%.*f 0\.500.*c +│ +e │/s,
  );

  for (const json of ["{}", '{"words":null}']) {
    await writeFile(join(input, "box 1/a.gt.json"), json);
    expect(await report(input, "--results", out)).toMatchObject({ code: 0, text: scored.text });
  }
  await writeFile(join(input, "box 1/a.gt.json"), "{cut");
  expect(await report(input, "--results", out)).toMatchObject({ code: 1, text: scored.text });

  await Promise.all([rm(truth), rm(join(input, "box 1/a.gt.json"))]);
  await writeFile(xml, await readFile(join(out, "box 1/a.png.page.xml")));
  await Promise.all(["b.png", "b.gt.txt"].map((name) => writeFile(join(input, name), "b")));
  expect(await report(input, "--results", out)).toMatchObject({
    code: 1,
    text: { characterErrors: 0 },
    boxes: { f: 1 },
    problems: [expect.stringContaining("b.png.json: there is no such file")],
  });
});

test.each([
  ["hybrid", "bayes", 0.02],
  ["hybrid", "elimination", 0.02],
  ["cells", "viterbi", 0.06],
  ["cells", "elimination", 0.06],
  ["cells", "bayes", 0.08],
  ["slices", "viterbi", 0.12],
])("%s reads a page with the %s decoder", async (recogniser, decoder, limit) => {
  const folder = await folderWith({
    "a.png": await readFile("samples/book.png"),
    "a.gt.txt": await readFile("samples/book.gt.txt"),
  });
  const out = join(folder, "out");
  expect((await galley(["ocr", folder, "--out", out, "--recogniser", recogniser, "--decoder", decoder])).code).toBe(0);
  expect((await report(folder, "--results", out)).text.cer).toBeLessThan(limit);
  const { engine } = JSON.parse(await readFile(join(out, "a.png.json"), "utf8"));
  expect({ recogniser: "hybrid", decoder: "viterbi", ...engine.settings }).toEqual({ recogniser, decoder });
});

test("--mode scene reads a sign that differs from its ground in colour alone", async () => {
  const page = new PageComposer(640, 300);
  page.line("HARBOUR", 120, 170, { face: packagedFace("libre-franklin", "700-normal"), xHeight: 40 });
  const pixels = [...page.finish().data].flatMap((grey) => (grey < 128 ? [255, 40, 60] : [20, 140, 140]));
  const png = await sharp(Uint8Array.from(pixels), { raw: { width: 640, height: 300, channels: 3 } })
    .png()
    .toBuffer();
  const folder = await folderWith({ "in/a.png": png, "in/a.gt.txt": "HARBOUR" });
  const [input, out] = [join(folder, "in"), join(folder, "out")];
  expect((await galley(["ocr", input, "--out", out, "--mode", "scene", "--format", "overlay"])).code).toBe(0);
  expect((await report(input, "--results", out)).text.cer).toBe(0);
  expect((await report(input, "--mode", "scene")).text.cer).toBe(0);
  expect(await filesIn(out)).toContainEqual(expect.stringContaining("overlay"));
});

test("--lines reads lines as they are cut", async () => {
  const scored = await report(await folderWith(await lineImages("in", TYPED, 6)), "--lines");
  expect(scored.compared).toBe(6);
  expect(scored.text.cer).toBeLessThan(0.02);
});

test("the experiments write their tables and plots", async () => {
  const out = await folderWith();
  const { stdout } = await galley(["eval", "--experiments", out, "--samples", "20", "--json"]);
  const tables = Object.fromEntries(JSON.parse(stdout).map(({ name, rows }) => [name, rows]));
  const right = (...key: string[]) => tables.starts.find((row) => `${row.slice(0, 3)}` === `${key}`)[3];
  expect(right("literal", "random", "before")).toBeLessThan(15);
  expect(right("improved", "counts", "before")).toBeGreaterThan(right("literal", "counts", "before") + 10);
  expect(right("improved", "random", "after")).toBeGreaterThan(85);
  const [, uncorrected, viterbi] = tables["word-correction"][0];
  expect(viterbi).toBeGreaterThan(uncorrected);
  const [, path, marginals, alone] = tables.decoders.find(([noise]) => noise === 35);
  expect(Math.min(path, marginals)).toBeGreaterThan(alone);

  const plots = (await filesIn(out)).filter((name) => name.endsWith(".svg"));
  expect(plots).toHaveLength(5);
  for (const plot of plots) {
    expect(parseXml(await readFile(join(out, plot), "utf8")).root?.name).toBe("svg");
    expect(await readFile(join(out, "experiments.md"), "utf8")).toContain(`(${plot})`);
  }
});

test.each([
  [[], "either a folder"],
  [["samples", "--samples", "20"], "go with --experiments"],
  [["samples", "--results", "docs", "--recogniser", "cells"], "cannot be used with"],
  [["samples", "--word-classifier", "forward"], "goes with --recogniser slices"],
  [["samples", "--results", "docs"], "nothing left to compare"],
  [["samples", "--model", "docs"], "not a whole model"],
])("eval %j is refused", async (args, message) => {
  expect(await galley(["eval", ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
