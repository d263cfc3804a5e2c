import { PDFDocument } from "@cantoo/pdf-lib";
import { openDocument } from "@galley/formats/decode";
import sharp from "sharp";
import { expect, test } from "vitest";

const RED = [200, 40, 30];
const plain = (width = 90, height = 60) =>
  sharp({ create: { width, height, channels: 3, background: `rgb(${RED.join()})` } });

async function inPdf() {
  const pdf = await PDFDocument.create();
  pdf.addPage([90, 60]).drawImage(await pdf.embedJpg(await plain().jpeg().toBuffer()), { width: 90, height: 60 });
  return pdf.save();
}

async function photograph(bytes: Uint8Array) {
  const document = await openDocument(bytes);
  return document.photograph(1).finally(document.close);
}

test.each([
  ["a JPEG", () => plain().jpeg().toBuffer(), RED],
  ["a PNG with transparency", () => plain().ensureAlpha().png().toBuffer(), RED],
  ["a 16-bit TIFF", () => plain().toColourspace("rgb16").tiff({ compression: "lzw" }).toBuffer(), RED],
  ["a PDF", inPdf, RED],
  ["a grey PNG", () => plain().extractChannel(0).png().toBuffer(), [200, 200, 200]],
])("%s is decoded to red, green and blue", async (_, make, colour) => {
  const { image } = await photograph(await make());
  expect(image.data).toHaveLength(3 * image.width * image.height);
  const middle = 3 * ((image.height >> 1) * image.width + (image.width >> 1));
  for (const [k, value] of colour.entries()) expect(Math.abs(image.data[middle + k] - value)).toBeLessThan(5);
});

test("a large photograph is turned upright and reduced, and keeps its supplied size", async () => {
  const bytes = await plain(3200, 1000).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  expect(await photograph(bytes)).toMatchObject({ width: 1000, height: 3200, image: { width: 500, height: 1600 } });
});

test("a cut photograph is refused", async () => {
  const bytes = await plain(3200, 1000).jpeg().toBuffer();
  await expect(photograph(bytes.subarray(0, bytes.length >> 1))).rejects.toMatchObject({ name: "SourceError" });
});
