import { hash } from "node:crypto";
import { appendFile, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { PDFDocument, PDFName, PDFString } from "@cantoo/pdf-lib";
import { expect, test } from "vitest";
import { card, decodeAll, pdfOf, pdfSheet } from "../formats/files.ts";
import { folderWith } from "../support/fixtures.ts";
import { galley } from "../support/galley.ts";
import { booklet, slip } from "../support/slips.ts";
import { metsOf } from "../support/web.ts";
import { causes, ocr, outputsIn, text } from "./run.ts";

const firstWords = async (...path: string[]) =>
  (await decodeAll(await readFile(join(...path)))).map((page) =>
    page.existingWords
      .slice(0, 2)
      .map((word) => word.text)
      .join(" "),
  );
const startOf = async (...path: string[]) => (await text(...path)).split(/\s+/, 2).join(" ");
const found = (xml: string, attribute: string) =>
  [...xml.matchAll(new RegExp(` ${attribute}="([^"]*)"`, "g"))].map(([, value]) => value);

/** Every file that a METS names is there, with the checksum that it states. */
async function expectChecksums(path: string, count: number) {
  const mets = await text(path);
  const files = found(mets, "xlink:href").map((href) => readFile(fileURLToPath(new URL(href, pathToFileURL(path)))));
  expect((await Promise.all(files)).map((body) => hash("sha256", body))).toEqual(found(mets, "CHECKSUM"));
  expect(files).toHaveLength(count);
}

test("each folder becomes one volume, in natural order, and follows its pages", async () => {
  const scans = await folderWith({
    "a & b/10.png": await slip(2),
    "a & b/2.png": await slip(1),
    "a & b/1.png": await slip(0),
    "c/all.tif": await booklet(2),
  });
  const [out, delivery] = [await folderWith(), await folderWith()];
  await ocr([scans, "--out", out]);
  expect(await galley(["export", out, "--volume", "--out", delivery])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("2 volumes"),
  });
  const whole = ["hocr", "md", "mets.xml", "pdf", "txt"];
  expect((await outputsIn(delivery)).filter((name) => !name.includes("/"))).toEqual(
    ["a & b", "c"].flatMap((name) => whole.map((ending) => `${name}.${ending}`)),
  );
  const names = ["1", "2", "10"].map((number) => `a & b/${number}.png`);
  const pages = await Promise.all(names.map((name) => text(out, `${name}.txt`)));
  expect(await text(delivery, "a & b.txt")).toBe(pages.join("\f"));
  expect(await firstWords(delivery, "a & b.pdf")).toEqual(
    await Promise.all(names.map((name) => startOf(out, `${name}.txt`))),
  );
  expect((await text(delivery, "a & b.hocr")).match(/\d+\.png(?=&quot;)|ppageno \d/g)).toEqual([
    "1.png",
    "ppageno 0",
    "2.png",
    "ppageno 1",
    "10.png",
    "ppageno 2",
  ]);
  expect(found(await text(delivery, "a & b/10.png.alto.xml"), "PHYSICAL_IMG_NR")).toEqual(["3"]);
  await expectChecksums(join(delivery, "a & b.mets.xml"), 10);
  const alto = await text(delivery, "c/all.tif.alto.xml");
  expect(found(await text(delivery, "c.mets.xml"), "BEGIN")).toEqual(
    [...alto.matchAll(/<Page ID="(\w+)"/g)].map(([, id]) => id),
  );

  await ocr([scans, "--out", out, "--volume", "--format", "txt,pdf,mets"]);
  const stamp = async () => (await stat(join(out, "a & b.pdf"))).mtimeMs;
  const before = await stamp();
  await appendFile(join(out, "a & b/1.png.alto.xml"), "<!-- corrected -->");
  expect(await ocr([scans, "--out", out])).toMatchObject({ code: 0, reused: 4 });
  expect(await stamp()).toBe(before);
  await expectChecksums(join(out, "a & b.mets.xml"), 8);
  await writeFile(join(scans, names[1]), await slip(0));
  expect(await ocr([join(scans), "--out", out])).toMatchObject({ code: 0 });
  expect(await text(out, "a & b.txt")).toBe([pages[0], pages[0], pages[2]].join("\f"));
  await expectChecksums(join(out, "a & b.mets.xml"), 8);
});

test("a page that failed, was never read or has changed keeps its place and fails the volume", async () => {
  const scans = await folderWith({
    "book/1.png": await slip(0),
    "book/2.png": "broken",
    "book/3.png": await slip(2),
    "book/4.png": await slip(3),
    "book/6.png": await slip(4),
  });
  const out = await folderWith();
  const run = await ocr([scans, "--out", out, "--volume"]);
  expect(causes(run)).toEqual({ "2.png": "unsupported", book: "incomplete" });
  expect(run.notes).toEqual([expect.stringMatching(/skips from book\/4\.png to book\/6\.png/)]);
  await rm(join(out, "book/3.png.json"));
  await writeFile(join(scans, "book/4.png"), await slip(5));
  expect(await galley(["export", out, "--volume"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/lacks page 2 \(2\.png\).*2 more pages/),
  });
  expect((await text(out, "book.txt")).split("\f").slice(1, 4)).toEqual(
    [2, 3, 4].map((n) => `[Page ${n} was not read]\n`),
  );
  expect((await firstWords(out, "book.pdf")).slice(0, 4)).toEqual(["The harbour", "Page 2", "Page 3", "Page 4"]);
  expect(await text(out, "book.md")).toContain("Page 3 was not read");
  expect((await text(out, "book.mets.xml")).match(/LABEL="Not read/g)).toHaveLength(3);
});

test("a manifest gives the order, the labels and the title", async () => {
  const scans = await folderWith({
    "z.png": await slip(0),
    "a.png": await slip(1),
    "mets.xml": metsOf(["z.png", "lost.png", "a.png"]),
  });
  const out = await folderWith();
  await ocr([join(scans, "mets.xml"), "--out", out]);
  expect((await galley(["export", out, "--volume"])).code).toBe(1);
  const [name, alto] = [/\.pdf$/, /a\.png\.alto/].map(async (ending) =>
    (await outputsIn(out)).find((file) => ending.test(file)),
  );
  expect((await firstWords(out, await name)).slice(0, 2)).toEqual(["The harbour", "Page 2"]);
  expect(await text(out, await alto)).toContain('PHYSICAL_IMG_NR="3" PRINTED_IMG_NR="p. 3"');
  const pdf = await PDFDocument.load(await readFile(join(out, await name)), { updateMetadata: false });
  const labels = pdf.catalog.lookup(PDFName.of("PageLabels")).lookup(PDFName.of("Nums")).asArray();
  expect([pdf.getTitle(), pdf.getPageCount(), labels.at(-1).get(PDFName.of("P")).decodeText()]).toEqual([
    "A book",
    3,
    "p. 3",
  ]);
});

test("a METS file's pages are read into the ALTO that lies beside them", async () => {
  const line = '<TextLine ID="old-line" HPOS="0" VPOS="20" WIDTH="700" HEIGHT="50"><String CONTENT="Tbc"/></TextLine>';
  const block = `<TextBlock ID="old-block" HPOS="0" VPOS="0" WIDTH="700" HEIGHT="130">${line}</TextBlock>`;
  const alto = `<alto><Layout><Page WIDTH="700" HEIGHT="130"><PrintSpace>${block}</PrintSpace></Page></Layout></alto>`;
  const [scans, out] = [
    await folderWith({ "1.png": await slip(0), "1.xml": alto, "issue.xml": metsOf(["1.png"]) }),
    await folderWith(),
  ];
  expect(
    await ocr([join(scans, "issue.xml"), "--layout", scans, "--out", out, "--volume", "--format", "mets"]),
  ).toMatchObject({ code: 0, notes: [] });
  expect(await text(out, "issue/1.png.alto.xml")).toContain('ID="old-block"');
});

test("PDF sources bring their bookmarks along, and the volume does not claim to be PDF/A", async () => {
  const sheet = await pdfSheet(card(), "group4");
  const source = await PDFDocument.load(await pdfOf([sheet, sheet]));
  const { context, catalog } = source;
  const outline = context.nextRef();
  const mark = context.register(
    context.obj({ Title: PDFString.of("Index"), Dest: PDFString.of("end"), Parent: outline }),
  );
  context.assign(outline, context.obj({ First: mark, Last: mark, Count: 1 }));
  catalog.set(PDFName.of("Outlines"), outline);
  catalog.set(
    PDFName.of("Names"),
    context.obj({ Dests: { Names: [PDFString.of("end"), [source.getPage(1).ref, "Fit"]] } }),
  );
  const [scans, out] = [
    await folderWith({ "v/1.png": await slip(0), "v/2.pdf": await source.save() }),
    await folderWith(),
  ];
  expect(await ocr([scans, "--out", out, "--volume", "--format", "pdf"])).toMatchObject({ code: 0 });
  const pdf = await PDFDocument.load(await readFile(join(out, "v.pdf")));
  const path = ["Outlines", "First", "First", "Dest"].reduce((dict, key) => dict.lookup(PDFName.of(key)), pdf.catalog);
  expect(path.get(0)).toBe(pdf.getPage(2).ref);
  expect(await text(out, "v.pdf")).not.toContain("pdfaid");
});

test("the newspaper programme gets a small grey PDF and an ALTO for each page", async () => {
  const [scans, out] = [
    await folderWith({ "issue/0001.tif": await booklet(2), "issue/0002.png": await slip(2) }),
    await folderWith(),
  ];
  expect(
    await ocr([scans, "--out", out, "--profile", "ndnp", "--dpi", "300", "--volume", "--lang", "en"]),
  ).toMatchObject({ code: 0 });
  const perPage = ["0001.tif.p0001", "0001.tif.p0002", "0002"].flatMap((name) => [
    `issue/${name}.pdf`,
    `issue/${name}.xml`,
  ]);
  expect((await outputsIn(out)).filter((name) => !name.endsWith(".json"))).toEqual([
    "issue.mets.xml",
    "issue.pdf",
    ...perPage,
  ]);
  expect(await text(out, "issue/0002.xml")).toContain('language="eng"');
  expect(await text(out, "issue/0002.pdf")).toMatch(/Linearized.*DCTDecode.*DeviceGray/s);
  expect(await decodeAll(await readFile(join(out, "issue/0002.pdf")))).toMatchObject([{ width: 350, dpi: 150 }]);
  await expectChecksums(join(out, "issue.mets.xml"), 9);
});

test("METS without --volume is refused", async () => {
  expect(await ocr(["samples", "--out", await folderWith(), "--format", "mets"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("give --volume"),
  });
});
