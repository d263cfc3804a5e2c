import type { Metadata, SharpOptions } from "sharp";
import { jfifDensity, withLumaFirst } from "./jpeg.ts";
import { checkPixels, MAX_PIXELS } from "./limits.ts";
import { pngDensity } from "./png.ts";
import { type Density, type Document, type Resolution, resolution, squareSize } from "./scan.ts";
import type { RasterKind } from "./sniff.ts";
import { type Directory, type TiffPage, tiffPages } from "./tiff.ts";
import { type Sharp, sharp, toGrey } from "./vips.ts";

/** One page of a JPEG, PNG, WebP or TIFF file, known from its header. */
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

export function raster(bytes: Buffer, kind: RasterKind): Raster {
  const density = kind === "jpeg" ? jfifDensity(bytes) : kind === "png" ? pngDensity(bytes) : undefined;
  const pages: TiffPage[] = kind === "tiff" ? tiffPages(bytes) : [{ index: 0, density }];
  return {
    pageCount: pages.length,
    async frame(number) {
      const { index, density, directory, fault } = pages[number - 1];
      if (fault) throw fault;
      const header = await load(bytes, { page: index, limitInputPixels: false }).metadata();
      checkPixels(header.width, header.height);
      // libvips reports the Exif density, but of one axis only.
      const exif = resolution([header.density ?? 0, header.density ?? 0]);
      const sideways = (header.orientation ?? 1) > 4;
      const stated = density && resolution(sideways ? (density.toReversed() as Density) : density);
      const found = stated && (stated.dpi || kind === "tiff") ? stated : exif;
      return { header, resolution: found, directory, load: () => load(bytes, { page: index }) };
    },
  };
}

/** Light marks on a mostly transparent page would vanish on white paper. */
export async function paperColour(picture: Sharp): Promise<"white" | "black"> {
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
  const luma = withLumaFirst(bytes);
  return luma ? load(luma, options).extractChannel(0) : load(bytes, options).toColourspace("b-w");
}

export function openRaster(bytes: Buffer, kind: RasterKind): Document {
  const { pageCount, frame } = raster(bytes, kind);
  return {
    pageCount,
    async page(number) {
      const found = await frame(number);
      const page = { ...found.header.autoOrient, ...found.resolution };
      const grey = kind === "jpeg" ? greyJpeg(bytes) : (await opaque(found)).toColourspace("b-w");
      const square = squareSize(page);
      return { image: await toGrey(square ? grey.resize({ ...square, fit: "fill" }) : grey), ...page };
    },
    close() {},
  };
}
