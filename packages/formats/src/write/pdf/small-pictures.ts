/** Pictures for an access copy: JPEG at a low resolution. */
import type { Bytes } from "../../bytes.ts";
import { allOf } from "../../bytes.ts";
import { readCodestream } from "../../decode/codestream.ts";
import { asPdf } from "../../decode/jpeg2000.ts";
import { PdfFile } from "../../decode/pdf/pdfium.ts";
import { POINTS_PER_INCH } from "../../decode/pdf/plan.ts";
import { render } from "../../decode/pdf/render.ts";
import { opaque, raster } from "../../decode/raster.ts";
import { type Resolution, resolution } from "../../decode/scan.ts";
import type { Kind } from "../../decode/sniff.ts";
import { fromPixels, type Sharp } from "../../decode/vips.ts";
import { standardProfile } from "./archival.ts";
import { ASSUMED_DPI } from "./picture-page.ts";
import { bitonalPicture, type Picture } from "./pictures.ts";

/** Small print stays legible at 150 dpi, and a newspaper page comes to the size that its programme's batches have. */
const QUALITY = 60;
const LONGEST_JPEG_SIDE = 65_500;

export interface Reduction {
  dpi: number;
  grey?: boolean;
  /** The resolution of a page that states none. */
  assumedDpi?: number;
}

type Size = { width: number; height: number };

/** Never larger than the scan. The resolution keeps the paper's size exact. */
function reduced(scan: Size & Resolution, { dpi, assumedDpi = ASSUMED_DPI }: Reduction): Size & Resolution {
  const across = scan.dpi ?? assumedDpi;
  const [[width, newDpi], [height, verticalDpi]] = [
    [scan.width, across],
    [scan.height, scan.verticalDpi ?? across],
  ].map(([pixels, density]) => {
    const side = Math.max(1, Math.min(LONGEST_JPEG_SIDE, pixels, Math.round((pixels * dpi) / density)));
    return [side, (side * density) / pixels];
  });
  return { width, height, dpi: newDpi, verticalDpi };
}

async function asJpeg(pixels: Sharp, size: Size & Resolution, grey: boolean): Promise<Picture> {
  const data = await pixels
    .toColourspace(grey ? "b-w" : "srgb")
    .jpeg({ quality: QUALITY })
    .toBuffer();
  const entries = { Width: size.width, Height: size.height, Filter: "DCTDecode", BitsPerComponent: 8 };
  // A PDF source's output intent may not be RGB.
  const profile = grey ? undefined : { data: await standardProfile("srgb"), channels: 3 };
  return { data, profile, entries: { ...entries, ColorSpace: grey ? "DeviceGray" : "DeviceRGB" }, resolution: size };
}

export async function drawnSmall(
  file: PdfFile,
  number: number,
  scan: Size & Resolution,
  reduction: Reduction,
  annotations = true,
): Promise<Picture> {
  const size = reduced(scan, reduction);
  const bands = reduction.grey ? 1 : 3;
  const { data } = await file.usePage(number, (pdfium, page) =>
    render(pdfium, page, size.width, size.height, bands, annotations),
  );
  return asJpeg(fromPixels(data, size.width, size.height, bands), size, bands === 1);
}

/** Gives the function that encodes each page of a source. */
export function smallPictures(bytes: Bytes, kind: Kind, reduction: Reduction): (number: number) => Promise<Picture> {
  if (kind === "pdf") {
    return async (number) => {
      const file = new PdfFile(bytes);
      try {
        const [width, height] = await file.usePage(number, (pdfium, page) =>
          [pdfium.FPDF_GetPageWidthF(page), pdfium.FPDF_GetPageHeightF(page)].map((side) =>
            Math.ceil((side * reduction.dpi) / POINTS_PER_INCH),
          ),
        );
        return await drawnSmall(file, number, { width, height, dpi: reduction.dpi }, reduction);
      } finally {
        file.close();
      }
    };
  }
  if (kind === "jpeg2000") {
    return async () => {
      const codestream = readCodestream(allOf(bytes));
      const file = new PdfFile(asPdf(allOf(bytes), codestream));
      const scan = { ...codestream, ...resolution(codestream.density ?? [0, 0]) };
      return drawnSmall(file, 1, scan, { ...reduction, grey: reduction.grey || codestream.components < 3 }).finally(
        () => file.close(),
      );
    };
  }
  const { frame } = raster(bytes, kind);
  return async (number) => {
    const page = await frame(number);
    const { autoOrient, channels, bitsPerSample, isPalette } = page.header;
    const size = reduced({ ...autoOrient, ...page.resolution }, reduction);
    const pixels = (await opaque(page)).resize({ width: size.width, height: size.height, fit: "fill" });
    const jpeg = await asJpeg(pixels, size, reduction.grey || channels < 3);
    if (reduction.grey || bitsPerSample !== 1 || isPalette || autoOrient.height > 32768) return jpeg;
    // A bitonal scan is usually smaller at its full resolution than as a JPEG.
    const { data, info } = await (await opaque(page)).toColourspace("b-w").raw().toBuffer({ resolveWithObject: true });
    const whole = { ...(await bitonalPicture({ ...info, data })), resolution: page.resolution };
    return whole.data.length < jpeg.data.length ? whole : jpeg;
  };
}
