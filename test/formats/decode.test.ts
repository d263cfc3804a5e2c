import { checkBytes, hasSourceExtension, MAX_PAGES } from "@galley/formats";
import { fromPixels, openDocument, sharp, toGrey } from "@galley/formats/decode";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { greyImage } from "#core/image/grey";
import { streamOf } from "../../packages/formats/src/decode/codestream.ts";
import { withLumaFirst } from "../../packages/formats/src/decode/jpeg.ts";
import { lumaOnly } from "../../packages/formats/src/decode/luma.ts";
import { bmpOf, pnmOf } from "./bitmaps.ts";
import {
  card,
  decodeAll,
  faxSheet,
  grey,
  greySheet,
  jpeg2000,
  mismatch,
  PDF_CODINGS,
  pdfOf,
  pdfSheet,
  picture,
  tiffOf,
} from "./files.ts";

const CARD = card();
const colour = () => picture(CARD).tint("#c96");
const turned = (degrees) => toGrey(grey(CARD).rotate(degrees));
const only = async (bytes) => {
  const pages = await decodeAll(await bytes);
  expect(pages).toHaveLength(1);
  if (pages[0] instanceof Error) throw pages[0];
  return pages[0];
};
const expectLike = (scan, image) => expect(mismatch(scan.image, image)).toBeLessThan(0.002);

const BMP_STYLES = [
  ...[1, 4, 8, 16, 24, 32].map((bits) => ({ bits })),
  ...[4, 8].map((bits) => ({ bits, runs: true })),
  { bits: 16, masks: true },
  { bits: 24, topDown: true },
  { bits: 8, os2: true },
];

test("a BMP has its resolution, and each image of a PNM is a page", async () => {
  expect(await only(bmpOf(CARD, { bits: 1 }))).toMatchObject({ dpi: 300 });
  expect(await decodeAll(Buffer.concat([pnmOf(CARD, 4), pnmOf(CARD, 5)]))).toMatchObject([
    { width: 600 },
    { width: 600 },
  ]);
});

test.each(["lrcp", "rlcp", "rpcl", "pcrl", "cprl", "colour-16-bit-tiled"])(
  "the brightness of %s.jp2 is decoded alone, and is that of its colours",
  async (name) => {
    const bytes = jpeg2000(`${name}.jp2`);
    expect(lumaOnly(streamOf(bytes))?.length).toBeLessThan(bytes.length);
    const document = await openDocument(bytes);
    const [
      { image },
      {
        image: { data },
      },
    ] = [await document.page(1), await document.photograph(1)];
    const errors = image.data.map((tone, i) =>
      Math.abs(tone - (0.299 * data[3 * i] + 0.587 * data[3 * i + 1] + 0.114 * data[3 * i + 2])),
    );
    // Colours are clipped to their range, and brightness need not be.
    expect(errors.reduce((sum, error) => sum + error, 0) / errors.length).toBeLessThan(1);
    const sheet = {
      data: bytes,
      image: { Width: image.width, Height: image.height, Filter: "JPXDecode" },
      page: { Rotate: 90 },
    };
    expectLike(await only(pdfOf([sheet])), await toGrey(grey(image).rotate(90)));
  },
);

describe("every encoding gives the same page", () => {
  test.each(
    Object.entries({
      "grey JPEG": () => grey(CARD).jpeg().toBuffer(),
      "colour progressive JPEG": () => colour().jpeg({ progressive: true }).toBuffer(),
      "CMYK JPEG": () => picture(CARD).toColourspace("cmyk").jpeg().toBuffer(),
      "palette PNG": () => colour().png({ colours: 4 }).toBuffer(),
      GIF: () => colour().gif().toBuffer(),
      ...Object.fromEntries(BMP_STYLES.map((style) => [`BMP ${JSON.stringify(style)}`, () => bmpOf(CARD, style)])),
      ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((kind) => [`PNM P${kind}`, () => pnmOf(CARD, kind)])),
      ...Object.fromEntries([15, 1023, 65535].map((most) => [`PGM up to ${most}`, () => pnmOf(CARD, 5, most)])),
      "16-bit PNG": () => picture(CARD).toColourspace("rgb16").png().toBuffer(),
      WebP: () => colour().webp().toBuffer(),
      "LZW TIFF": () => colour().tiff({ compression: "lzw" }).toBuffer(),
      "16-bit TIFF": () => picture(CARD).toColourspace("grey16").tiff({ compression: "deflate" }).toBuffer(),
      "CMYK TIFF": () => picture(CARD).toColourspace("cmyk").tiff({ compression: "packbits" }).toBuffer(),
      "tiled BigTIFF with a pyramid": () => colour().tiff({ bigtiff: true, tile: true, pyramid: true }).toBuffer(),
      "JPEG in TIFF": () => colour().tiff({ compression: "jpeg", tileHeight: 16 }).toBuffer(),
      "Group 4 TIFF with tags out of order": async () => tiffOf(await faxSheet(CARD, [50000, 1], [254, 0])),
      "JPEG 2000": () => jpeg2000("grey.jp2"),
      "16-bit colour JPEG 2000": () => jpeg2000("colour-16-bit-tiled.jp2"),
      "bare JPEG 2000": () => jpeg2000("bare.j2k"),
      "PDF of JPEG 2000": () =>
        pdfOf([{ data: jpeg2000("grey.jp2"), image: { Width: 600, Height: 300, Filter: "JPXDecode" } }]),
      "PDF that only restricts copying": async () => pdfOf([await pdfSheet(CARD, "group4")], ""),
      "PDF between other bytes": async () =>
        Buffer.concat([Buffer.from("mail\n"), await pdfOf([await pdfSheet(CARD, "jpeg")]), Buffer.alloc(3000)]),
    }),
  )("%s", async (_, make) => {
    const scan = await only(make());
    expect(scan).toMatchObject({ width: 600, height: 300 });
    expectLike(scan, CARD);
  });

  test("JPEG with padding between segments and a careless scan header", async () => {
    const jpeg = await grey(CARD).jpeg().toBuffer();
    jpeg[jpeg.indexOf("ffda", "hex") + 8] = 0;
    const at = jpeg.indexOf("ffc0", "hex");
    expectLike(await only(Buffer.concat([jpeg.subarray(0, at), Buffer.alloc(2), jpeg.subarray(at)])), CARD);
  });

  test.each(PDF_CODINGS)("PDF of %s, in four rotations", async (coding) => {
    const sheet = await pdfSheet(CARD, coding);
    const pages = await decodeAll(await pdfOf([0, 90, 180, 270].map((Rotate) => ({ ...sheet, page: { Rotate } }))));
    for (const [i, scan] of pages.entries()) expectLike(scan, await turned(90 * i));
    expect(pages.map(({ dpi }) => dpi)).toEqual([300, 300, 300, 300]);
  });

  test.each([
    [{ Decode: [1, 0] }, true],
    [{ DecodeParms: { K: -1, Columns: 600, BlackIs1: true } }, true],
    [{ Decode: [1, 0], DecodeParms: { K: -1, Columns: 600, BlackIs1: true } }, false],
  ])("Group 4 in a PDF with %j has the tones that PDFium draws", async (entries, negative) => {
    const sheet = await pdfSheet(CARD, "group4");
    Object.assign(sheet.image, entries);
    // A speck of drawing sends the page through PDFium in place of libtiff.
    const pages = await decodeAll(await pdfOf([sheet, { ...sheet, content: "0 0 0.1 0.1 re f" }]));
    for (const scan of pages) expectLike(scan, await toGrey(grey(CARD).negate(negative)));
  });
});

test("a colour JPEG's first channel is the luma of its colours", async () => {
  const tone = fc.integer({ min: 0, max: 255 });
  const property = fc.asyncProperty(tone, tone, tone, async (r, g, b) => {
    const jpeg = await sharp({ create: { width: 16, height: 16, channels: 3, background: { r, g, b } } })
      .jpeg({ quality: 100 })
      .toBuffer();
    expect(withLumaFirst(jpeg)).toBeDefined();
    expect(Math.abs((await only(jpeg)).image.data[0] - (0.299 * r + 0.587 * g + 0.114 * b))).toBeLessThan(2);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

describe("a page is what a viewer shows", () => {
  test.each(["jpeg", "png", "webp", "tiff"])("%s with an orientation tag", async (format) => {
    const scan = await only(
      picture(await turned(270))
        .withMetadata({ orientation: 6 })
        [format]()
        .toBuffer(),
    );
    expect(scan).toMatchObject({ width: 600, height: 300 });
    expectLike(scan, CARD);
  });

  test.each([0, 255])("text of tone %i on transparency", async (tone) => {
    const rgba = Uint8Array.from({ length: 4 * CARD.data.length }, (_, i) =>
      i % 4 < 3 ? tone : 255 - CARD.data[i >> 2],
    );
    expectLike(await only(fromPixels(rgba, 600, 300, 4).png().toBuffer()), await toGrey(grey(CARD).negate(tone > 0)));
  });

  test("a fax keeps its own size, and is read with square pixels", async () => {
    const squat = await toGrey(grey(CARD).resize(600, 150, { fit: "fill" }));
    const scan = await only(tiffOf(await faxSheet(squat, [282, 204], [283, 102])));
    expect(scan).toMatchObject({ width: 600, height: 150, dpi: 204, verticalDpi: 102 });
    expect(mismatch(scan.image, CARD)).toBeLessThan(0.01);
  });

  test("a PDF's crop box", async () => {
    const scan = await only(pdfOf([{ ...(await pdfSheet(CARD, "jpeg")), page: { CropBox: [24, 36, 144, 72] } }]));
    expectLike(scan, await toGrey(grey(CARD).extract({ left: 100, top: 0, width: 500, height: 150 })));
  });

  test("TIFF pages of different sizes, without their thumbnails", async () => {
    const sideways = await turned(90);
    const pages = await decodeAll(
      tiffOf(greySheet(CARD), greySheet(greyImage(60, 30), [254, 1]), await faxSheet(sideways)),
    );
    expect(pages).toHaveLength(2);
    expectLike(pages[0], CARD);
    expectLike(pages[1], sideways);
  });

  test("every frame of a WebP", async () => {
    const frames = await Promise.all([0, 180].map((degrees) => picture(CARD).rotate(degrees).png().toBuffer()));
    const pages = await decodeAll(
      await sharp(frames, { join: { animated: true } })
        .webp()
        .toBuffer(),
    );
    expectLike(pages[1], await turned(180));
  });

  test("a strip 40,000 pixels long", async () => {
    expect(await only(tiffOf(await faxSheet(greyImage(40_000, 64, 255))))).toMatchObject({ width: 40_000 });
  });
});

test.each([
  [[[282, 400]], 400],
  [
    [
      [282, 100],
      [296, 3],
    ],
    254,
  ],
  [[], null],
  [[[282, 1]], null],
  [[[282, 72]], null],
  [[[282, 100_000]], null],
  [
    [
      [282, 300],
      [296, 1],
    ],
    null,
  ],
  [
    [
      [282, 300],
      [283, 3000],
    ],
    null,
  ],
])("TIFF tags %j give dpi %s", async (tags, dpi) => {
  const scan = await only(tiffOf(greySheet(CARD, ...tags)));
  expect(scan.dpi).toBe(dpi);
  expectLike(scan, CARD);
});

test.each(["jpeg", "png"])("%s states its dpi", async (format) => {
  expect((await only(grey(CARD).withDensity(300)[format]().toBuffer())).dpi).toBe(300);
});

test.each([
  ["large-text.jp2", 2000],
  ["small-text.jp2", 4000],
])("%s is decoded %i pixels wide", async (name, width) => {
  expect(await only(jpeg2000(name))).toMatchObject({ width: 4000, height: 3600, image: { width } });
});

test("extensions match in any case", () => {
  expect(["a.TIF", "b.Jp2", "c.tif.json", "tif", "d.svg"].map(hasSourceExtension)).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});

describe("refusals", () => {
  const SVG = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
  const dot = greySheet(greyImage(1, 1));
  const hugeJpeg2000 = () => jpeg2000("bare.j2k").fill(1, 9, 10).fill(1, 13, 14);

  test.each([
    ["an empty file", () => Buffer.alloc(0), "empty"],
    ["SVG", () => SVG, "unsupported"],
    [
      "floating-point TIFF",
      () =>
        tiffOf({
          data: Buffer.alloc(4),
          tags: [
            [256, 1],
            [257, 1],
            [258, 32],
            [262, 1],
            [339, 3],
          ],
        }),
      "unsupported",
    ],
    ["JPEG 2000 that would pass as blank", () => jpeg2000("white-on-transparent.jp2"), "unsupported"],
    ["a password", async () => pdfOf([await pdfSheet(CARD, "group4")], "secret"), "encrypted"],
    [
      "too many pixels in a TIFF",
      () => tiffOf(greySheet({ data: Buffer.alloc(9), width: 30_000, height: 30_000 }, [259, 5])),
      "too-large",
    ],
    ["too many pixels in a JPEG 2000", hugeJpeg2000, "too-large"],
    ["too many pages", () => tiffOf(...Array(MAX_PAGES + 1).fill(dot)), "too-large"],
  ])("%s", async (_, make, code) => {
    await expect(only(make())).rejects.toMatchObject({ name: "SourceError", code });
  });

  test("too many bytes", () => expect(() => checkBytes(3e12)).toThrow(/3,000,000,000,000 bytes, over the limit/));

  test("libvips itself will not load SVG", () => expect(sharp(SVG).metadata()).rejects.toThrow(/unsupported/));

  test("one oversized page in a PDF fails alone", async () => {
    const sheet = await pdfSheet(CARD, "group4");
    const pages = await decodeAll(
      await pdfOf([sheet, { ...sheet, image: { ...sheet.image, Width: 40_000, Height: 40_000 } }, sheet]),
    );
    expect(pages.map((page) => page.code ?? page.width)).toEqual([600, "too-large", 600]);
  });

  test("a page that is not there is the caller's mistake", async () => {
    await expect((await openDocument(tiffOf(dot))).page(2)).rejects.toThrow(RangeError);
  });
});
