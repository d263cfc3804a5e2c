/** The lines that were corrected in the console, as material for `train`. */
import { counted, type EngineFlags, openJobContext, warn } from "@galley/command";
import { type KnownLine, locateLine } from "@galley/core/learn";
import { printable } from "@galley/formats";
import { openDocument } from "@galley/formats/decode";
import { Scans } from "@galley/review";
import { correctedResults, type LeftOut, trainingPairs } from "@galley/review/corrections";
import { inFolder, isSourceFault, parseLocation } from "@galley/storage";
import type { Material } from "./train-material.ts";

/** Undefined when the folder holds no results with corrections. @param flags `sources` says where the scans are, if they have moved. */
export async function correctedLines(
  material: Material,
  results: string,
  flags: EngineFlags & { sources?: string },
): Promise<KnownLine[] | undefined> {
  const paths = await correctedResults(material.store, results);
  if (paths.length === 0) return undefined;
  const { model, pageSeconds, pageMemory, stallSeconds, tries } = flags;
  const context = await openJobContext({ model, pageSeconds, pageMemory, stallSeconds, tries, workers: 1 });
  const scans = new Scans(context, flags.sources && parseLocation(flags.sources));
  const leftOut = ({ name, page, text, reason }: LeftOut): void =>
    warn(`left out: ${name}, page ${page}, "${text}": ${reason}`);
  const lines: KnownLine[] = [];
  const take = async (path: string): Promise<void> => {
    for await (const { name, page, text, image } of trainingPairs(context.store, scans, { results, path }, leftOut)) {
      const picture = await openDocument(Buffer.from(image));
      const scan = await picture.page(1).finally(() => picture.close());
      const place = `${name}, page ${page}`;
      lines.push({ name: `${place}, "${text}"`, page: place, text, ...locateLine(scan.image, text) });
    }
  };
  try {
    for (const path of paths) {
      await take(path).catch((error) => {
        if (!isSourceFault(error)) throw error;
        material.report(`${inFolder(results, path)}: ${error.message}`);
      });
    }
  } finally {
    await context.pool.close();
  }
  warn(
    printable(`${results} holds results: taking only the ${counted(lines.length, "line")} corrected in the console`),
  );
  return lines;
}
