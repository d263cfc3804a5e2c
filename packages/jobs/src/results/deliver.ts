/** Brings a source's outputs into line with its result: those asked for, and any others that it already has. */
import {
  mapPages,
  outputName,
  type PagedResult,
  type PlacedPage,
  pageCountOf,
  type StoredFormat,
} from "@galley/formats";
import { type Delivery, isSourceFault } from "@galley/storage";
import type { SourceFile } from "../engine/protocol.ts";
import { shortDigest } from "../plan.ts";
import { unrecordedOutputs } from "./existing-files.ts";
import { type NewFile, OutputFiles } from "./output-files.ts";
import { fileNameOf, type Recipe, recipeKey } from "./output-record.ts";
import type { JobContext } from "./read-pages.ts";
import { type StagedFile, type Staging, withStaging } from "./staging.ts";
import { type OpenResult, type PageFaults, resultLocation } from "./stored.ts";
import { type Document, holdPages, stageFormat } from "./write-formats.ts";

export interface Writing {
  name: string;
  /** Where the result is, or is about to be. Its corrections lie beside it. */
  resultUri: string;
  result: PagedResult;
  /** The checksum of the result's JSON. */
  digest: string;
  faults: PageFaults;
  /** Fetches the source. Only a PDF needs it. */
  file(): Promise<SourceFile>;
  /** The JSON of a result that is not yet stored, and the overlays drawn while its pages were read. */
  fresh?: { json: StagedFile; overlays: StagedFile[] };
  /** The result that it takes the place of, and which of that one's pages it repeats. */
  earlier?: { open: OpenResult; repeated: Set<number> };
  /** Make the formats again even where the record says that they are current. */
  always?: boolean;
}

const basisOf = (digest: string, corrections?: string): string => shortDigest(digest, corrections);

/** Opens a source's outputs. Those beside a result that has no record are entered as of uncertain ownership. */
export async function openOutputs(
  context: JobContext,
  out: string,
  name: string,
  stored: Pick<OpenResult, "result" | "digest"> | undefined,
): Promise<OutputFiles> {
  const outputs = await OutputFiles.open(context, out, name);
  if (!stored || outputs.record.has(fileNameOf(outputName(name, "json")))) return outputs;
  for (const [file, recipe] of await unrecordedOutputs(context.store, out, name, pageCountOf(stored.result))) {
    const entry = { ...recipe, basis: basisOf(stored.digest), scan: stored.result.source.sha256 };
    if (!outputs.record.has(fileNameOf(file))) outputs.record.set(fileNameOf(file), entry);
  }
  return outputs;
}

/** Carries over the entries of files that a new basis does not change. */
function rebase(
  { record }: OutputFiles,
  writing: Writing,
  inPlace: boolean,
  basis: string,
  corrections?: string,
): void {
  const { name, result, faults, earlier } = writing;
  const kept = writing.fresh ? [...(earlier?.repeated ?? [])] : [...faults.keys()];
  const overlays = new Set(
    kept.map((number) => outputName(name, "overlay", {}, pageCountOf(result), number)).map(fileNameOf),
  );
  const isSameText = earlier?.repeated.size === faults.size && earlier.open.result.created === result.created;
  const before = isSameText && basisOf(earlier.open.digest, corrections);
  for (const [file, entry] of record) {
    const isStored = inPlace && entry.format === "json";
    const isDrawn = entry.format === "overlay" && entry.scan === result.source.sha256 && overlays.has(file);
    if (isStored || isDrawn || entry.basis === before) entry.basis = basis;
  }
}

async function correctedDocument(
  staging: Staging,
  { name, result: { pages, ...head }, file }: Writing,
  correct: ((page: PlacedPage) => PlacedPage) | undefined,
): Promise<Document> {
  return { name, head, file, pages: await holdPages(staging, correct ? mapPages(pages, correct) : pages) };
}

/**
 * @param opened The source's outputs, if the caller has opened them.
 * @returns The number of files that were made.
 * @throws SourceFailure, after writing the rest, when a file cannot be made or its name is taken.
 */
export async function deliver(
  context: JobContext,
  { out, formats, output }: Delivery,
  writing: Writing,
  opened?: OutputFiles,
): Promise<number> {
  const { name, result, fresh } = writing;
  const inPlace = resultLocation(out, name) === writing.resultUri;
  const outputs = opened ?? (await openOutputs(context, out, name, inPlace ? writing : undefined));
  const mayBeOurs = !inPlace && outputs.record.size === 0;
  const corrector = await context.correctorOf(writing.resultUri, result.source.sha256);
  const basis = basisOf(writing.digest, corrector?.digest);
  rebase(outputs, writing, inPlace, basis, corrector?.digest);

  const isWritable = ({ format }: Recipe): boolean => format !== "overlay" && !(format === "json" && inPlace);
  const asked: Recipe[] = [];
  for (const recipe of formats.map((format) => ({ format, options: output })).filter(isWritable)) {
    if (writing.always || !(await outputs.isCurrent(recipe, basis))) asked.push(recipe);
  }
  const isAsked = (recipe: Recipe): boolean => asked.some((other) => recipeKey(other) === recipeKey(recipe));
  const others = (await outputs.outdated(basis)).filter((recipe) => isWritable(recipe) && !isAsked(recipe));
  // With no page read, an empty text file would pass for a blank page.
  const recipes = [...writing.faults.values()].includes(undefined) ? [...asked, ...others] : [];

  return withStaging(async (staging) => {
    const files = new Map<string, NewFile>();
    const [failed, errors]: [Recipe[], Error[]] = [[], []];
    let document: Document | undefined;
    for (const recipe of recipes) {
      const { format, options } = recipe;
      const recorded = outputs.filesOf(recipe);
      // Galley 0.1 did not record its options, and without them IIIF would lose its canvases' URLs.
      const isGuess = format === "iiif" && recorded.every(([, entry]) => !entry.sha256);
      if (!isAsked(recipe) && (isGuess || recorded.every(([file]) => files.has(file)))) continue;
      document ??= await correctedDocument(staging, writing, corrector?.apply);
      try {
        for (const file of await stageFormat(context.pool, staging, document, format as StoredFormat, options)) {
          if (!files.has(fileNameOf(file.name))) files.set(fileNameOf(file.name), { ...file, format, options });
        }
      } catch (error) {
        if (!isSourceFault(error)) throw error;
        failed.push(recipe);
        if (isAsked(recipe)) errors.push(error);
      }
    }
    const overlays = (fresh?.overlays ?? []).map((file): NewFile => ({ ...file, format: "overlay", options: {} }));
    const { delivered, faults } = await outputs.update({
      basis,
      scan: result.source.sha256,
      files: [...files.values(), ...overlays],
      result: fresh && { ...fresh.json, format: "json", options: {} },
      failed,
      mayBeOurs,
    });
    const [first] = [...errors, ...faults];
    if (first) throw first;
    return delivered;
  });
}
