import { expect, test } from "vitest";
import { openSite } from "../support/open-site.ts";
import { lineImages, pageImage, TYPED } from "../train-material.ts";

test("a model trained into S3 is used by ocr, submit and a worker, with the batch's settings", async () => {
  const site = await openSite();
  const { bucket } = site;
  await bucket.put({ ...(await lineImages("lines", TYPED, 30)), ...(await pageImage("in/a", TYPED)) });
  const model = ["--model", bucket.uri("models/typed")];
  const cells = ["--recogniser", "cells"];
  expect((await site.run(["train", bucket.uri("lines"), "--out", model[1], ...cells])).code).toBe(0);
  const result = async (folder: string) => JSON.parse(await bucket.text(`${folder}/a.png.json`));

  await site.worker(model);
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
  await bucket.put({ "models/typed/model.json": '{"version": 2}' });
  expect(await site.run([...site.submission("newer"), ...model])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Upgrade Galley"),
  });
  expect(await site.run([...ocr, "--model", bucket.uri("none")])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not a whole model"),
  });
});
