import { readFileSync } from "node:fs";
import sharp from "sharp";
import { expect, test } from "vitest";
import { crop } from "#core/image/view";
import { readModelFiles } from "#core/models/folder";
import { openModels } from "#core/models/load";
import { readPage } from "#core/read-page";
import { bookPage, errorRate, models, read, textOf, viaSharp } from "./harness.ts";

/** training/hands/write-fixture.ts renders it. */
const { data, info } = await sharp("test/pages/letter.png").greyscale().raw().toBuffer({ resolveWithObject: true });
const letter = { data, width: info.width, height: info.height };
const truth = readFileSync("test/pages/letter.gt.txt", "utf8").trim();
const body = crop(letter, 0, 330, letter.width, letter.height - 330);
const bodyText = truth.split("\n").slice(3).join("\n");

test("a letter under a letterhead, with a filled-in field, comes out whole and in order", async () => {
  const result = await read(letter);
  expect(errorRate(truth, result), textOf(result)).toBeLessThan(0.08);
  expect(textOf(result)).toMatch(
    /^THE HARBOUR BOARD\nOffice of the Engineer, North Quay\nSubject of this letter: .*state of.*\nDear/,
  );
  const writings = result.lines.map((line) => line.writing);
  expect([writings.slice(0, 2), writings.slice(-8)]).toEqual([["print", "print"], new Array(8).fill("hand")]);
  expect(result).toMatchObject({ status: "ok", language: "en", rotation: 0 });
  expect(result.estimatedCer).toBeLessThan(0.15);
});

test.each([
  [90, 270],
  [180, 180],
  [6, 0],
])("handwriting turned by %d degrees is read", async (degrees, rotation) => {
  const result = await read(await viaSharp(body, (image) => image.rotate(degrees, { background: "white" })));
  expect(result.rotation).toBe(rotation);
  expect(errorRate(bodyText, result), textOf(result)).toBeLessThan(0.12);
});

test("writing that cannot be read is reported, and is not passed off as text", async () => {
  const result = await read(await viaSharp(body, (image) => image.flop()));
  expect(result.status).not.toBe("blank");
  expect(result.estimatedCer).toBeGreaterThan(0.35);
});

test("the choice of recogniser can be overridden", async () => {
  const [asPrint, asHand] = [await read(letter, { writing: "print" }), await read(letter, { writing: "hand" })];
  expect(new Set(asPrint.lines.map((line) => line.writing))).toEqual(new Set(["print"]));
  expect(asPrint.estimatedCer).toBeGreaterThan(0.15);
  expect(new Set(asHand.lines.map((line) => line.writing))).toEqual(new Set(["hand"]));
  expect(errorRate(truth, asHand), textOf(asHand)).toBeLessThan(0.15);
});

test("a page of print alone loads no part for handwriting", async () => {
  const { manifest, files } = await readModelFiles("models");
  // The manifest still lists them, so reading any would fail.
  for (const name of files.keys()) if (/^hand-|^baselines/.test(name)) files.delete(name);
  const lacking = await openModels({ manifest, files }, "models");
  const { image } = bookPage();
  expect(textOf(await readPage(image, lacking))).toBe(textOf(await readPage(image, models)));
  await expect(readPage(letter, lacking)).rejects.toThrow("baselines.onnx");
});
