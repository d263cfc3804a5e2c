import { SourceError } from "../errors.ts";
import { type Codestream, pdfEntries, readCodestream } from "./codestream.ts";
import { leastPdf } from "./pdf/least.ts";
import { PdfFile } from "./pdf/pdfium.ts";
import { inColour, isOneTone, render } from "./pdf/render.ts";
import { decodeEnough } from "./reduced.ts";
import { type Document, resolution, type Scan, squareSize } from "./scan.ts";

/** PDFium's OpenJPEG reads every depth, palette and colour space, but only from inside a PDF. */
export function asPdf(bytes: Buffer, codestream: Codestream): Buffer {
  const entries = Object.entries(pdfEntries(codestream)).map(
    ([key, value]) => `/${key} ${typeof value === "string" ? "/" : ""}${value}`,
  );
  const image = `/Subtype/Image/Width ${codestream.width}/Height ${codestream.height}${entries.join("")}`;
  return leastPdf("/MediaBox[0 0 1 1]/Resources<</XObject<</Scan 5 0 R>>>>", [
    ["", Buffer.from("/Scan Do")],
    [image, bytes],
  ]);
}

export function openJpeg2000(bytes: Buffer): Document {
  const codestream = readCodestream(bytes);
  const supplied = { width: codestream.width, height: codestream.height, ...resolution(codestream.density ?? [0, 0]) };
  const square = squareSize(supplied);
  const decode = async <T>(finish: (scan: Scan, file: PdfFile) => T | Promise<T>): Promise<T> => {
    const file = new PdfFile(asPdf(bytes, codestream));
    try {
      const image = await decodeEnough({ ...codestream, ...square }, (width, height) =>
        file.usePage(1, (pdfium, page) => render(pdfium, page, width, height)),
      );
      // PDFium drops the opacity of a grey image, and white marks are lost on its white paper.
      if (codestream.components % 2 === 0 && isOneTone(image.data)) {
        throw new SourceError(
          "unsupported",
          "this JPEG 2000 may hold its marks in its transparency alone: save it as PNG",
        );
      }
      return await finish({ image, ...supplied }, file);
    } finally {
      file.close();
    }
  };
  return {
    pageCount: 1,
    page: () => decode((scan) => scan),
    photograph: () => decode((scan, file) => inColour(file, 1, scan)),
    close() {},
  };
}
