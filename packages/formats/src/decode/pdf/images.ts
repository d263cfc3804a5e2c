import { PDFBool, type PDFObject, PDFRawStream } from "@cantoo/pdf-lib";
import type { Sharp } from "sharp";
import { asBuffer } from "../../bytes.ts";
import { damaged } from "../../errors.ts";
import { type Codestream, readCodestream } from "../codestream.ts";
import { checkPixels } from "../limits.ts";
import { checkJpeg, greyJpeg, load } from "../raster.ts";
import { group4Tiff } from "../tiff-page.ts";
import { inflatedLength } from "./content.ts";
import { entry, filtersOf, listed, numberOf } from "./values.ts";

export interface PdfImage {
  masked: boolean;
  /** A decoder several times faster than PDFium's, and strict about damage, when one reads this encoding. */
  grey?: () => Sharp;
  /** Whether `grey` gives the tones that a viewer shows. */
  faithful?: boolean;
  codestream?: Codestream;
  /** Its data, where the PDF leaves its colours as they are coded. */
  colourJpeg2000?: Buffer;
  /** What PDFium needs to hold it decoded. JPEG 2000 is decoded at the size that fits. */
  bytes: number;
}

/** @throws when the image's data is seen to be damaged without being decoded. */
export async function inspectImage(stream: PDFRawStream): Promise<PdfImage> {
  const get = (key: string): PDFObject | undefined => entry(stream.dict, key);
  const [width, height] = [numberOf(get("Width"), 0), numberOf(get("Height"), 0)];
  if (width < 1 || height < 1) throw damaged("an image on the page has no size");
  checkPixels(width, height);
  const bytes = asBuffer(stream.contents);
  const masked = Boolean(get("SMask") ?? get("Mask"));
  const filters = filtersOf(stream);
  const parameters = listed(get("DecodeParms"))[0];
  const [space, profile] = listed(get("ColorSpace"));
  const components = profile instanceof PDFRawStream ? numberOf(entry(profile.dict, "N"), 0) : 0;
  const isGrey = String(space) === "/DeviceGray" || (String(space) === "/ICCBased" && components === 1);
  const isRgb = String(space) === "/DeviceRGB" || (String(space) === "/ICCBased" && components === 3);
  const inverted = numberOf(listed(get("Decode"))[0], 0) === 1;
  const isBitonal = numberOf(get("BitsPerComponent"), 1) === 1 && !isRgb;
  const held = width * height * (isBitonal ? 1 / 8 : isGrey ? 1 : 3);

  if (filters.length === 0 || filters[0] === "/FlateDecode") {
    const length = filters.length === 0 ? bytes.length : await inflatedLength(bytes);
    const least = (width * height * numberOf(get("BitsPerComponent"), 1) * (isRgb ? 3 : 1)) / 8;
    if (filters.length <= 1 && length < least) throw damaged("an image on the page has too few pixels");
  }
  // Any bytes decode as arithmetic code, but a coder never writes a disk sector of zeros.
  if (filters[0] === "/JBIG2Decode" && bytes.includes(Buffer.alloc(512))) {
    throw damaged("part of the JBIG2 data has been overwritten with zeros");
  }
  if (filters[0] === "/JPXDecode") {
    const isPlain = (isRgb || !space) && !get("Decode");
    return { masked, bytes: 0, codestream: readCodestream(bytes), colourJpeg2000: isPlain ? bytes : undefined };
  }
  if (filters[0] === "/DCTDecode") {
    await checkJpeg(bytes);
    const faithful = (isGrey || isRgb) && !inverted && !entry(parameters, "ColorTransform");
    // A PDF reader ignores the orientation tag.
    return { masked, bytes: held, faithful, grey: () => greyJpeg(bytes, { autoOrient: false }) };
  }
  const isSet = (key: string): boolean => entry(parameters, key) === PDFBool.True;
  const isGroup4 = filters[0] === "/CCITTFaxDecode" && numberOf(entry(parameters, "K"), 0) < 0;
  if (isGroup4 && !isSet("EncodedByteAlign")) {
    const columns = numberOf(entry(parameters, "Columns"), 1728);
    const tiff = group4Tiff(bytes, columns, height, inverted !== isSet("BlackIs1"));
    return { masked, bytes: held, faithful: isGrey && columns === width, grey: () => load(tiff).toColourspace("b-w") };
  }
  return { masked, bytes: held };
}
