import { PDFDocument, PDFRawStream } from "@cantoo/pdf-lib";
import { failedPage } from "@galley/formats";
import { toGrey } from "@galley/formats/decode";
import { writeOutputs } from "@galley/formats/write";
import { describe, expect, test } from "vitest";
import { PdfFile, slots, withMemory } from "../../packages/formats/src/decode/pdf/pdfium.ts";
import { render } from "../../packages/formats/src/decode/pdf/render.ts";
import { entry } from "../../packages/formats/src/decode/pdf/values.ts";
import {
  card,
  decodeAll,
  faxSheet,
  grey,
  greySheet,
  jpeg2000,
  mismatch,
  pdfOf,
  pdfSheet,
  picture,
  tiffOf,
} from "./files.ts";
import { AWKWARD_TEXT, lineOf, pageOf, resultOf } from "./results.ts";

const CARD = card();
const LINES = [lineOf("a first line of words", 30, 50), lineOf("déjà vu — œuvre", 30, 110)];
const TEXT = LINES.map((line) => line.text).join("\n");

async function searchable(source, ...pages) {
  return Buffer.from((await writeOutputs("a", "pdf", resultOf(...pages), {}, await source).next()).value.body);
}

/** What PDFium, the reader in Chrome, finds on a page shown at a size: its picture, its text and where each letter is. */
async function view(pdf, number = 1, [width, height] = [600, 300]) {
  const file = new PdfFile(pdf);
  const seen = await file.usePage(number, (pdfium, page) => {
    const text = pdfium.FPDFText_LoadPage(page);
    const letters = Array.from({ length: pdfium.FPDFText_CountChars(text) }, (_, i) => {
      const [left, right, bottom, top] = new Float64Array(
        withMemory(pdfium, 32, (at) => pdfium.FPDFText_GetCharBox(text, i, ...slots(at, 8, 0, 1, 2, 3))),
      );
      const centre = withMemory(pdfium, 8, (at) =>
        pdfium.FPDF_PageToDevice(
          page,
          0,
          0,
          width,
          height,
          0,
          (left + right) / 2,
          (bottom + top) / 2,
          ...slots(at, 4, 0, 1),
        ),
      );
      return { letter: String.fromCodePoint(pdfium.FPDFText_GetUnicode(text, i)), centre: [...new Int32Array(centre)] };
    });
    const size = [pdfium.FPDF_GetPageWidthF(page), pdfium.FPDF_GetPageHeightF(page)].map(Math.round);
    return { letters, size, image: render(pdfium, page, width, height) };
  });
  file.close();
  return {
    ...seen,
    text: seen.letters
      .map(({ letter }) => letter)
      .join("")
      .replace(/ ?\r\n/g, "\n")
      .trim(),
  };
}

function expectOnWords({ letters }, lines) {
  const boxes = lines.flatMap(({ words }) => words.flatMap(({ text, box }) => [...text].map(() => box)));
  const centres = letters.filter(({ letter }) => letter.trim()).map(({ centre }) => centre);
  expect(centres).toHaveLength(boxes.length);
  const outside = centres.filter((centre, i) =>
    [0, 1].some((axis) => centre[axis] < boxes[i][axis] || centre[axis] > boxes[i][axis] + boxes[i][axis + 2]),
  );
  expect(outside).toEqual([]);
}

async function imagesIn(pdf) {
  const objects = (await PDFDocument.load(pdf)).context.enumerateIndirectObjects().map(([, object]) => object);
  return objects
    .filter((object) => object instanceof PDFRawStream && String(entry(object.dict, "Subtype")) === "/Image")
    .map(({ dict, contents }) => ({
      filter: String(entry(dict, "Filter")),
      bits: String(entry(dict, "BitsPerComponent")),
      data: Buffer.from(contents),
    }));
}

function moved(line, move) {
  const box = ([x, y, width, height]) => {
    const [a, b] = [move([x, y]), move([x + width, y + height])];
    return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1])];
  };
  return {
    ...line,
    baseline: line.baseline.map(move),
    words: line.words.map((word) => ({ ...word, box: box(word.box) })),
  };
}

describe("the scan is not degraded", () => {
  const colour = () => picture(CARD).tint("#c96");

  test.each([
    ["JPEG", () => colour().jpeg().toBuffer(), "/DCTDecode", "8"],
    ["CMYK JPEG", () => picture(CARD).toColourspace("cmyk").jpeg().toBuffer(), "/DCTDecode", "8"],
    ["JPEG in TIFF strips", () => colour().tiff({ tileHeight: 16 }).toBuffer(), "/DCTDecode", "8"],
    ["JPEG 2000", () => jpeg2000("grey.jp2"), "/JPXDecode", "undefined"],
    ["Group 4", async () => tiffOf(await faxSheet(CARD)), "/CCITTFaxDecode", "1"],
    ["1-bit PNG", () => grey(CARD).threshold().png({ colours: 2 }).toBuffer(), "/CCITTFaxDecode", "1"],
    ["colour PNG", () => colour().png().toBuffer(), "/FlateDecode", "8"],
    ["16-bit PNG", () => picture(CARD).toColourspace("grey16").png().toBuffer(), "/FlateDecode", "16"],
    [
      "CMYK TIFF",
      () => picture(CARD).toColourspace("cmyk").tiff({ compression: "lzw" }).toBuffer(),
      "/FlateDecode",
      "8",
    ],
  ])("%s", async (name, make, filter, bits) => {
    const source = await make();
    const pdf = await searchable(source, pageOf(LINES));
    const images = await imagesIn(pdf);
    expect(images).toMatchObject([{ filter, bits }]);
    if (/JPEG( 2000)?$/.test(name)) expect(images[0].data.equals(source)).toBe(true);
    const seen = await view(pdf);
    expect(mismatch(seen.image, CARD)).toBeLessThan(0.002);
    expect(seen.text).toBe(TEXT);
    expectOnWords(seen, LINES);
  });

  test("grey comes back pixel for pixel", async () => {
    const [{ image }] = await decodeAll(await searchable(tiffOf(greySheet(CARD)), pageOf(LINES)));
    expect(Buffer.compare(image.data, CARD.data)).toBe(0);
  });

  test("a bitonal roll too long for one Group 4 strip", async () => {
    const roll = await toGrey(grey(CARD).resize(64, 40_000, { fit: "fill" }).threshold());
    const source = await grey(roll).tiff({ compression: "ccittfax4", bitdepth: 1, xres: 4, yres: 4 }).toBuffer();
    const pdf = await searchable(source, pageOf([], { width: 64, height: 40_000 }));
    expect(await imagesIn(pdf)).toMatchObject([{ bits: "1" }]);
    const [scan] = await decodeAll(pdf);
    expect(scan.dpi).toBe(102);
    expect(mismatch(scan.image, roll)).toBe(0);
  });

  test.each([1, 2, 3, 4, 5, 6, 7, 8])("a JPEG of orientation %i is shown as it was read", async (orientation) => {
    const source = await grey(CARD).withMetadata({ orientation }).jpeg().toBuffer();
    const [{ image, width, height }] = await decodeAll(source);
    const seen = await view(await searchable(source, pageOf([], { width, height })), 1, [width, height]);
    expect(mismatch(seen.image, image)).toBeLessThan(0.002);
  });

  test.each([0, 1])("Group 4 of photometric %i and a turned tag passes through", async (photometric) => {
    const sheet = await faxSheet(CARD, [274, 8]);
    sheet.tags[3][1] = photometric;
    const [{ image }] = await decodeAll(tiffOf(sheet));
    const pdf = await searchable(tiffOf(sheet), pageOf([], { width: 300, height: 600 }));
    expect((await imagesIn(pdf))[0].data).toEqual(sheet.data);
    expect(mismatch((await view(pdf, 1, [300, 600])).image, image)).toBe(0);
  });

  test("a fax has its paper's shape", async () => {
    const seen = await view(await searchable(tiffOf(await faxSheet(CARD, [282, 200], [283, 100])), pageOf(LINES)));
    expect(seen.size).toEqual([216, 216]);
    expectOnWords(seen, LINES);
  });
});

describe("the text", () => {
  const source = tiffOf(greySheet(CARD));

  test.each([
    ["skewed", ([x, y]) => [x, y + 0.04 * x]],
    ["upside down", ([x, y]) => [600 - x, 300 - y]],
    ["running up", ([x, y]) => [y, 300 - x]],
    ["running down", ([x, y]) => [600 - y, x]],
  ])("lies on its words when they are %s", async (_, move) => {
    const lines = LINES.map((line) => moved(line, move));
    const seen = await view(await searchable(source, pageOf(lines)));
    expect(seen.text.split(/\s+/)).toEqual(TEXT.split(/\s+/));
    expectOnWords(seen, lines);
  });

  test("may be any Unicode", async () => {
    const cyrillic = Array.from({ length: 200 }, (_, i) => String.fromCharCode(0x400 + (i % 120))).join("");
    const lines = [
      lineOf(AWKWARD_TEXT, 9, 9),
      ...cyrillic.match(/.{40}/g).map((text, i) => lineOf(text, 9, 60 + 40 * i)),
    ];
    const expected = lines
      .map((line) => line.text)
      .join("\n")
      .replace("\0", "␀")
      .replace("\f", "␌");
    expect((await view(await searchable(source, pageOf(lines)))).text).toBe(expected);
  });
});

test("a page is turned upright, and the file names its title and languages", async () => {
  const lines = [...LINES, { ...lineOf("ἐν ἀρχῇ", 30, 170), language: "grc" }];
  const pdf = await searchable(tiffOf(greySheet(CARD)), pageOf(lines, { rotation: 90 }));
  expect((await view(pdf)).size).toEqual([72, 144]);
  expect(pdf.toString()).toMatch(/x-default">a<.*<rdf:li>en<.*<rdf:li>grc<.*pdfaid:part>2<.*\/Lang\(en\)/s);
});

test.each([
  ["an image", () => picture(CARD).tint("#c96").png().toBuffer()],
  ["JPEG 2000", () => jpeg2000("grey.jp2")],
  ["a PDF", async () => pdfOf([await pdfSheet(CARD, "flate")])],
])("a small copy of %s has the same text on the same paper", async (_, make) => {
  const source = await make();
  const { value } = await writeOutputs("a", "pdf", resultOf(pageOf(LINES)), { pdfDpi: 150 }, source).next();
  expect(await imagesIn(value.body)).toMatchObject([{ filter: "/DCTDecode" }]);
  expect(await decodeAll(value.body)).toMatchObject([{ width: 300, dpi: 150 }]);
  const seen = await view(value.body);
  expect(mismatch(seen.image, CARD)).toBeLessThan(0.01);
  expectOnWords(seen, LINES);
});

test("failed pages keep their places", async () => {
  const source = tiffOf(greySheet(CARD), greySheet(CARD), greySheet(CARD));
  const failures = [
    failedPage(1, { code: "damaged", message: "torn é" }),
    failedPage(2, { code: "timeout", message: "slow" }),
  ];
  const pdf = await searchable(source, ...failures, pageOf(LINES));
  expect((await view(pdf, 1)).text).toMatch(/^Page 1 could not be read: torn/);
  expect(mismatch((await view(pdf, 2)).image, CARD)).toBe(0);
  expect((await view(pdf, 3)).text).toBe(TEXT);
});

describe("a PDF source", async () => {
  const sheet = await pdfSheet(CARD, "jbig2");

  test.each([undefined, ""])("keeps its own image, with the password %j", async (password) => {
    const pdf = await searchable(pdfOf([sheet], password), pageOf(LINES));
    expect(await imagesIn(pdf)).toEqual([{ filter: "/JBIG2Decode", bits: "1", data: sheet.data }]);
    expect((await view(pdf)).text).toBe(TEXT);
  });

  test("gets its text in place on a turned, cropped page that leaves its transform set", async () => {
    const source = pdfOf([{ ...sheet, content: "2 0 0 2 9 9 cm", page: { Rotate: 90, CropBox: [24, 0, 144, 72] } }]);
    expectOnWords(
      await view(await searchable(source, pageOf(LINES, { width: 300, height: 500 })), 1, [300, 500]),
      LINES,
    );
  });

  test("has an earlier OCR layer replaced", async () => {
    const once = await searchable(
      pdfOf([{ ...sheet, content: "BT 3 Tr /F 6 Tf 9 9 Td (0ld text) Tj ET" }]),
      pageOf(LINES),
    );
    const twice = await searchable(once, pageOf(LINES));
    for (const pdf of [once, twice]) expect((await view(pdf)).text).toBe(TEXT);
    expect((await imagesIn(twice)).map(({ data }) => data)).toEqual([sheet.data]);
  });

  test("does not get its visible text twice", async () => {
    const source = pdfOf([{ ...sheet, content: "BT /F 6 Tf 100 10 Td (STAMP) Tj ET" }]);
    const { text } = await view(await searchable(source, pageOf([...LINES, lineOf("STAMP", 420, 240)])));
    expect(text.split("\n").sort()).toEqual(["STAMP", ...TEXT.split("\n")]);
  });
});
