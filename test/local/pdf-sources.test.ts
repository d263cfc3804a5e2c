/** PDFs that come with text of their own. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { PDFDocument, PDFName, PDFString, StandardFonts } from "@cantoo/pdf-lib";
import { failedPage } from "@galley/formats";
import { writeOutputs } from "@galley/formats/write";
import { expect, test } from "vitest";
import { card, decodeAll, mismatch, PHRASES, pdfOf, pdfSheet } from "../formats/files.ts";
import { lineOf, pageOf, resultOf } from "../formats/results.ts";
import { folderWith } from "../support/fixtures.ts";
import { json, ocr, text } from "./run.ts";

const CARD = card();
const sheet = await pdfSheet(CARD, "flate");
const GARBLED = ["Tbc barbour board mct", "ou tbc first Mouday"];
const shown = (phrases: string[], mode: number) =>
  phrases.map((phrase, i) => `BT ${mode} Tr /F 9.6 Tf 7.2 ${55.2 - 14.4 * i} Td (${phrase}) Tj ET`).join(" ");
const STAMP = "BT 0 Tr /F 6 Tf 100 6 Td (Box 4) Tj ET";

/** The text in each output, and what the result says of the PDF's own. */
async function read(pdf: Uint8Array, ...args: string[]) {
  const folder = await folderWith({ "a.pdf": pdf });
  expect(await ocr([join(folder, "a.pdf"), "--out", folder, "--format", "txt,pdf", ...args])).toMatchObject({
    code: 0,
  });
  const [[before], [after]] = [await decodeAll(pdf), await decodeAll(await readFile(join(folder, "a.pdf.pdf")))];
  expect(mismatch(before.image, after.image)).toBe(0);
  return {
    existingText: (await json(folder, "a.pdf.json")).pages[0].existingText,
    txt: (await text(folder, "a.pdf.txt")).trim().replace(/\s+/g, " "),
    pdf: after.existingWords.map((word) => word.text).sort(),
    made: await PDFDocument.load(await readFile(join(folder, "a.pdf.pdf")), { updateMetadata: false }),
  };
}

const inBoth = (existingText: string, ...phrases: string[]) => ({
  existingText,
  txt: phrases.join(" "),
  pdf: phrases.join(" ").split(" ").sort(),
});

test("a born-digital page gives its own text, and its picture is read", async () => {
  const pdf = await PDFDocument.load(await pdfOf([{ ...sheet, page: { MediaBox: [0, 0, 144, 110] } }]));
  const code = 'limit="1.0" Il1O0|rn {a;b}';
  pdf.getPage(0).drawText(code, { x: 7, y: 90, size: 9, font: await pdf.embedFont(StandardFonts.Helvetica) });
  expect(await read(await pdf.save())).toMatchObject(inBoth("visible", code, ...PHRASES));
});

test("a font that maps to nonsense is read instead", async () => {
  const pdf = await PDFDocument.load(
    await pdfOf([{ ...sheet, content: `1 g 0 0 144 72 re f 0 g ${shown(PHRASES, 0)}` }]),
  );
  const map = "1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <41> <7a> <0044> endbfrange";
  const font = pdf.getPage(0).node.Resources().lookup(PDFName.of("Font")).lookup(PDFName.of("F"));
  font.set(PDFName.of("ToUnicode"), pdf.context.register(pdf.context.stream(map)));
  const words = PHRASES.join(" ").split(" ");
  expect(await read(await pdf.save())).toMatchObject({
    existingText: "replaced",
    txt: words.join(" "),
    pdf: expect.arrayContaining(words),
  });
});

test("a bad layer is replaced beside a visible stamp, unless it is to be kept", async () => {
  const pdf = await pdfOf([{ ...sheet, content: `${shown(GARBLED, 3)} ${STAMP}` }]);
  expect(await read(pdf)).toMatchObject(inBoth("replaced", ...PHRASES, "Box 4"));
  expect(await read(pdf, "--existing-text", "keep")).toMatchObject(inBoth("kept", ...GARBLED, "Box 4"));
});

test("a bad layer is found under the scan, and inside a form", async () => {
  const under = await pdfOf([{ ...sheet, content: `${shown(GARBLED, 0)} q 144 0 0 72 0 0 cm /Im Do Q` }]);
  expect(await read(under)).toMatchObject(inBoth("replaced", ...PHRASES));

  const pdf = await PDFDocument.load(await pdfOf([{ ...sheet, content: "3 Tr /Layer Do" }]));
  const [page, content] = [pdf.getPage(0).node, shown(GARBLED, 3).replaceAll("3 Tr", "% ( Tj\n")];
  const Resources = { Font: page.Resources().get(PDFName.of("Font")) };
  const form = pdf.context.stream(deflateSync(content), {
    Subtype: "Form",
    BBox: [0, 0, 144, 72],
    Filter: "FlateDecode",
    Resources,
  });
  page.setXObject(PDFName.of("Layer"), pdf.context.register(form));
  expect(await read(await pdf.save())).toMatchObject(inBoth("replaced", ...PHRASES));
});

test("a good layer is kept where Galley reads worse or nothing, unless it is to be replaced", async () => {
  const worn = { ...CARD, data: CARD.data.map((tone, i) => (i % 600 > 300 ? 255 : tone)) };
  const pdf = await pdfOf([{ ...(await pdfSheet(worn, "flate")), content: shown(PHRASES, 3) }]);
  expect(await read(pdf)).toMatchObject(inBoth("kept", ...PHRASES));
  const replaced = await read(pdf, "--existing-text", "replace");
  expect(replaced).toMatchObject({ existingText: "replaced", txt: expect.not.stringContaining("Monday") });
  expect(replaced.pdf).not.toContain("Monday");
});

test("a layer in a script that Galley cannot read survives whole", async () => {
  const phrases = ["საქართველოს ეროვნული არქივი", "ἐν ἀρχῇ ⁊ ꝑ m³ Ѣдокъ"];
  const lines = phrases.map((phrase, i) => lineOf(phrase, 30, 50 + 60 * i));
  const blank = { ...CARD, data: CARD.data.map(() => 255) };
  const source = await pdfOf([await pdfSheet(blank, "flate")]);
  const { value } = await writeOutputs("a", "pdf", resultOf(pageOf(lines)), {}, source).next();
  expect(await read(value.body)).toMatchObject(inBoth("kept", ...phrases));
});

test("a corrected word of a kept layer reaches the PDF, and a failed page keeps its layer", async () => {
  const source = await pdfOf([0, 1].map(() => ({ ...sheet, content: shown(["Pacllic"], 3) })));
  const pages = [
    pageOf([lineOf("Pacific", 30, 50)], { existingText: "kept" }),
    failedPage(2, { code: "time-limit", message: "" }),
  ];
  const { value } = await writeOutputs("a", "pdf", resultOf(...pages), {}, source).next();
  expect((await decodeAll(value.body)).map((page) => page.existingWords.map((word) => word.text))).toEqual([
    ["Pacific"],
    ["Pacllic"],
  ]);
});

test.each([true, false])(
  "a filled field is read, and stays a field (with an appearance: %s)",
  async (updateFieldAppearances) => {
    const pdf = await PDFDocument.load(await pdfOf([sheet]));
    const field = pdf.getForm().createTextField("Vessel");
    field.addToPage(pdf.getPage(0), { x: 70, y: 4, width: 70, height: 14, borderWidth: 0 });
    field.setFontSize(9);
    field.setText("Kestrel 1186");
    if (!updateFieldAppearances) field.acroField.getWidgets()[0].dict.delete(PDFName.of("AP"));
    const { txt, made } = await read(await pdf.save({ updateFieldAppearances }));
    expect(txt).toBe([...PHRASES, "Kestrel 1186"].join(" "));
    expect(made.getForm().getTextField("Vessel").getText()).toBe("Kestrel 1186");
  },
);

test("a scan on a very small page keeps its pixels", async () => {
  const content = "1 g 0 0 144 72 re f 0 g q 9 0 0 4.5 0 0 cm /Im Do Q 0 0 0.1 0.1 re f";
  const [page] = await decodeAll(await pdfOf([{ ...sheet, content, page: { MediaBox: [0, 0, 9.9, 5] } }]));
  expect(page.width).toBe(660);
});

test("bookmarks and metadata survive, even where the tables must be rebuilt or the file decrypted", async () => {
  const pdf = await PDFDocument.load(await pdfOf([sheet]));
  const { context, catalog } = pdf;
  const mark = context.register(context.obj({ Title: PDFString.of("Chapter (1)"), Dest: [pdf.getPage(0).ref, "Fit"] }));
  catalog.set(PDFName.of("Outlines"), context.register(context.obj({ First: mark, Last: mark, Count: 1 })));
  pdf.setAuthor("Гавань");
  const plain = Buffer.from(await pdf.save({ useObjectStreams: false }));
  const shifted = Buffer.concat([plain.subarray(0, 16), Buffer.from("% moved\n"), plain.subarray(16)]);
  const packed = await pdf.save();
  pdf.encrypt({ userPassword: "", ownerPassword: "owner" });
  for (const source of [packed, shifted, await pdf.save()]) {
    const { made } = await read(source);
    const first = made.catalog.lookup(PDFName.of("Outlines")).lookup(PDFName.of("First"));
    expect([made.getAuthor(), first.get(PDFName.of("Title")).decodeText()]).toEqual(["Гавань", "Chapter (1)"]);
    expect(first.get(PDFName.of("Dest")).get(0)).toBe(made.getPage(0).ref);
  }
});
