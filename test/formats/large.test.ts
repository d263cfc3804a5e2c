/** Large and long sources, in memory that does not grow with their pages. */
import { randomBytes } from "node:crypto";
import { open, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { lazyPages, openBytes, pagedResult, pageNumbered, sha256Of, writeJson } from "@galley/formats";
import { openDocument } from "@galley/formats/decode";
import { expect, test } from "vitest";
import { PdfWriter, ref } from "../../packages/formats/src/write/pdf/file.ts";
import { folderWith } from "../support/fixtures.ts";
import { galley } from "../support/galley.ts";
import { decodeAll, greySheet, pdfOf, tiffOf } from "./files.ts";
import { lineOf, pageOf, resultOf } from "./results.ts";

test("a TIFF with one compressed strip of over 50 MiB", async () => {
  const [width, height] = [7000, 7800];
  const data = deflateSync(Buffer.alloc(width * height, 200), { level: 0 });
  const [page] = await decodeAll(tiffOf(greySheet({ data, width, height }, [259, 8])));
  expect(page).toMatchObject({ width, height });
});

test("a TIFF of over 200 MB whose tags are out of order", async () => {
  const [width, height] = [15_000, 14_000];
  const tiff = tiffOf(greySheet({ data: Buffer.alloc(0), width, height }, [65_000, 1], [274, 1]));
  tiff.writeUInt32LE(width * height, tiff.length - 8);
  const path = join(await folderWith({ "a.tif": tiff }), "a.tif");
  const file = await open(path, "r+");
  await file.truncate(tiff.length + width * height).finally(() => file.close());
  const bytes = openBytes(path);
  expect((await (await openDocument(bytes)).page(1).finally(bytes.close)).height).toBe(height);
});

test("a PDF page that its decoder has no room for is too large, and not damaged", async () => {
  const image = {
    Width: 19_866,
    Height: 28_087,
    ColorSpace: "DeviceRGB",
    BitsPerComponent: 8,
    Filter: "RunLengthDecode",
  };
  const [page] = await decodeAll(await pdfOf([{ image, data: Buffer.alloc(4096, 0x81) }]));
  expect(page).toMatchObject({ code: "too-large" });
});

async function storeResult(path: string, pages: number, lines: number, source = {}) {
  const { pages: _, ...head } = resultOf();
  const text = Array.from({ length: lines }, (_, i) =>
    lineOf("the engineer reported that forty feet of the wall", 9, i),
  );
  const page = pageOf(text, { width: 1000, height: 1000 });
  await writeFile(
    path,
    writeJson(
      { ...head, source: { ...head.source, ...source } },
      lazyPages(pages, (i) => ({ ...page, number: i + 1 })),
    ),
  );
}

test("a long result is read and written a page at a time", async () => {
  const folder = await folderWith();
  const path = join(folder, "a.tif.json");
  await storeResult(path, 500, 100);
  const bytes = openBytes(path);
  expect(pageNumbered(await pagedResult(bytes), 377)).toMatchObject({ number: 377, lines: { length: 100 } });
  await expect(
    pagedResult({
      ...bytes,
      length: bytes.length - 9,
      subarray: (a, b) => bytes.subarray(a, Math.min(b, bytes.length - 9)),
    }),
  ).rejects.toThrow("cut short");
  bytes.close();
  // Parsed whole, its pages would take three times this heap, and its ALTO would not fit in it either.
  const run = await galley(["export", folder, "--format", "txt,alto", "--page-memory", "256"], {
    NODE_OPTIONS: "--max-old-space-size=48",
  });
  expect(run).toMatchObject({ code: 0, stderr: "" });
  expect((await stat(join(folder, "a.tif.alto.xml"))).size).toBeGreaterThan(60e6);
});

test("a PDF larger than the engine's memory is made searchable", async () => {
  const [folder, pages, pixels] = [await folderWith(), 500, randomBytes(1000 * 1000)];
  function* source() {
    const pdf = new PdfWriter();
    const [tree, content] = [pdf.reserve(), pdf.stream("", Buffer.from("240 0 0 240 0 0 cm /I Do"))];
    const kids: string[] = [];
    while (kids.length < pages) {
      const image = pdf.stream(
        "/Subtype/Image/Width 1000/Height 1000/ColorSpace/DeviceGray/BitsPerComponent 8",
        pixels,
      );
      kids.push(
        ref(
          pdf.object(
            `<</Type/Page/Parent ${ref(tree)}/Contents ${ref(content)}/Resources<</XObject<</I ${ref(image)}>>>>>>`,
          ),
        ),
      );
      yield* pdf.take();
    }
    pdf.object(`<</Type/Pages/MediaBox[0 0 240 240]/Count ${pages}/Kids[${kids.join(" ")}]>>`, tree);
    yield* pdf.finish(`/Root ${ref(pdf.object(`<</Type/Catalog/Pages ${ref(tree)}>>`))}`);
  }
  const uri = join(folder, "a.pdf");
  await writeFile(uri, source());
  const bytes = openBytes(uri);
  await storeResult(`${uri}.json`, pages, 1, { uri, bytes: bytes.length, sha256: sha256Of(bytes) });
  bytes.close();
  expect(await galley(["export", folder, "--format", "pdf", "--page-memory", "450"])).toMatchObject({
    code: 0,
    stderr: "",
  });
  const made = openBytes(`${uri}.pdf`);
  const document = await openDocument(made);
  expect((await document.page(pages)).existingWords?.map(({ text }) => text)).toContain("engineer");
  document.close();
  made.close();
});
