import type { Models } from "@galley/core/models";
import { readPage } from "@galley/core/read-page";
import type { PageReading, PageTrace } from "@galley/core/result";
import type { Document, Resolution, Scan } from "@galley/formats/decode";
import type { RecognitionSettings } from "../plan.ts";

export interface PageRead {
  reading: PageReading & { trace?: PageTrace };
  resolution: Resolution;
  /** The page in grey, unless it was read in colour. */
  scan?: Scan;
}

/** Decodes one page as its mode needs it, grey or in colour, and reads it. */
export async function readInMode(
  document: Document,
  number: number,
  models: Models,
  options: RecognitionSettings & { trace?: boolean },
): Promise<PageRead> {
  const isScene = options.mode === "scene";
  const read = isScene ? (await import("@galley/core/read-scene")).readScene : readPage;
  const started = performance.now();
  const decoded = await (isScene ? document.photograph(number) : document.page(number));
  const decode = Math.round(performance.now() - started);
  const supplied = { width: decoded.width, height: decoded.height };
  const colour = decoded.colourless ? undefined : async () => (await document.photograph(number)).image;
  const reading = await read(decoded.image, models, { ...options, supplied, colour });
  reading.diagnostics.milliseconds.decode = decode;
  return { reading, resolution: decoded, scan: isScene ? undefined : decoded };
}
