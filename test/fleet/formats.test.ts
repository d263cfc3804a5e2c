import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { card, faxSheet, jpeg2000, pdfOf, pdfSheet, tiffOf } from "../formats/files.ts";
import { filesIn, folderWith } from "../support/fixtures.ts";
import { galley } from "../support/galley.ts";
import { openSite } from "../support/open-site.ts";

test("the queue, and an export from the bucket, write the same files as a local run", async () => {
  const page = card();
  const scans = {
    "fax.TIF": tiffOf(await faxSheet(page), await faxSheet(page)),
    "wavelets.jp2": jpeg2000("grey.jp2"),
    "scan.pdf": await pdfOf([await pdfSheet(page, "jbig2")]),
  };
  const flags = ["--profile", "ndnp", "--dpi", "300", "--format", "alto,pdf,hocr,iiif"];
  const [folder, local, exported] = await Promise.all([folderWith(scans), folderWith(), folderWith()]);
  expect(await galley(["ocr", folder, "--out", local, "--workers", "1", ...flags])).toMatchObject({ code: 0 });

  const site = await openSite();
  await site.bucket.put(Object.fromEntries(Object.entries(scans).map(([name, body]) => [`in/${name}`, body])));
  await site.worker();
  expect(await site.run([...site.submission("formats"), "--wait", ...flags])).toMatchObject({ code: 0 });
  expect(await site.run(["export", site.bucket.uri("out/"), "--out", exported, ...flags])).toMatchObject({ code: 0 });

  const names = await filesIn(exported);
  expect(names).toHaveLength(15);
  for (const name of names) {
    const wanted = await readFile(join(local, name));
    expect(wanted.equals(await readFile(join(exported, name))), name).toBe(true);
    expect(await site.bucket.text(`out/${name}`), name).toBe(wanted.toString());
  }
});
