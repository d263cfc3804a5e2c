import type { Metadata, SharpOptions } from "sharp";
import { allOf, type Bytes } from "../bytes.ts";
import { SourceError } from "../errors.ts";
import { bmpToTiff } from "./bmp.ts";
import { gifFrameCount } from "./gif.ts";
import { componentsOf, jfifDensity, tidyJpeg, withLumaFirst } from "./jpeg.ts";
import { checkZeroRuns } from "./jpeg-zeros.ts";
import { checkPages, checkPixels, MAX_PIXELS } from "./limits.ts";
import { pngDensity } from "./png.ts";
import { pnmPages } from "./pnm.ts";
import {
  type Density,
  type Document,
  photographSize,
  type Resolution,
  resolution,
  type Scan,
  squareSize,
} from "./scan.ts";
import type { RasterKind } from "./sniff.ts";
import { type Directory, tiffPages } from "./tiff.ts";
import { tiffOfPage } from "./tiff-page.ts";
import { forGrey, type Sharp, sharp, toGrey } from "./vips.ts";
import { webpFrameCount } from "./webp.ts";

/** One page of an image file other than JPEG 2000, known from its header. */
export interface Frame {
  header: Metadata;
  resolution: Resolution;
  directory?: Directory;
  /** Starts a pipeline on the page as a viewer shows it. */
  load(): Sharp;
}

export interface Raster {
  pageCount: number;
  frame(number: number): Promise<Frame>;
}

export function load(bytes: Buffer, options?: SharpOptions): Sharp {
  // Only `warning` catches damage in the middle of a JPEG or G4 page. Colour profiles cost time and move no ink.
  return sharp(bytes, {
    failOn: "warning",
    autoOrient: true,
    ignoreIcc: true,
    limitInputPixels: MAX_PIXELS,
    ...options,
  });
}

/** Where libvips finds a page, and the density that the file's own header gives it. */
interface Place {
  input: Buffer;
  page?: number;
  density?: Density;
  directory?: Directory;
}

function tiffPlaces(bytes: Bytes): (() => Place)[] {
  return tiffPages(bytes).map((page) => () => {
    if ("fault" in page) throw page.fault;
    return { ...page, input: tiffOfPage(bytes, page.directory) };
  });
}

function places(source: Bytes, kind: RasterKind): (() => Place)[] {
  if (kind === "tiff") return tiffPlaces(source);
  if (kind === "pnm") return pnmPages(source).map((tiff) => () => ({ input: tiff() }));
  const bytes = allOf(source);
  if (kind === "bmp") return [() => bmpToTiff(bytes)];
  if (kind === "png") {
    const density = pngDensity(bytes);
    return [() => ({ input: bytes, density })];
  }
  if (kind === "jpeg") return [() => ({ input: tidyJpeg(bytes), density: jfifDensity(bytes) })];
  const length = kind === "webp" ? webpFrameCount(bytes) : gifFrameCount(bytes);
  return Array.from({ length }, (_, page) => () => ({ input: bytes, page }));
}

export function raster(bytes: Bytes, kind: RasterKind): Raster {
  const pages = places(bytes, kind);
  checkPages(pages.length);
  return {
    pageCount: pages.length,
    async frame(number) {
      const { input, page = 0, density, directory } = pages[number - 1]();
      // libtiff otherwise refuses a compressed strip of over 50 MiB. The engine has a memory limit of its own.
      const options = { page, unlimited: kind === "tiff" || kind === "bmp" || kind === "pnm" };
      const header = await load(input, { ...options, limitInputPixels: false }).metadata();
      checkPixels(header.width, header.height);
      if (header.depth !== "uchar" && header.depth !== "ushort") {
        throw new SourceError(
          "unsupported",
          `samples of type ${header.depth} are not supported: save it with 8 or 16 bits`,
        );
      }
      // sharp takes the fourth band of packed CIELAB for transparency.
      if (header.space === "lab") header.hasAlpha = false;
      // libvips reports the Exif density, but of one axis only.
      const exif = resolution([header.density ?? 0, header.density ?? 0]);
      const sideways = (header.orientation ?? 1) > 4;
      const stated = density && resolution(sideways ? (density.toReversed() as Density) : density);
      const found = stated && (stated.dpi || kind === "tiff") ? stated : exif;
      return { header, resolution: found, directory, load: () => load(input, options) };
    },
  };
}

/** Light marks on a mostly transparent page would vanish on white paper. */
async function paperColour(picture: Sharp): Promise<"white" | "black"> {
  const sample = await picture
    .resize(256, 256, { fit: "fill", kernel: "linear" })
    .toColourspace("srgb")
    .raw()
    .toBuffer();
  let cover = 0;
  let light = 0;
  for (let i = 0; i < sample.length; i += 4) {
    cover += sample[i + 3] / 255;
    if (sample[i] + 2 * sample[i + 1] + sample[i + 2] > 4 * 160) light += sample[i + 3] / 255;
  }
  return cover < sample.length / 8 && light > cover / 2 ? "black" : "white";
}

/** The page with its transparency, if it has any, laid on paper. */
export async function opaque({ header, load }: Frame): Promise<Sharp> {
  return header.hasAlpha ? load().flatten({ background: await paperColour(load()) }) : load();
}

/** The cheapest way from a JPEG to grey. */
export function greyJpeg(bytes: Buffer, options?: SharpOptions): Sharp {
  const tidy = tidyJpeg(bytes);
  const luma = withLumaFirst(tidy);
  if (luma) return load(luma, options).extractChannel(0);
  return load(tidy, options).toColourspace(componentsOf(tidy) === 1 ? "b-w" : "srgb");
}

export function checkJpeg(bytes: Buffer): Promise<void> {
  return checkZeroRuns(bytes, (part) => toGrey(greyJpeg(part)));
}

export function openRaster(source: Bytes, kind: RasterKind): Document {
  // Only a JPEG is decoded straight from its bytes.
  const bytes = kind === "jpeg" ? allOf(source) : Buffer.alloc(0);
  const { pageCount, frame } = raster(kind === "jpeg" ? bytes : source, kind);
  const inspect = async (number: number): Promise<{ found: Frame; page: Omit<Scan, "image"> }> => {
    const found = await frame(number);
    if (kind === "jpeg") await checkJpeg(bytes);
    return { found, page: { ...found.header.autoOrient, ...found.resolution } };
  };
  return {
    pageCount,
    async page(number) {
      const { found, page } = await inspect(number);
      const grey = kind === "jpeg" ? greyJpeg(bytes) : forGrey(await opaque(found), found.header);
      const square = squareSize(page);
      const image = await toGrey(square ? grey.resize({ ...square, fit: "fill" }) : grey);
      return { image, colourless: found.header.channels < 3, ...page };
    },
    async photograph(number) {
      const { found, page } = await inspect(number);
      const size = photographSize(page);
      const colour = (await opaque(found)).resize({ ...size, fit: "fill" }).toColourspace("srgb");
      return { image: { ...size, data: await colour.removeAlpha().raw().toBuffer() }, ...page };
    },
    close() {},
  };
}
