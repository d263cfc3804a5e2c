import type { Box, Line } from "@galley/core/result";
import type { ResultHead, StoredFormat } from "@galley/formats";
import type { ReadPage } from "@galley/formats/result";
import type { Failure } from "@galley/storage";
import type { LayoutFile, RecognitionSettings } from "../plan.ts";
import type { Recipe } from "../results/output-record.ts";
import type { HeldPages } from "../results/page-file.ts";
import type { StagedFile } from "../results/staging.ts";

/** An engine opens the file itself, so a source's bytes never cross between processes. */
export interface SourceFile {
  path: string;
  revision: string;
}

export interface ModelFolder {
  path: string;
  /** The checksums that its manifest gave when the run began. */
  files: Record<string, string>;
}

export interface Opened {
  sha256: string;
  pageCount: number;
}

export interface PageOrder {
  file: SourceFile;
  number: number;
  settings: RecognitionSettings;
  overlay: boolean;
  layout?: LayoutFile;
  /** In place of the model that the engine started with. */
  model?: ModelFolder;
}

export interface FormatOrder {
  name: string;
  format: StoredFormat;
  head: ResultHead;
  pages: HeldPages;
  options: Recipe["options"];
  file?: SourceFile;
  /** For files that are too large to send back. The caller removes it. */
  folder: string;
}

export interface TileOrder {
  file: SourceFile;
  number: number;
  box: Box;
  size: [width: number, height: number];
}

export interface LineOrder {
  file: SourceFile;
  number: number;
  line: Pick<Line, "box" | "baseline" | "direction">;
  rotation: ReadPage["rotation"];
}

/** What an engine process can be asked to do, one thing at a time. */
export interface Tasks {
  load(models: ModelFolder): Promise<void>;
  open(file: SourceFile): Promise<Opened>;
  read(order: PageOrder): Promise<{ page: ReadPage; overlay?: Uint8Array }>;
  write(order: FormatOrder): Promise<StagedFile[]>;
  tile(order: TileOrder): Promise<Uint8Array>;
  line(order: LineOrder): Promise<Uint8Array>;
  /** The CPU time that the process has used. */
  clock(): Promise<{ pid: number; seconds: number }>;
}

export type Task = keyof Tasks;
export type Input<T extends Task> = Parameters<Tasks[T]>[0];
export type Value<T extends Task> = Awaited<ReturnType<Tasks[T]>>;

export interface Request {
  task: Task;
  input: unknown;
}

/** A failure is the source's fault. A fault is the engine's own, and it is not trusted afterwards. */
export type Reply = ({ value: unknown } | { failure: Failure } | { fault: string }) & { residentBytes: number };
