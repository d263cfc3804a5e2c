import { existsSync } from "node:fs";
import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { loadModels } from "#core/models/load";
import { PAPER_ALPHABET } from "#core/recognise/glyphs/cells/cell";
import { ENGLISH } from "./pages/type-case.ts";
import { folderWith } from "./support/fixtures.ts";
import { galley } from "./support/galley.ts";
import { lineImage, lineImages, OLD_STYLE, pageImage, TYPED } from "./train-material.ts";

async function report(args: string[], expected = 0) {
  const { code, stdout, stderr } = await galley([...args, "--json"]);
  expect(code, stderr).toBe(expected);
  return { ...JSON.parse(stdout), stderr };
}

test("lines with long s teach the hybrid to write it on a page that it has not seen", async () => {
  const folder = await folderWith({
    ...(await lineImages("lines", OLD_STYLE, 40)),
    ...(await pageImage("pages/a", OLD_STYLE)),
  });
  const [lines, pages, model] = ["lines", "pages", "model"].map((name) => join(folder, name));
  const trained = await report(["train", lines, "--out", model, "--passes", "8", "--hold-out", "0.2", "--lang", "enm"]);
  expect(trained).toMatchObject({ added: "ſ", language: "enm", trained: 32, heldOut: 8, problems: [] });
  expect(trained.recognisers).toEqual([{ writing: "print", lines: 32, passes: 8 }]);
  expect(trained.changed).toEqual(
    expect.arrayContaining(["calibration.json", "enm.ngram", "network.onnx", "page.json", "skimmer.onnx"]),
  );
  // The skimmer is still in use, and has learnt the new letter.
  const { print } = await loadModels(model);
  expect(print.skimming).not.toBe(print.network);
  expect(await readFile(join(model, "skimmer.json"), "utf8")).toContain("ſ");
  expect(trained.after.cer).toBeLessThan(trained.before.cer / 2);
  expect(trained.stderr).toContain("print network: 50%");

  const [before, after] = [
    await report(["eval", pages, "--exact"]),
    await report(["eval", pages, "--exact", "--model", model]),
  ];
  expect(before.confusions[0].truth).toBe("ſ");
  expect(after.text.cer).toBeLessThan(before.text.cer / 2);
  // The new model still reads other print.
  expect((await report(["eval", "samples", "--model", model])).text.cer).toBeLessThan(0.02);

  expect((await galley(["train", lines, "--out", model])).stderr).toContain("holds a model already");
  await writeFile(join(model, "output-layer.bin"), "cut");
  const refused = await galley(["ocr", pages, "--out", join(folder, "out"), "--model", model]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("output-layer.bin does not match") });
});

test.each([
  ["alto", ["--units", "inch1200"]],
  ["page", []],
])("a page with a corrected %s export gives its lines", async (format, options) => {
  const folder = await folderWith(await pageImage("a", TYPED));
  await galley(["ocr", join(folder, "a.png"), "--out", folder, "--format", format, ...options]);
  const printed = (await readFile(join(folder, "a.gt.txt"), "utf8")).split("\n").length;
  const trained = await report(["train", folder, "--out", join(folder, "model"), "--passes", "1", "--hold-out", "0.5"]);
  expect(trained.trained + trained.heldOut).toBe(printed);
  expect(trained.before.cer).toBeLessThan(0.02);
});

test.each([
  [["--recogniser", "cells"], 0.06],
  [["--recogniser", "cells", "--cutting", "pitch", "--no-denoise", "--no-unslant"], 0.1],
  [["--recogniser", "slices", "--slices", "6"], 0.15],
  [["--recogniser", "slices", "--features", "literal", "--factor", "20", "--start", "random"], 0.5],
])("%j is trained from nothing", async (options, limit) => {
  const folder = await folderWith(await lineImages("lines", TYPED, 30));
  const trained = await report(["train", join(folder, "lines"), "--out", join(folder, "model"), ...options]);
  expect(trained.changed).toEqual([`${options[1]}.bin`]);
  expect(trained.added).toContain("abcdefghi");
  expect(trained.added).not.toContain("é");
  expect(trained.after.cer).toBeLessThan(limit);
});

test("cells starts from one image of the alphabet and a text, as in the paper", async () => {
  const folder = await folderWith({
    ...(await lineImage("alphabet/all", TYPED, PAPER_ALPHABET.trim())),
    ...(await lineImages("lines", TYPED, 8)),
    "text.txt": ENGLISH.join("\n"),
  });
  const [alphabet, lines, text, model] = ["alphabet", "lines", "text.txt", "model"].map((name) => join(folder, name));
  const trained = await report([
    "train",
    alphabet,
    "--text",
    text,
    "--out",
    model,
    "--recogniser",
    "cells",
    "--cutting",
    "pitch",
  ]);
  expect(trained.added).toHaveLength(71);
  expect((await report(["eval", lines, "--lines", "--model", model, "--recogniser", "cells"])).text.cer).toBeLessThan(
    0.1,
  );
});

test("handwritten lines go to the handwriting recogniser, and the print one stays as it is", async () => {
  const texts = (await readFile("test/pages/letter.gt.txt", "utf8")).trim().split("\n").slice(3);
  const cut = (i: number) =>
    sharp("test/pages/letter.png")
      .extract({ left: 60, top: 345 + 90 * i, width: 1100, height: 88 })
      .toBuffer();
  const files = await Promise.all(
    texts.map(async (text, i) => ({ [`in/${i}.png`]: await cut(i), [`in/${i}.gt.txt`]: text })),
  );
  const folder = await folderWith(Object.assign({}, ...files));
  const [lines, model] = [join(folder, "in"), join(folder, "model")];
  const trained = await report(["train", lines, "--out", model, "--passes", "12", "--hold-out", "0"]);
  expect(trained.recognisers).toEqual([{ writing: "hand", lines: 8, passes: 12 }]);
  expect(trained.changed).toContain("hand-network.onnx");
  expect(trained.changed).not.toContain("network.onnx");
  expect((await report(["eval", lines, "--lines", "--model", model])).text.cer).toBeLessThan(0.02);
});

test("a folder of results gives the lines that were corrected in it, and no others", async () => {
  const folder = await folderWith();
  const [results, model] = [join(folder, "results"), join(folder, "model")];
  await cp("test/stored/version-1/results", results, { recursive: true });
  const record = join(results, "_galley/corrections/slip.png.json");
  await writeFile(
    record,
    (await readFile(record, "utf8")).replace(/Corrected by[^"]*/, "high, but none could say where"),
  );
  const options = ["--out", model, "--passes", "1", "--hold-out", "0"];
  const trained = await report(["train", results, "--sources", "test/stored/version-1/scans", ...options]);
  expect(trained).toMatchObject({ trained: 1, mismatched: [], problems: [] });

  const lost = await galley(["train", results, "--sources", folder, "--force", ...options]);
  expect(lost).toMatchObject({ code: 2, stderr: expect.stringMatching(/slip.png.*none of the transcriptions/s) });
});

test("text alone teaches a language, and leaves the network as it is", async () => {
  const folder = await folderWith({ "latin.txt": "In principio erat verbum,\r\net verbum erat apud Deum.\r\n" });
  const trained = await report([
    "train",
    "--text",
    join(folder, "latin.txt"),
    "--lang",
    "LA",
    "--out",
    join(folder, "model"),
  ]);
  expect(trained.changed.filter((name: string) => !/-short|json$/.test(name))).toEqual(["la.ngram", "la.words"]);
  expect(JSON.parse(await readFile(join(folder, "model/model.json"), "utf8")).languages).toContain("la");
});

test("each bad file is named with its cause, and the rest are used", async () => {
  const folder = await folderWith({
    ...(await lineImages("in", TYPED, 12)),
    "in/00.gt.txt": Buffer.from("été", "latin1"),
    "in/01.gt.txt": "\r\n",
    "in/02.gt.txt": "two\nlines",
    "in/03.png": "not an image",
    "in/04.gt.txt": "Quite another line, which was filed by mistake",
    "in/05.xml": "<alto><Layout>",
  });
  const trained = await report(
    ["train", join(folder, "in"), "--out", join(folder, "model"), "--passes", "1", "--hold-out", "0"],
    1,
  );
  expect(trained.trained).toBe(6);
  const causes = [
    /00.gt.txt.*UTF-8/,
    /01.gt.txt.*empty/,
    /02.gt.txt.*several lines/,
    /03.png: /,
    /05.xml.*damaged/,
    /04.png.*does not seem/,
  ];
  expect(trained.problems).toEqual(causes.map((cause) => expect.stringMatching(cause)));
});

test.each([
  [[], "give a folder"],
  [["docs"], "not a folder of images with transcriptions"],
  [["samples"], "none of the transcriptions can be used"],
  [["samples", "--slices", "9"], "--slices is for slices"],
  [["samples", "--recogniser", "cells", "--passes", "2"], "--passes is for the hybrid"],
  [["--text", "README.none"], "README.none: there is no such file"],
  [["--text", "LICENSE", "--lang", "../x"], "code is made of letters"],
])("train %j is refused, and writes nothing", async (args, message) => {
  const out = join(await folderWith(), "model");
  expect(await galley(["train", ...args, "--out", out])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(out)).toBe(false);
});
