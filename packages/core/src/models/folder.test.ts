import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { digestOf, MANIFEST, MODEL_VERSION, ModelError, readModelFiles, sealed, sealModel } from "./folder.ts";
import { loadModels, openModels } from "./load.ts";

const SHIPPED = fileURLToPath(new URL("../../../../models", import.meta.url));

/** The shipped model's file names, with a few bytes in each. */
async function smallModel() {
  const folder = await mkdtemp(join(tmpdir(), "galley-model-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const { files, languages } = JSON.parse(await readFile(join(SHIPPED, MANIFEST), "utf8"));
  for (const name of Object.keys(files)) await writeFile(join(folder, name), name);
  await sealModel(folder, languages);
  return folder;
}

const editManifest = (change: (manifest: { files: object }) => object) => async (folder: string) => {
  const path = join(folder, MANIFEST);
  await writeFile(path, JSON.stringify(change(JSON.parse(await readFile(path, "utf8")))));
};

test("the shipped model is whole, and names a part that it lacks", async () => {
  const models = await loadModels(SHIPPED);
  expect(models.part("cells.bin").length).toBeGreaterThan(0);
  expect(() => models.part("other.bin")).toThrow(/has no other\.bin/);
});

test.each<[string, (folder: string) => Promise<void>, RegExp]>([
  ["no manifest", (folder) => rm(join(folder, MANIFEST)), /not a whole model: model\.json/],
  ["a missing part", (folder) => rm(join(folder, "en.ngram")), /not a whole model: en\.ngram/],
  ["a cut part", (folder) => writeFile(join(folder, "network.onnx"), "net"), /network\.onnx does not match/],
  ["a changed optional part", (folder) => writeFile(join(folder, "slices.bin"), ""), /slices\.bin does not match/],
  ["a cut manifest", (folder) => writeFile(join(folder, MANIFEST), '{"version": 1, "lang'), /is damaged/],
  ["a manifest of null", (folder) => writeFile(join(folder, MANIFEST), "null"), /is damaged/],
  ["a newer format", editManifest(() => ({ version: MODEL_VERSION + 1 })), /format 3.*Upgrade Galley/],
  ["a language without files", editManifest((m) => ({ ...m, languages: ["xx"] })), /is damaged/],
  ["a file outside the folder", editManifest((m) => ({ ...m, files: { ...m.files, "../a.bin": "0" } })), /is damaged/],
])("a model with %s is refused", async (_, spoil, message) => {
  const folder = await smallModel();
  await spoil(folder);
  const error = await readModelFiles(folder).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ModelError);
  expect(error.message).toMatch(message);
  expect(error.message).toContain(folder);
});

test("a language is read, and checked, only when it is first used", async () => {
  const folder = await smallModel();
  await cp(SHIPPED, folder, { recursive: true });
  await writeFile(join(folder, "it.ngram"), "cut");
  const { languages } = await loadModels(folder);
  const named = (code: string) => languages.find((language) => language.code === code);
  expect(named("en").ngram.meanCost("the other")).toBeLessThan(3);
  expect(() => named("it").ngram).toThrow(/it\.ngram does not match/);
});

const modelDigest = async (folder: string) => digestOf((await readModelFiles(folder)).manifest);

test("a model is named by its content, wherever it lies", async () => {
  const [one, other] = [await smallModel(), await smallModel()];
  expect(await modelDigest(one)).toBe(await modelDigest(other));
  await writeFile(join(other, "cells.bin"), "changed");
  await sealModel(other, (await readModelFiles(one)).manifest.languages);
  expect(await modelDigest(one)).not.toBe(await modelDigest(other));
});

test("the skimmer is used only with the output layer that taught it", async () => {
  const shipped = await readModelFiles(SHIPPED);
  const layer = Buffer.from(new Uint8Array(shipped.files.get("output-layer.bin")).with(0, 1));
  const adapted = sealed(new Map(shipped.files).set("output-layer.bin", layer), shipped.manifest.languages);
  const [before, after] = await Promise.all([shipped, adapted].map((files) => openModels(files, "test")));
  expect(before.print.skimming).not.toBe(before.print.network);
  expect(after.print.skimming).toBe(after.print.network);
});
