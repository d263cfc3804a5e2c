/** Makes each folder of results one volume. */
import {
  CONTENT_TYPES,
  conventions,
  type Format,
  type OutputOptions,
  outputName,
  type StoredFormat,
} from "@galley/formats";
import { type MetsFile, volumeMets, volumePdf } from "@galley/formats/write";
import { type Delivery, type Failure, failureOf, inFolder, isSourceFault, safeName } from "@galley/storage";
import pMap from "p-map";
import { type Plan, shortDigest } from "../plan.ts";
import { inspect } from "../results/existing-files.ts";
import { type NewFile, OutputFiles } from "../results/output-files.ts";
import { fileNameOf, folderOf, type Recipe } from "../results/output-record.ts";
import { type HeldPages, toPageFile } from "../results/page-file.ts";
import type { JobContext } from "../results/read-pages.ts";
import { type StagedFile, type Staging, withStaging } from "../results/staging.ts";
import { resultLocation, withResult } from "../results/stored.ts";
import { stageFormat } from "../results/write-formats.ts";
import { contentsOf, type Expected, type Member, naturalOrder, type VolumeFolder } from "./contents.ts";
import { hrefOf, writePageFiles } from "./page-files.ts";
import { pagesOf, pdfParts } from "./parts.ts";

export type { Expected };

/** The formats that have one file for a whole volume. The METS comes last, since it lists the others. */
const WHOLE: Format[] = ["txt", "md", "hocr", "pdf", "mets"];

/** With `--volume`, these are written once a volume's pages are done, and not source by source. */
export const isVolumeFormat = (format: Format): boolean => WHOLE.includes(format) || format === "alto";

export interface VolumeOrder extends Delivery, Pick<VolumeFolder, "results" | "sources" | "isSelection"> {}

export interface VolumeOutcome {
  /** Its files are this and an ending. */
  uri: string;
  pages: number;
  files: number;
  error?: Failure;
}

interface Volume {
  name: string;
  members: Member[];
  languages: string[];
}

/** `book/` gives `book`. The top folder's files must lie inside it, and take the name of its scans' folder. */
async function nameOf(
  context: JobContext,
  { results, folder, expected }: VolumeFolder,
  folders: string[],
): Promise<string | undefined> {
  if (folder) return folder.slice(0, -1);
  for (const { name } of expected) {
    const source = await withResult(
      context.store,
      resultLocation(results, name),
      async ({ result }) => result.source,
    ).catch((error) => {
      if (!isSourceFault(error)) throw error;
    });
    if (!source) continue;
    const stem = safeName(source.uri.split(/[/\\]/).at(-2) || "volume");
    return folders.includes(`${stem}/`) ? `${stem}-top` : stem;
  }
  return undefined;
}

function titleOf({ name, members }: Volume): string {
  return members.find(({ origin }) => origin?.title)?.origin?.title ?? fileNameOf(name);
}

/** Gives the function that makes each of a volume's files but the METS. */
function makerOf(context: JobContext, staging: Staging, volume: Volume): (recipe: Recipe) => Promise<StagedFile> {
  const { name, members, languages } = volume;
  const heads = members.flatMap(({ stored }) => stored?.head ?? []);
  // Its checksum is that of its sources' checksums.
  const head = {
    ...heads[0],
    source: { ...heads[0].source, pageCount: undefined, sha256: shortDigest(heads.map(({ source }) => source.sha256)) },
  };
  let pages: HeldPages | undefined;
  return async ({ format, options }) => {
    if (format === "pdf") {
      const { dpi, pdfDpi = conventions(options).pdfDpi } = options;
      const about = { title: titleOf(volume), version: context.identity.version, languages };
      return staging.add(
        outputName(name, format),
        CONTENT_TYPES.pdf,
        volumePdf(pdfParts(context, members, { dpi, pdfDpi }), about),
      );
    }
    pages ??= await toPageFile(staging, pagesOf(context, members));
    const document = { name, head, pages, file: () => Promise.reject(new TypeError("only a PDF needs a scan")) };
    return (await stageFormat(context.pool, staging, document, format as StoredFormat, options))[0];
  };
}

function missingPages({ members }: Volume): Failure | undefined {
  const lost = members.flatMap(({ name, position, faults }) =>
    [...faults.values()].flatMap((fault, i) =>
      fault ? [`page ${position + i} (${fileNameOf(name)}): ${fault.message}`] : [],
    ),
  );
  const more = lost.length > 1 ? ` (and ${lost.length - 1} more pages)` : "";
  return lost.length > 0 ? { code: "incomplete", message: `the volume lacks ${lost[0]}${more}` } : undefined;
}

async function writeVolume(
  context: JobContext,
  order: VolumeOrder,
  place: VolumeFolder,
  name: string,
): Promise<VolumeOutcome | undefined> {
  const { out, formats, output, isSelection } = order;
  const outputs = await OutputFiles.open(context, out, `${name}.volume`);
  // A volume that exists is kept up to date in the form that it has.
  const recipes = new Map((await outputs.outdated("")).map((recipe) => [recipe.format, recipe]));
  const options: Recipe["options"] = { ...output, isSelection: isSelection || undefined };
  for (const format of formats.filter((format) => WHOLE.includes(format))) recipes.set(format, { format, options });
  if (recipes.size === 0 && !formats.includes("alto")) return undefined;
  const chosen = formats.length > 0 ? isSelection : [...recipes.values()].some((recipe) => recipe.options.isSelection);
  const volume = { name, ...(await contentsOf(context, { ...place, isSelection: chosen })) };
  const { members } = volume;
  const outcome = {
    uri: inFolder(out, name),
    pages: members.reduce((sum, { faults }) => sum + faults.size, 0),
    files: 0,
  };
  if (!members.some(({ stored }) => stored)) {
    await outputs.withdraw();
    return members.length > 0 ? { ...outcome, error: missingPages(volume) } : undefined;
  }

  const errors: Error[] = [];
  const metsUri = inFolder(out, outputName(name, "mets"));
  const { isSelection: _, ...own }: Recipe["options"] = formats.includes("alto")
    ? output
    : (recipes.get("mets")?.options ?? output);
  const perSource: Format[] = formats.includes("alto") || recipes.has("mets") ? ["alto"] : [];
  if (recipes.has("pdf") && conventions(own).pdfPerPage) perSource.push("pdf");
  const delivery = { out, formats: perSource, output: own as OutputOptions };
  const described = await pMap(members, (member) => writePageFiles(context, delivery, member, metsUri, errors), {
    concurrency: context.pool.maxInFlight,
  });
  const pages = described.flat();
  const sources = members.map(({ name, stored, faults }) => [
    name,
    stored?.digest,
    stored?.corrections,
    stored ? faults.size : [...faults],
  ]);
  const basis = shortDigest(sources);

  return withStaging(async (staging) => {
    const make = makerOf(context, staging, volume);
    const [files, failed]: [NewFile[], Recipe[]] = [[], []];
    for (const recipe of WHOLE.flatMap((format) => (format !== "mets" && recipes.get(format)) || [])) {
      try {
        if (!(await outputs.isCurrent(recipe, basis))) files.push({ ...(await make(recipe)), ...recipe });
      } catch (error) {
        if (!isSourceFault(error)) throw error;
        errors.push(error);
        failed.push(recipe);
      }
    }
    const scan = shortDigest(members.map(({ stored }) => stored?.head.source.sha256));
    const mets = recipes.get("mets");
    // The METS lists the other files as they then lie, so it is stored after them.
    const first = await outputs.update({ basis, scan, files, failed, spared: mets?.format });
    errors.push(...first.faults);
    outcome.files = first.delivered;
    if (mets) {
      const whole: MetsFile[] = [];
      for (const format of WHOLE.filter((format) => format !== "mets" && recipes.has(format))) {
        const uri = inFolder(out, outputName(name, format));
        const found = outputs.record.has(fileNameOf(outputName(name, format))) && (await inspect(context.store, uri));
        if (found)
          whole.push({ use: "DOWNLOAD", href: hrefOf(metsUri, uri), bytes: found.bytes, sha256: found.sha256 });
      }
      const chunks = volumeMets({ title: titleOf(volume), version: context.identity.version, pages, files: whole });
      const file = { ...(await staging.add(outputName(name, "mets"), CONTENT_TYPES.mets, chunks)), ...mets };
      const second = await outputs.update({ basis, scan, files: [file] });
      errors.push(...second.faults);
      outcome.files += second.delivered;
    }
    return { ...outcome, error: errors.length > 0 ? failureOf(errors[0]) : missingPages(volume) };
  });
}

/**
 * Writes the volume of each folder that holds one of these sources. With no formats, it only renews those that exist.
 * A volume with a missing page is written with that page's place kept, and has an error.
 * @throws ServiceError only.
 */
export async function writeVolumes(
  context: JobContext,
  order: VolumeOrder,
  sources: Iterable<Expected>,
): Promise<VolumeOutcome[]> {
  const byFolder = new Map<string, Expected[]>();
  for (const source of sources)
    byFolder.get(folderOf(source.name))?.push(source) ?? byFolder.set(folderOf(source.name), [source]);
  const folders = [...byFolder.keys()];
  if (order.formats.length > 0) folders.sort(naturalOrder);
  const write = async (folder: string): Promise<VolumeOutcome | undefined> => {
    const place = { ...order, folder, expected: byFolder.get(folder) as Expected[] };
    const name = await nameOf(context, place, folders);
    if (name === undefined) return undefined;
    return writeVolume(context, order, place, name).catch((error) => {
      if (!isSourceFault(error)) throw error;
      return { uri: inFolder(order.out, name), pages: 0, files: 0, error: failureOf(error) };
    });
  };
  return (await pMap(folders, write, { concurrency: 2 })).filter((outcome) => outcome !== undefined);
}

/** The last step of a run or a batch: the volumes that it asked for, and any others that its sources belong to. */
export function writePlannedVolumes(
  context: JobContext,
  { out, output, volume = [] }: Plan,
  sources: Iterable<Expected>,
): Promise<VolumeOutcome[]> {
  return writeVolumes(context, { results: out, out, formats: volume, output, isSelection: true }, sources);
}
