/** Rendered inputs for the benchmark of formats, made once and kept. */
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { type Sharp, toGrey } from "@galley/formats/decode";
import { writeOutputs } from "@galley/formats/write";
import type { GreyImage } from "#core/image/grey";
import { scan } from "#core/learn/render/degrade";
import { PageComposer } from "#core/learn/render/page";
import { Random } from "#core/numeric/random";
import { bmpOf } from "../../test/formats/bitmaps.ts";
import { faxSheet, grey, type PDF_CODINGS, pdfOf, pdfSheet, picture, tiffOf } from "../../test/formats/files.ts";
import { compress } from "../../test/formats/jpeg2000/compress.ts";
import { printedPage, resultOf } from "../../test/formats/results.ts";
import { ENGLISH, roman } from "../../test/pages/type-case.ts";

const FOLDER = ".cache/formats/inputs";
/** A4 at 300 dpi. */
export const PAGE = { width: 2480, height: 3508 };
export const LONG_DOCUMENT = 200;

export const SIZES = { small: PAGE, large: { width: 8500, height: 11800 } };
export type Size = keyof typeof SIZES;

/** A page of print with a scanner's noise, repeated to fill the size. */
function sheet(size: Size): Promise<GreyImage> {
  const page = new PageComposer(PAGE.width, PAGE.height);
  const box = { left: 200, right: PAGE.width - 200, top: 200, bottom: PAGE.height - 200 };
  page.paragraph(Array(6).fill(ENGLISH.join(" ")).join(" "), box, { face: roman, xHeight: 20 });
  const image = page.finish();
  scan(image, { paper: 225, ink: 40, noise: 2 }, new Random(1));
  const { width, height } = SIZES[size];
  return toGrey(grey(image).extend({ right: width - PAGE.width, bottom: height - PAGE.height, extendWith: "repeat" }));
}

const colour = (image: GreyImage): Sharp => picture(image).tint("#c96");
const scannedPdf =
  (coding: (typeof PDF_CODINGS)[number]) =>
  async (image: GreyImage): Promise<Buffer> =>
    pdfOf([await pdfSheet(image, coding)]);

export const ENCODERS: Record<string, (image: GreyImage) => Promise<Buffer>> = {
  "colour.jpg": (image) => colour(image).jpeg().toBuffer(),
  "grey.png": (image) => grey(image).png({ compressionLevel: 1 }).toBuffer(),
  "lossless.webp": (image) => grey(image).webp({ effort: 0, lossless: true }).toBuffer(),
  "colour-lzw.tif": (image) => colour(image).tiff({ compression: "lzw" }).toBuffer(),
  "group4.tif": async (image) => tiffOf(await faxSheet(image)),
  "grey.gif": (image) => grey(image).gif({ effort: 1, dither: 0 }).toBuffer(),
  "grey.bmp": async (image) => bmpOf(image, { bits: 8 }),
  "colour.bmp": async (image) => bmpOf(image, { bits: 24 }),
  "grey.pgm": async ({ data, width, height }) => Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), data]),
  "grey.jp2": (image) => compress(grey(image), "jp2", "-I", "-r", "8"),
  "colour.jp2": (image) => compress(colour(image), "jp2", "-I", "-r", "24"),
  "jpeg.pdf": scannedPdf("jpeg"),
  "group4.pdf": scannedPdf("group4"),
  "jbig2.pdf": scannedPdf("jbig2"),
  "flate.pdf": scannedPdf("flate"),
};

/** Their large form is a long document of small pages. */
export const DOCUMENTS: Record<string, (image: GreyImage, pages: number) => Promise<Buffer>> = {
  "pages.tif": async (image, pages) => tiffOf(...Array(pages).fill(await faxSheet(image))),
  "layered.pdf": async (image, pages) => {
    const result = resultOf(...Array(pages).fill(printedPage(image.width, image.height)));
    return (await writeOutputs("a", "pdf", result, {}, await DOCUMENTS["pages.tif"](image, pages)).next()).value.body;
  },
  "pages.pdf": async (image, pages) => pdfOf(Array(pages).fill(await pdfSheet(image, "group4"))),
};

const sheets: Partial<Record<Size, Promise<GreyImage>>> = {};

export async function inputPath(name: string, size: Size): Promise<string> {
  const path = `${FOLDER}/${size}-${name}`;
  if (existsSync(path)) return path;
  const pageSize = name in DOCUMENTS ? "small" : size;
  sheets[pageSize] ??= sheet(pageSize);
  const image = await sheets[pageSize];
  const bytes = await (name in DOCUMENTS
    ? DOCUMENTS[name](image, size === "small" ? 1 : LONG_DOCUMENT)
    : ENCODERS[name](image));
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(path, bytes);
  return path;
}
