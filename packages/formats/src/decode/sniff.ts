import { SourceError } from "../errors.ts";

export type RasterKind = "jpeg" | "png" | "tiff" | "webp";
export type Kind = RasterKind | "jpeg2000" | "pdf";

/** Matched against the first kilobyte in hexadecimal. */
const SIGNATURES: [Kind, RegExp][] = [
  ["jpeg", /^ffd8ff/],
  ["png", /^89504e470d0a1a0a/],
  ["tiff", /^(49492[ab]00|4d4d002[ab])/],
  ["webp", /^52494646.{8}57454250/],
  ["jpeg2000", /^(0000000c6a502020|ff4fff51)/],
  // Readers allow other bytes before a PDF's header.
  ["pdf", /^(..)*?255044462d/],
];

export function sniff(bytes: Buffer): Kind {
  if (bytes.length === 0) throw new SourceError("empty", "the file is empty");
  const head = bytes.toString("hex", 0, 1024);
  const found = SIGNATURES.find(([, signature]) => signature.test(head));
  if (found) return found[0];
  throw new SourceError("unsupported", "the content is not JPEG, PNG, WebP, TIFF, JPEG 2000 or PDF");
}
