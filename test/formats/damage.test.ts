import { SourceError } from "@galley/formats";
import { writeOutputs } from "@galley/formats/write";
import { describe, expect, test } from "vitest";
import { Random } from "#core/numeric/random";
import { bmpOf, pnmOf } from "./bitmaps.ts";
import {
  card,
  decodeAll,
  faxSheet,
  grey,
  greySheet,
  jpeg2000,
  PDF_CODINGS,
  pdfOf,
  pdfSheet,
  picture,
  tiffOf,
} from "./files.ts";
import { lineOf, pageOf, resultOf } from "./results.ts";

/** Raise it for a longer search. */
const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 30);

const CARD = card();
const FILES = {
  jpeg: await picture(CARD).jpeg().toBuffer(),
  png: await grey(CARD).png().toBuffer(),
  webp: await grey(CARD).webp().toBuffer(),
  gif: await grey(CARD).gif().toBuffer(),
  bmp: bmpOf(CARD, { bits: 8, runs: true }),
  pnm: pnmOf(CARD, 4),
  "lzw tiff": await grey(CARD).tiff({ compression: "lzw" }).toBuffer(),
  "jpeg tiff": await picture(CARD).tiff({ tileHeight: 32 }).toBuffer(),
  "group 4 tiff": tiffOf(await faxSheet(CARD), await faxSheet(CARD)),
  jpeg2000: jpeg2000("colour-16-bit-tiled.jp2"),
};
for (const coding of PDF_CODINGS) FILES[`${coding} pdf`] = await pdfOf([await pdfSheet(CARD, coding)]);

const outcomes = (bytes) => decodeAll(bytes).catch((error) => [error]);
const codes = async (bytes) => (await outcomes(bytes)).map((page) => page.code ?? "read");

function harm(valid, random) {
  const bytes = Buffer.from(valid);
  // Headers and directories lie at the ends, and hold most of what can mislead a parser.
  const near = random.integer(0, Math.min(600, bytes.length - 1));
  const at = random.pick([near, bytes.length - 1 - near, random.integer(0, bytes.length - 1)]);
  const end = Math.min(bytes.length, at + random.pick([1, 2, 4, 60, 900]));
  return random.pick([
    () => bytes.fill(random.pick([0, 0x39, 0x7f, 0xff]), at, end),
    () => bytes.map((byte, i) => (i >= at && i < end ? random.integer(0, 255) : byte)),
    () => Buffer.concat([bytes.subarray(0, at), bytes.subarray(end)]),
    () => Buffer.concat([bytes.subarray(0, end), bytes.subarray(at)]),
  ])();
}

describe.each(Object.entries(FILES))("%s", (_, valid) => {
  test("cut anywhere, it never passes as complete", async () => {
    expect(new Set(await codes(valid))).toEqual(new Set(["read"]));
    for (const share of [0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99]) {
      expect(await codes(valid.subarray(0, share * valid.length)), `cut at ${share}`).toContain("damaged");
    }
  });

  test("seeded damage gives pages or a named fault, when read and when made searchable", {
    timeout: 2000 * ROUNDS,
  }, async () => {
    for (let seed = 0; seed < ROUNDS; seed++) {
      const bytes = harm(valid, new Random(seed));
      const pages = await outcomes(bytes);
      for (const page of pages) {
        if (page instanceof Error) expect(page, `seed ${seed}`).toBeInstanceOf(SourceError);
        else expect(page.image.data).toHaveLength(page.image.width * page.image.height);
      }
      if (pages.some((page) => page instanceof Error)) continue;
      const result = resultOf(...pages.map(({ width, height }) => pageOf([lineOf("word", 9, 9)], { width, height })));
      await writeOutputs("a", "pdf", result, {}, bytes)
        .next()
        .catch((error) => expect(error, `seed ${seed}`).toBeInstanceOf(SourceError));
    }
  });
});

test.each(["jpeg", "png", "lzw tiff", "group 4 tiff", "flate pdf", "jpeg pdf", "group4 pdf"])(
  "a lost block in a %s is found",
  async (name) => {
    const bytes = Buffer.from(FILES[name]);
    const at = Math.floor(0.3 * bytes.length);
    expect(await codes(bytes.fill(0, at, at + 512))).toContain("damaged");
  },
);

test("plain paper that a JPEG codes as zeros is not taken for a lost block", async () => {
  for (let rows = 0; rows < 34; rows++) {
    const source = rows % 2 ? grey(CARD) : picture(CARD);
    const page = source.extend({ top: 900 + rows, bottom: rows % 3 ? 0 : 96, background: "white" });
    const jpeg = await page.jpeg({ optimiseCoding: true }).toBuffer();
    expect(jpeg.includes(Buffer.alloc(256))).toBe(true);
    expect(await codes(jpeg), `${rows} rows`).toEqual(["read"]);
  }
});

test("a cut TIFF keeps the pages before the cut, and says that the rest are lost", async () => {
  const whole = tiffOf(greySheet(CARD), greySheet(CARD), greySheet(CARD));
  const pages = await decodeAll(whole.subarray(0, whole.length / 2));
  expect(pages.map((page) => page.message ?? page.width)).toEqual([
    600,
    expect.stringMatching(/cut short: the page's pixels/),
    expect.stringMatching(/cut short: .* any after it are missing/),
  ]);
});

test("a TIFF whose directories form a loop", async () => {
  const bytes = tiffOf(greySheet(CARD));
  bytes.writeUInt32LE(8, bytes.length - CARD.data.length - 4);
  expect(await codes(bytes)).toEqual(["read", "damaged"]);
});

describe("a damaged PDF page does not pass as blank", async () => {
  const sheet = await pdfSheet(CARD, "jbig2");

  test("when its image cannot be decoded", async () => {
    const broken = { ...sheet, data: Buffer.from(sheet.data).fill(0xee, 30, 60) };
    expect(await codes(await pdfOf([sheet, broken, sheet]))).toEqual(["read", "damaged", "read"]);
  });

  test("when a sector of its image is zeros", async () => {
    const broken = { ...sheet, data: Buffer.from(sheet.data).fill(0, 200, 712) };
    expect(await codes(await pdfOf([broken]))).toEqual(["damaged"]);
  });

  test("when its image is missing", async () => {
    const bytes = await pdfOf([sheet]);
    bytes.write("/Xx", bytes.indexOf("/Im "));
    expect(await codes(bytes)).toEqual(["damaged"]);
  });

  test("when its content is garbled", async () => {
    const bytes = await pdfOf([sheet]);
    const at = bytes.lastIndexOf("789c", undefined, "hex") + 4;
    expect(await codes(bytes.fill(0x55, at, at + 8))).toEqual(["damaged"]);
  });
});
