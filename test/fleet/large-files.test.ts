import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { folderWith } from "../support/fixtures.ts";
import { BIN, environment } from "../support/galley.ts";
import { openSite } from "../support/open-site.ts";
import { slip } from "../support/slips.ts";

test("a source too large for TMPDIR fails alone", async () => {
  const site = await openSite();
  await site.bucket.put({ "in/large.png": Buffer.concat([await slip(0)], 4e6), "in/small.png": await slip(1) });
  const args = ["ocr", site.bucket.uri("in/"), "--out", site.bucket.uri("out/"), "--json"];
  // The proxy lives in this process, which a synchronous child would stall.
  const env = environment({ ...site.env, AWS_ENDPOINT_URL: inject("services").endpoint });
  const run = spawnSync("sh", ["-c", 'ulimit -f 1000; exec "$@"', "sh", process.execPath, BIN, ...args], { env });
  expect(JSON.parse(String(run.stdout))).toMatchObject({ done: 1, failures: [{ code: "no-space" }] });
});

test("a large output goes up in parts, whole, and an edit in the bucket is left alone", async () => {
  const site = await openSite();
  // A JPEG goes into its PDF as it is, with whatever follows its end.
  const scans = await folderWith({ "a.jpg": Buffer.concat([await slip(0, "jpeg"), randomBytes(20e6)]) });
  const [local, remote] = [join(scans, "out"), site.bucket.uri("out/")];
  const ocr = (out: string, ...more: string[]) =>
    site.run(["ocr", join(scans, "a.jpg"), "--out", out, "--format", "txt,pdf", ...more]);
  for (const out of [local, remote]) expect(await ocr(out)).toMatchObject({ code: 0 });
  expect((await site.bucket.text("out/a.jpg.pdf")) === (await readFile(join(local, "a.jpg.pdf"), "utf8"))).toBe(true);
  await site.bucket.put({ "out/a.jpg.txt": "corrected" });
  expect(await ocr(remote, "--force")).toMatchObject({ code: 0 });
  expect(await site.bucket.text("out/a.jpg.txt")).toBe("corrected");
});
