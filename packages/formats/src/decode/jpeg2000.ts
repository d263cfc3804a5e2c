import type { GreyImage } from "@galley/core/image";
import { SourceError } from "../errors.ts";
import { type Codestream, pdfEntries, readCodestream, streamOf } from "./codestream.ts";
import { lumaOnly } from "./luma.ts";
import { leastPdf } from "./pdf/least.ts";
import { PdfFile } from "./pdf/pdfium.ts";
import { inColour, isOneTone, render } from "./pdf/render.ts";
import { decodeEnough } from "./reduced.ts";
import { type Document, resolution, type Scan, squareSize } from "./scan.ts";

/** PDFium's OpenJPEG reads every depth, palette and colour space, but only from inside a PDF. */
export function asPdf(bytes: Buffer, codestream: Codestream, turn = 0): Buffer {
  const entries = Object.entries(pdfEntries(codestream)).map(
    ([key, value]) => `/${key} ${typeof value === "string" ? "/" : ""}${value}`,
  );
  const image = `/Subtype/Image/Width ${codestream.width}/Height ${codestream.height}${entries.join("")}`;
  return leastPdf(`/MediaBox[0 0 1 1]/Rotate ${turn}/Resources<</XObject<</Scan 5 0 R>>>>`, [
    ["", Buffer.from("/Scan Do")],
    [image, bytes],
  ]);
}

type Size = { width: number; height: number };

async function drawGrey(bytes: Buffer, codestream: Codestream, size: Size | undefined, turn = 0): Promise<GreyImage> {
  const file = new PdfFile(asPdf(bytes, codestream, turn));
  const draw = (width: number, height: number): Promise<GreyImage> =>
    file.usePage(1, (pdfium, page) => render(pdfium, page, width, height));
  return decodeEnough({ ...codestream, ...size }, draw).finally(() => file.close());
}

/**
 * A colour image's brightness, decoded alone where its coding allows that.
 * @param size What to stretch it to, once it is turned by `turn` degrees clockwise.
 */
export function drawLuma(bytes: Buffer, codestream: Codestream, size?: Size, turn = 0): Promise<GreyImage> | undefined {
  const luma = codestream.components === 3 ? lumaOnly(streamOf(bytes)) : undefined;
  return luma && drawGrey(luma, { ...codestream, components: 1, bare: true }, size, turn);
}

export function openJpeg2000(bytes: Buffer): Document {
  const codestream = readCodestream(bytes);
  const supplied = { width: codestream.width, height: codestream.height, ...resolution(codestream.density ?? [0, 0]) };
  const square = squareSize(supplied);
  let isSound = false;
  const page = async (): Promise<Scan> => {
    const image = await (drawLuma(bytes, codestream, square) ?? drawGrey(bytes, codestream, square));
    // PDFium drops the opacity of a grey image, and white marks are lost on its white paper.
    if (codestream.components % 2 === 0 && isOneTone(image.data)) {
      throw new SourceError(
        "unsupported",
        "this JPEG 2000 may hold its marks in its transparency alone: save it as PNG",
      );
    }
    isSound = true;
    return { image, ...supplied };
  };
  return {
    pageCount: 1,
    page,
    async photograph() {
      if (!isSound) await page();
      const file = new PdfFile(asPdf(bytes, codestream));
      return inColour(file, 1, supplied).finally(() => file.close());
    },
    close() {},
  };
}
