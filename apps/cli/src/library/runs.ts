/** The options of a whole run, which `readFolder` and `submit` share with the command line. */
import { type PlanFlags, pageRanges, planOf, selectionOf } from "@galley/command";
import { FORMATS, type Format, type OutputOptions } from "@galley/formats";
import { type JobContext, type Plan, type RecognitionSettings, readLocally } from "@galley/jobs";
import { type Selection, type Tally, TRIES, UsageError } from "@galley/storage";
import { OUTPUT_RULES } from "./options.ts";

/** Folders, files, s3:// prefixes, URLs, METS files, IIIF manifests or packages. */
export type Inputs = string | string[];

export interface RunOptions extends RecognitionSettings, OutputOptions {
  /** The folder or s3:// prefix for the results. */
  out: string;
  /** Default: json and txt. */
  formats?: Format[];
  /** A list of sources, as for `--manifest`. */
  manifest?: string;
  /** The pages to read of each source, such as "3-7,12". */
  pages?: string;
  /** The folder or s3:// prefix of ALTO or PAGE files whose blocks the pages are read into. */
  layout?: string;
  /** Read again what is already done. */
  force?: boolean;
  /** Also make each folder one volume, as with `--volume`. */
  volume?: boolean;
}

export interface FolderOptions extends RunOptions {
  /** Called whenever a page or a source has been read. */
  onProgress?(counts: Tally): void;
}

export interface RunSummary extends Tally {
  failures: { uri: string; code: string; message: string }[];
  /** What the run has to say besides, such as that it left an edited file alone. */
  notes: string[];
}

export const RUN_RULES = {
  ...OUTPUT_RULES,
  language: "text",
  mode: "text",
  recogniser: "text",
  decoder: "text",
  wordClassifier: "text",
  writing: "text",
  existingText: "text",
  volume: "true or false",
  out: "text",
  formats: "anything",
  manifest: "text",
  layout: "text",
  pages: "text",
  force: "true or false",
} as const;

export function runOf(inputs: Inputs, options: RunOptions): { selection: Selection; plan: Plan } {
  const { out, formats, language, pages, ...rest } = options;
  if (!out) throw new UsageError("give `out`, the folder or s3:// prefix for the results");
  if (formats !== undefined && !(Array.isArray(formats) && formats.every((format) => FORMATS.includes(format))))
    throw new UsageError(`formats must be a list of some of ${FORMATS.join(", ")}`);
  const flags: PlanFlags = {
    ...rest,
    out,
    format: formats,
    lang: language,
    pages: pages === undefined ? undefined : pageRanges(pages),
  };
  return { selection: selectionOf([inputs].flat(), flags), plan: planOf(flags) };
}

export async function runFolder(
  context: JobContext,
  run: ReturnType<typeof runOf>,
  { onProgress }: FolderOptions,
): Promise<RunSummary> {
  const failures: RunSummary["failures"] = [];
  const notes: string[] = [];
  const say = (note: string): void => void notes.push(note);
  const tally = await readLocally(
    { ...context, onNotice: say },
    {
      ...run,
      tries: TRIES,
      progress: (counts) => onProgress?.(counts),
      failed: (uri, error) => failures.push({ uri, ...error }),
      say,
    },
  );
  return { ...tally, failures, notes };
}
