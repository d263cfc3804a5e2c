import type { Metadata } from "sharp";
import { jfifDensity, withLumaFirst } from "./jpeg.ts";
import { checkPixels } from "./limits.ts";
import { pngDensity } from "./png.ts";
import { type Density, type Document, type Resolution, resolution, type Scan } from "./scan.ts";
import type { RasterKind } from "./sniff.ts";
import { type TiffPage, tiffPages } from "./tiff.ts";
import { type Sharp, sharp, toGrey } from "./vips.ts";

/** One page of a JPEG, PNG, WebP or TIFF file, known from its header. */
export interface Frame {
  header: Metadata;
  resolution: Resolution;
  /** Starts a pipeline on the page as a viewer shows it. */
  load(): Sharp;
}

export interface Raster {
  pageCount: number;
  frame(number: number): Promise<Frame>;
}

function load(bytes: Buffer, page = 0): Sharp {
  // Only `warning` catches damage in the middle of a JPEG or G4 page. Colour profiles cost time and move no ink.
  return sharp(bytes, { page, failOn: "warning", autoOrient: true, ignoreIcc: true, limitInputPixels: false });
}

export function raster(bytes: Buffer, kind: RasterKind): Raster {
  const density = kind === "jpeg" ? jfifDensity(bytes) : kind === "png" ? pngDensity(bytes) : undefined;
  const pages: TiffPage[] = kind === "tiff" ? tiffPages(bytes) : [{ index: 0, density }];
  return {
    pageCount: pages.length,
    async frame(number) {
      const { index, density, fault } = pages[number - 1];
      if (fault) throw fault;
      const header = await load(bytes, index).metadata();
      checkPixels(header.width, header.height);
      // libvips reports the Exif density, but of one axis only.
      const exif = resolution([header.density ?? 0, header.density ?? 0]);
      const sideways = (header.orientation ?? 1) > 4;
      const stated = density && resolution(sideways ? (density.toReversed() as Density) : density);
      const found = stated && (stated.dpi || kind === "tiff") ? stated : exif;
      return { header, resolution: found, load: () => load(bytes, index) };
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

/** Stretches the coarser axis until pixels are square. */
export function squared(pipeline: Sharp, { width, height, dpi, verticalDpi }: Omit<Scan, "image">): Sharp {
  // 204 x 196 is near enough, and resampling would only blur it.
  if (!dpi || !verticalDpi || Math.abs(dpi / verticalDpi - 1) < 0.1) return pipeline;
  const fine = Math.max(dpi, verticalDpi);
  const size = [Math.round((width * fine) / dpi), Math.round((height * fine) / verticalDpi)] as const;
  checkPixels(...size);
  return pipeline.resize(...size, { fit: "fill" });
}

/** The cheapest way from a JPEG to grey, without regard to its orientation tag unless asked. */
export function greyJpeg(bytes: Buffer): Sharp {
  const luma = withLumaFirst(bytes);
  return luma ? load(luma).extractChannel(0) : load(bytes).toColourspace("b-w");
}

export function openRaster(bytes: Buffer, kind: RasterKind): Document {
  const { pageCount, frame } = raster(bytes, kind);
  return {
    pageCount,
    async page(number) {
      const found = await frame(number);
      const page = { ...found.header.autoOrient, ...found.resolution };
      const grey = kind === "jpeg" ? greyJpeg(bytes) : (await opaque(found)).toColourspace("b-w");
      return { image: await toGrey(squared(grey, page)), ...page };
    },
    close() {},
  };
}
