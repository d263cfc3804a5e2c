/** `-` in place of a location: one scan from standard input, or one file to standard output. */
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { PlanFlags } from "@galley/command";
import { type Format, sourceName } from "@galley/formats";
import { isFolder, STATE_FOLDER, spoolPath, UsageError } from "@galley/storage";

export const STANDARD = "-";

/** Saves standard input as a file called `stdin`, since engines open their sources themselves. */
export async function savedInput(inputs: string[]): Promise<string> {
  if (inputs.length > 1) throw new UsageError("standard input must be the only input");
  if (process.stdin.isTTY) throw new UsageError("- reads a scan from standard input, which is a terminal");
  const folder = spoolPath();
  await mkdir(folder);
  await pipeline(process.stdin, createWriteStream(join(folder, "stdin")));
  return join(folder, "stdin");
}

/** The flags for a run into a temporary folder, from which `print` takes the one file. */
export async function forOutput<T extends PlanFlags & { json?: boolean }>(inputs: string[], flags: T): Promise<T> {
  const format: Format[] = flags.format ?? ["txt"];
  if (format.length > 1 || flags.json || flags.volume) {
    throw new UsageError("standard output takes one --format, and neither --json nor --volume");
  }
  if (inputs.length !== 1 || flags.manifest || (await isFolder(inputs[0]))) {
    throw new UsageError("standard output takes the result of one file: give --out a folder for more");
  }
  return { ...flags, format, out: spoolPath() };
}

export async function print({ out, format }: PlanFlags): Promise<void> {
  const isWanted = (name: string): boolean => name !== STATE_FOLDER && !!sourceName(name) === (format?.[0] === "json");
  const names = (await readdir(out)).filter(isWanted);
  if (names.length > 1) {
    throw new UsageError(`${format} gives ${names.length} files here: give --out a folder, or choose one with --pages`);
  }
  if (names.length === 0) return;
  await pipeline(createReadStream(join(out, names[0])), process.stdout, { end: false }).catch((error) => {
    if (error.code !== "EPIPE") throw error;
  });
}
