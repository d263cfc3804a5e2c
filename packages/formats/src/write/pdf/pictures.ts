import { constants, deflateSync } from "node:zlib";
import type { GreyImage } from "@galley/core/image";
import { allOf, type Bytes } from "../../bytes.ts";
import { boxed, pdfEntries, readCodestream } from "../../decode/codestream.ts";
import { hasAdobeSegment, isCommonJpeg } from "../../decode/jpeg.ts";
import { pngChunks } from "../../decode/png.ts";
import { type Frame, opaque, raster } from "../../decode/raster.ts";
import { type Resolution, resolution } from "../../decode/scan.ts";
import type { Kind } from "../../decode/sniff.ts";
import { type Directory, stripsOf, tiffPages } from "../../decode/tiff.ts";
import { fromPixels, toGrey } from "../../decode/vips.ts";
import { jpegInTiff } from "./tiff-jpeg.ts";

/** A scan, encoded for a PDF with no loss. */
export interface Picture {
  data: Uint8Array;
  /** The image dictionary. */
  entries: { Width: number; Height: number; [key: string]: string | number | number[] | Record<string, number> };
  /** The Exif orientation that is still to be applied. */
  orientation?: number;
  profile?: { data: Buffer; channels: number };
  resolution: Resolution;
}

type Encoded = Omit<Picture, "resolution">;

const SPACES: Record<number, string> = { 1: "DeviceGray", 3: "DeviceRGB", 4: "DeviceCMYK" };
const PROFILE_SPACES: Record<number, string> = { 1: "GRAY", 3: "RGB ", 4: "CMYK" };
/** The most rows that libvips puts in one strip. */
const LONGEST_STRIP = 32768;
const UP_FILTER = 2;
/** Pixels. A larger page is encoded by libvips, which never holds it whole. */
const MOST_HELD = 50e6;

function encoded({ header }: Frame, data: Uint8Array, channels: number, entries: Picture["entries"]): Encoded {
  const { icc } = header;
  // The classes and versions that PDF/A allows.
  const isUsable = icc && icc[8] < 5 && /^(prtr|mntr|scnr|spac)$/.test(icc.toString("latin1", 12, 16));
  const profile =
    isUsable && icc.toString("latin1", 16, 20) === PROFILE_SPACES[channels]
      ? { data: icc as Buffer, channels }
      : undefined;
  return { data, profile, entries: { ColorSpace: SPACES[channels], BitsPerComponent: 8, ...entries } };
}

function passJpeg(frame: Frame, jpeg: Buffer): Encoded {
  const { width: Width, height: Height, channels, orientation } = frame.header;
  // Adobe's programs store CMYK inverted.
  const inverted = channels === 4 && hasAdobeSegment(jpeg) ? { Decode: [1, 0, 1, 0, 1, 0, 1, 0] } : undefined;
  return { ...encoded(frame, jpeg, channels, { Width, Height, Filter: "DCTDecode", ...inverted }), orientation };
}

/** Passes on a TIFF page that is one Group 4 strip in the usual bit order. */
function passGroup4(tiff: Bytes, directory: Directory): Encoded | undefined {
  const [[Width], [Height], [compression], [photometric], [fillOrder = 1], [orientation]] = (
    ["width", "height", "compression", "photometric", "fillOrder", "orientation"] as const
  ).map(directory.values);
  const strips = compression === 4 ? stripsOf(tiff, directory) : [];
  if (strips.length !== 1 || fillOrder !== 1 || photometric > 1) return undefined;
  const coding = { Filter: "CCITTFaxDecode", DecodeParms: { K: -1, Columns: Width, Rows: Height } };
  const tones = { ColorSpace: SPACES[1], BitsPerComponent: 1, ...(photometric === 1 && { Decode: [1, 0] }) };
  return { data: strips[0], entries: { Width, Height, ...coding, ...tones }, orientation };
}

/** It may have up to 32,768 rows. */
export async function bitonalPicture({ data, width, height }: GreyImage): Promise<Encoded> {
  const options = { compression: "ccittfax4", bitdepth: 1, miniswhite: true, tileHeight: height } as const;
  const tiff = await fromPixels(data, width, height, 1).toColourspace("b-w").tiff(options).toBuffer();
  return passGroup4(tiff, (tiffPages(tiff)[0] as { directory: Directory }).directory) as Encoded;
}

function isBlackAndWhite({ data }: GreyImage): boolean {
  for (let i = 0; i < data.length; i++) if (data[i] !== 0 && data[i] !== 255) return false;
  return true;
}

function subtractRow(pixels: Uint8Array, from: number, length: number, rows: Uint8Array, to: number): void {
  for (let i = 0; i < length; i++) rows[to + i] = pixels[from + i] - pixels[from + i - length];
}

/**
 * PNG's "Up" filter, and Deflate that looks for runs alone. A scan's grain leaves little else to find, so this takes
 * half the time of libpng's choice of filters, for a tenth more bytes.
 */
function quickDeflate(pixels: Uint8Array, height: number): Buffer {
  const length = (pixels.length / height) | 0;
  const rows = Buffer.allocUnsafe(pixels.length + height);
  rows[0] = 0;
  rows.set(pixels.subarray(0, length), 1);
  for (let y = 1; y < height; y++) {
    rows[y * (length + 1)] = UP_FILTER;
    subtractRow(pixels, y * length, length, rows, y * (length + 1) + 1);
  }
  return deflateSync(rows, { strategy: constants.Z_RLE, memLevel: 9, chunkSize: 2 ** 20 });
}

async function recode(frame: Frame): Promise<Encoded> {
  const { space, depth, bitsPerSample, autoOrient } = frame.header;
  const size = { Width: autoOrient.width, Height: autoOrient.height, Filter: "FlateDecode" };
  if (space === "cmyk") {
    const inks = await frame.load().pipelineColourspace("cmyk").toColourspace("cmyk").removeAlpha().raw().toBuffer();
    return encoded(frame, deflateSync(inks, { level: 3 }), 4, size);
  }
  const pixels = await opaque(frame);
  // One bit may also pick between two colours of a palette.
  const grey = bitsPerSample === 1 ? await toGrey(pixels.clone().toColourspace("b-w")) : undefined;
  const bitonal = grey && isBlackAndWhite(grey);
  if (bitonal && grey.height <= LONGEST_STRIP) return bitonalPicture(grey);
  const Colors = bitonal || space === "b-w" || space === "grey16" ? 1 : 3;
  const BitsPerComponent = bitonal ? 1 : depth === "ushort" ? 16 : 8;
  const target = (BitsPerComponent === 16 ? ["grey16", "rgb16"] : ["b-w", "srgb"])[Number(Colors === 3)];
  // A PNG's data is a PDF stream as it stands.
  const options = { compressionLevel: 3, adaptiveFiltering: !bitonal, palette: false, ...(bitonal && { colours: 2 }) };
  const data =
    BitsPerComponent === 8 && size.Width * size.Height <= MOST_HELD
      ? quickDeflate(await pixels.toColourspace(target).raw().toBuffer(), size.Height)
      : Buffer.concat(pngChunks(await pixels.toColourspace(target).png(options).toBuffer(), "IDAT"));
  const DecodeParms = { Predictor: 15, Colors, BitsPerComponent, Columns: size.Width };
  return encoded(frame, data, Colors, { ...size, BitsPerComponent, DecodeParms });
}

/** Gives the function that encodes each page of an image file. */
export function pictures(bytes: Bytes, kind: Exclude<Kind, "pdf">): (number: number) => Promise<Picture> {
  if (kind === "jpeg2000") {
    return async () => {
      const codestream = readCodestream(allOf(bytes));
      const entries = {
        Width: codestream.width,
        Height: codestream.height,
        ...pdfEntries({ ...codestream, bare: false }),
      };
      // PDF/A wants the boxes of a JP2 file.
      return {
        data: codestream.bare ? boxed(allOf(bytes), codestream) : allOf(bytes),
        entries,
        resolution: resolution(codestream.density ?? [0, 0]),
      };
    };
  }
  const { frame } = raster(bytes, kind);
  return async (number) => {
    const page = await frame(number);
    const jpeg = kind === "jpeg" ? allOf(bytes) : page.directory && jpegInTiff(bytes, page.directory);
    const passed =
      jpeg && isCommonJpeg(jpeg) && !page.header.hasAlpha
        ? passJpeg(page, jpeg)
        : page.directory && passGroup4(bytes, page.directory);
    const picture = passed ?? (await recode(page));
    return { ...picture, resolution: page.resolution };
  };
}
