import type { Bytes } from "../bytes.ts";
import { SourceError } from "../errors.ts";

export type RasterKind = "jpeg" | "png" | "tiff" | "webp" | "gif" | "bmp" | "pnm";
export type Kind = RasterKind | "jpeg2000" | "pdf";

/** Matched against the first kilobyte in hexadecimal. */
const SIGNATURES: [Kind, RegExp][] = [
  ["jpeg", /^ffd8ff/],
  ["png", /^89504e470d0a1a0a/],
  ["tiff", /^(49492[ab]00|4d4d002[ab])/],
  ["webp", /^52494646.{8}57454250/],
  ["jpeg2000", /^(0000000c6a502020|ff4fff51)/],
  ["gif", /^474946383[79]61/],
  ["bmp", /^424d.{24}(0c|10|28|34|38|40|6c|7c)000000/],
  ["pnm", /^503[1-6](09|0a|0d|20|23)/],
  // Readers allow other bytes before a PDF's header.
  ["pdf", /^(..)*?255044462d/],
];

export function sniff(bytes: Bytes): Kind {
  if (bytes.length === 0) throw new SourceError("empty", "the file is empty");
  const head = bytes.subarray(0, 1024).toString("hex");
  const found = SIGNATURES.find(([, signature]) => signature.test(head));
  if (found) return found[0];
  throw new SourceError("unsupported", "the content is not JPEG, PNG, WebP, TIFF, JPEG 2000, GIF, BMP, PNM or PDF");
}
