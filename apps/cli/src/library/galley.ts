/** Galley for a user's own program: `import { openGalley } from "galley-ocr"`. */
import { rm, writeFile } from "node:fs/promises";
import { checkModel, checkPlatform, ENGINE_DEFAULTS, openJobContext, pageRanges, settingsOf } from "@galley/command";
import { FORMATS, type OutputOptions, type StoredFormat } from "@galley/formats";
import type { Result } from "@galley/formats/result";
import type { Output } from "@galley/formats/write";
import type { RecognitionSettings } from "@galley/jobs";
import { readSource, writeResult } from "@galley/jobs";
import type { ComparedPage } from "@galley/review/compare";
import type { Source } from "@galley/storage";
import { lastSegment, parseSource, spoolPath, UsageError } from "@galley/storage";
import type { FleetOptions, GalleyFleet } from "./fleet.ts";
import { checkOptions, OUTPUT_RULES } from "./options.ts";
import { type FolderOptions, type Inputs, RUN_RULES, type RunSummary, runFolder, runOf } from "./runs.ts";

export type { Box, Line, Point, Word } from "@galley/core/result";
export type { FailedPage, Page, ReadPage, Result } from "@galley/formats/result";
export type { BatchStatus } from "@galley/jobs";
export type { BatchReference, FleetOptions, FollowOptions, GalleyFleet, SubmitOptions, WatchOptions } from "./fleet.ts";
export type { FolderOptions, Inputs, RunOptions, RunSummary } from "./runs.ts";
export type { ComparedPage, Output, OutputOptions, RecognitionSettings, StoredFormat };

/** A path, an s3:// URI, a URL, or a file's bytes. */
export type Input = string | Uint8Array;

export interface GalleyOptions {
  /** A model folder to use in place of the shipped one. */
  model?: string;
  /** The most engine processes to run. Default: the cores that Galley may use. */
  workers?: number;
  /** The limits for one page, past which it fails alone. Defaults: 600 s and 4096 MB. */
  pageSeconds?: number;
  pageMemory?: number;
}

export interface ReadOptions extends RecognitionSettings {
  /** The pages to read, such as "3-7,12". Default: all. */
  pages?: string;
}

export interface WriteOptions extends OutputOptions {
  /** The source's name, from which the files' names come. Default: the end of the result's source URI. */
  name?: string;
  /** The scan, for a PDF. Default: the result's source URI. */
  source?: Input;
}

export interface Galley {
  /** Reads every page of a file. A page that fails is in the result; a file that cannot be opened rejects, with a `code`. */
  read(input: Input, options?: ReadOptions): Promise<Result>;
  /** Makes the files of one format from a result, in memory. */
  write(result: Result, format: StoredFormat, options?: WriteOptions): Promise<Output[]>;
  /** Does what `galley ocr` does: stores results under `out`, and reads only what is not done. */
  readFolder(inputs: Inputs, options: FolderOptions): Promise<RunSummary>;
  /** Sets stored results beside a folder of earlier OCR, as `galley compare` does, a page at a time. It stores nothing. */
  compare(results: string, earlier: string): AsyncIterable<ComparedPage>;
  /** Ends the engine processes. A program does not exit until this is called. */
  close(): Promise<void>;
}

/** Stands for the URI of a source that was given as bytes. */
const FROM_MEMORY = "memory:scan";

/** Engines open files themselves, so bytes are lent to them as a temporary one. */
async function withSource<T>(input: Input, work: (source: Source) => Promise<T>): Promise<T> {
  if (typeof input === "string") return work({ uri: parseSource(input), name: lastSegment(input) });
  const uri = spoolPath();
  await writeFile(uri, input);
  return work({ uri, name: "scan" }).finally(() => rm(uri, { force: true }));
}

/** Pages are read in child processes, which start when first needed, so they never block or crash the caller. */
export async function openGalley(options: GalleyOptions = {}): Promise<Galley> {
  const number = "a number above 0";
  checkOptions("openGalley", options, { model: "text", workers: number, pageSeconds: number, pageMemory: number });
  checkPlatform();
  const { pageSeconds = ENGINE_DEFAULTS.pageSeconds, pageMemory = ENGINE_DEFAULTS.pageMemory } = options;
  const context = await openJobContext({ ...ENGINE_DEFAULTS, ...options, pageSeconds, pageMemory });
  return {
    async read(input, asked = {}) {
      const text = "text";
      checkOptions("read", asked, {
        language: text,
        mode: text,
        recogniser: text,
        decoder: text,
        wordClassifier: text,
        writing: text,
        existingText: text,
        pages: text,
      });
      const pages = asked.pages === undefined ? undefined : pageRanges(asked.pages);
      const settings = settingsOf({ ...asked, lang: asked.language });
      checkModel(context.manifest, settings);
      const result = await withSource(input, (source) => readSource(context, source, settings, pages));
      return typeof input === "string" ? result : { ...result, source: { ...result.source, uri: FROM_MEMORY } };
    },
    async write(result, format, asked = {}) {
      checkOptions("write", asked, { ...OUTPUT_RULES, name: "text", source: "anything" });
      const { name, source = result.source.uri, ...output } = asked;
      if (!FORMATS.includes(format) || ["overlay", "mets"].includes(format))
        throw new UsageError(`there is no format "${format}" to write`);
      if (format === "pdf" && source === FROM_MEMORY)
        throw new UsageError("a PDF of a scan read from bytes needs them again: give the scan as `source`");
      const named = name ?? (result.source.uri === FROM_MEMORY ? "scan" : lastSegment(result.source.uri));
      return withSource(source, ({ uri }) => writeResult(context, { uri, name: named }, result, format, output));
    },
    async readFolder(inputs, asked) {
      checkOptions("readFolder", asked, { ...RUN_RULES, onProgress: "anything" });
      const run = runOf(inputs, asked);
      checkModel(context.manifest, run.plan.settings);
      return runFolder(context, run, asked);
    },
    async *compare(results, earlier) {
      yield* (await import("./compare.ts")).comparePages(context.store, options, results, earlier);
    },
    close: () => context.pool.close(),
  };
}

/** Connects to the Redis of a fleet, whose workers do the reading. */
export async function openFleet(options: FleetOptions = {}): Promise<GalleyFleet> {
  return (await import("./fleet.ts")).connectFleet(options);
}
