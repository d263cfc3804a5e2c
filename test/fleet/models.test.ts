import { appendFile, cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { digestOf, readManifest, sealModel } from "#core/models/folder";
import { folderWith } from "../support/fixtures.ts";
import { until } from "../support/galley.ts";
import { openSite } from "../support/open-site.ts";
import { logOf } from "../support/site.ts";
import { slips } from "../support/slips.ts";
import { lineImages, pageImage, TYPED } from "../train-material.ts";

test("a model trained into S3 is used by ocr, submit and a worker, with the batch's settings", async () => {
  const site = await openSite();
  const { bucket } = site;
  await bucket.put({ ...(await lineImages("lines", TYPED, 30)), ...(await pageImage("in/a", TYPED)) });
  const model = ["--model", bucket.uri("models/typed")];
  const cells = ["--recogniser", "cells"];
  expect((await site.run(["train", bucket.uri("lines"), "--out", model[1], ...cells])).code).toBe(0);
  const result = async (folder: string) => JSON.parse(await bucket.text(`${folder}/a.png.json`));

  await site.worker();
  const settings = [...model, ...cells, "--decoder", "elimination"];
  expect(await site.json([...site.submission("typed"), ...settings, "--wait"])).toMatchObject({ done: 1, failed: 0 });
  const { engine } = await result("out");
  expect(engine.settings).toEqual({ recogniser: "cells", decoder: "elimination" });
  const scored = await site.run(["eval", bucket.uri("in"), "--results", bucket.uri("out"), "--json"]);
  expect(JSON.parse(scored.stdout).text.cer).toBeLessThan(0.1);

  // Naming a default changes nothing, and another model changes the fingerprint.
  const ocr = ["ocr", bucket.uri("in"), "--out", bucket.uri("out")];
  expect(await site.json([...ocr, ...settings, "--mode", "page"])).toMatchObject({ reused: 1 });
  expect(await site.json([...ocr, ...settings.slice(2)])).toMatchObject({ done: 1, reused: 0 });
  expect((await result("out")).engine.models).not.toBe(engine.models);

  await bucket.put({ "models/typed/cells.bin": "cut" });
  expect(await site.run(["worker", ...model])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("cells.bin does not match"),
  });
  await bucket.put({ "models/typed/model.json": '{"version": 99}' });
  expect(await site.run([...site.submission("newer"), ...model])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Upgrade Galley"),
  });
  expect(await site.run([...ocr, "--model", bucket.uri("none")])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not a whole model"),
  });
});

/** The shipped model under another digest. */
async function variant(spaces: number) {
  const folder = await folderWith();
  await cp("models", folder, { recursive: true });
  await appendFile(join(folder, "calibration.json"), " ".repeat(spaces));
  await sealModel(folder, ["en"]);
  return { folder, digest: digestOf(await readManifest(folder)) };
}

test("one worker serves the models of several batches, and refuses a copy that is not the one named", async () => {
  const site = await openSite();
  const [own, first, second] = await Promise.all([1, 2, 3].map(variant));
  await site.bucket.put({ ...(await slips("in/a/", 1)), ...(await slips("in/b/", 8)), ...(await slips("in/c/", 1)) });
  await site.json([...site.submission("a", "a"), "--model", first.folder]);
  const withSecond = [...site.submission("b", "b"), "--model", second.folder];
  await site.json(withSecond);
  await site.json(site.submission("c", "c"));
  await rm(first.folder, { recursive: true });
  await site.bucket.put({ [`out/b/_galley/models/${second.digest}/calibration.json`]: "{}" });

  const worker = await site.worker(["--model", own.folder]);
  const modelOf = async (batch: string) => {
    await site.until(batch, ({ complete }) => complete);
    return JSON.parse(await site.bucket.text(`out/${batch}/0000.png.json`)).engine.models;
  };
  expect(await modelOf("a")).toBe(first.digest);
  expect(await modelOf("c")).toBe(digestOf(await readManifest("models")));
  expect(await site.until("b", ({ problem }) => problem)).toMatchObject({
    pending: 8,
    problem: expect.stringContaining("does not match its checksum"),
  });
  const warnings = () => logOf(worker).filter(({ msg }) => msg === "will try again");
  await until("the warning", () => warnings().length);
  await site.json(withSecond);
  expect(await modelOf("b")).toBe(second.digest);
  expect(warnings()).toHaveLength(1);
});
