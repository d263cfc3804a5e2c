/** The options that several commands share, and what they become. */

import type { OutputOptions } from "@galley/formats";
import { ALTO_VERSIONS, conventions, FORMATS, type Format, MAX_PAGES, PROFILES, UNITS } from "@galley/formats";
import { isVolumeFormat, type Plan } from "@galley/jobs";
import type { Delivery, Selection } from "@galley/storage";
import { parseLocation, parseSource, STALL_SECONDS, TRIES, UsageError } from "@galley/storage";
import { type Command, InvalidArgumentError, Option } from "commander";
import { type ReadingFlags, settingsOf, withReadingOptions } from "./reading.ts";

export function positive(text: string): number {
  const value = Number(text);
  if (!(value > 0 && Number.isFinite(value))) throw new InvalidArgumentError("Give a number above 0.");
  return value;
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (!(value >= least && value <= most))
      throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
    return value;
  };
}

/** `3-7,12` or `5-`. */
export function pageRanges(text: string): NonNullable<Plan["pages"]> {
  return text.split(",").map((range) => {
    const [, first, dash, last] = /^\s*(\d+)\s*(?:([-–])\s*(\d*))?\s*$/.exec(range) ?? [];
    const [from, to] = [Number(first), Number(dash ? last || MAX_PAGES : first)];
    if (!(from >= 1 && to >= from)) throw new InvalidArgumentError("Give pages from 1 upwards, such as 3-7,12 or 5-.");
    return [from, to];
  });
}

function formatList(text: string, earlier: Format[] = []): Format[] {
  const names = text.toLowerCase().match(/[^\s,]+/g) ?? [""];
  const unknown = names.find((name) => !FORMATS.includes(name as Format));
  if (unknown !== undefined)
    throw new InvalidArgumentError(`There is no format "${unknown}": choose from ${FORMATS.join(", ")}.`);
  return [...earlier, ...(names as Format[])];
}

export interface DeliveryFlags extends OutputOptions {
  out: string;
  format?: Format[];
  volume?: boolean;
}

export function withFormatOptions(command: Command): Command {
  return command
    .option("-f, --format <list>", `any of ${FORMATS.join(",")} (default: json,txt)`, formatList)
    .addOption(new Option("--profile <name>", "the formats, names and units of a receiving system").choices(PROFILES))
    .addOption(new Option("--alto-version <version>", "default: 4.4").choices(ALTO_VERSIONS))
    .addOption(new Option("--units <units>", "of ALTO coordinates (default: pixel)").choices(UNITS))
    .option("--dpi <number>", "the resolution of pages that state none", positive)
    .option("--pdf-dpi <number>", "make PDFs small: JPEG images at no more than this resolution", wholeNumber(20, 2400))
    .option("--iiif-base <url>", "the URL under which the results will be served")
    .option("--iiif-canvas <url>", "each canvas's URL, with {name}, {stem} and {page} to fill in");
}

export function withVolumeOption(command: Command): Command {
  return command.option("--volume", `make each folder one volume (default formats: ${VOLUME_FORMATS})`);
}

const VOLUME_FORMATS: Format[] = ["pdf", "txt", "md", "hocr", "mets", "alto"];

/** `volume` has the formats that wait until a volume's pages are done. */
export function deliveryOf(flags: DeliveryFlags): Delivery & Pick<Plan, "volume"> {
  const { profile, altoVersion, units, dpi, pdfDpi, iiifBase, iiifCanvas } = flags;
  const output = { profile, altoVersion, units, dpi, pdfDpi, iiifBase, iiifCanvas };
  const out = parseLocation(flags.out);
  const usual = conventions(output).formats;
  const formats = [
    ...new Set(flags.format ?? (!flags.volume ? usual : profile ? [...usual, "mets" as const] : VOLUME_FORMATS)),
  ];
  if (!flags.volume && formats.includes("mets")) throw new UsageError("a METS file describes a volume: give --volume");
  if (!flags.volume) return { out, formats, output };
  const volume = formats.filter(isVolumeFormat);
  if (volume.length === 0) throw new UsageError(`--volume needs one of the formats ${VOLUME_FORMATS.join(", ")}`);
  return { out, formats: formats.filter((format) => !isVolumeFormat(format)), output, volume };
}

export interface ModelFlags {
  model?: string;
}

export interface PlanFlags extends DeliveryFlags, ModelFlags, ReadingFlags {
  manifest?: string;
  force?: boolean;
  layout?: string;
  pages?: Plan["pages"];
}

export function withModelOption(command: Command): Command {
  return command.option("--model <location>", "a model's folder or s3:// prefix, to use in place of the shipped one");
}

/** What to read, how, and into which formats. */
export function withSourceOptions(command: Command): Command {
  command.option("--manifest <file>", "a list of sources, as text, CSV or JSON Lines");
  return withReadingOptions(withModelOption(withFormatOptions(command)));
}

export function withPlanOptions(command: Command): Command {
  command.requiredOption("-o, --out <location>", "the folder or s3:// prefix for the results");
  return withVolumeOption(withSourceOptions(command))
    .option("--pages <ranges>", "the pages to read of each source, such as 3-7,12", pageRanges)
    .option("--layout <location>", "read into the blocks of the ALTO or PAGE files there")
    .option("--force", "read again what is already done");
}

export function planOf(flags: PlanFlags): Plan {
  if (flags.layout !== undefined && flags.mode === "scene")
    throw new UsageError("--layout does not go with --mode scene");
  const layout = flags.layout === undefined ? undefined : parseLocation(flags.layout);
  const delivery = deliveryOf(flags);
  const formats = [...new Set<Format>(["json", ...delivery.formats])];
  return { ...delivery, formats, settings: settingsOf(flags), force: Boolean(flags.force), layout, pages: flags.pages };
}

export function selectionOf(inputs: string[], { manifest }: PlanFlags): Selection {
  if (!manifest && !inputs.length) throw new UsageError("give a file, a folder, an s3:// prefix or --manifest");
  if (manifest && inputs.length > 1) throw new UsageError("with --manifest, give at most one folder or prefix");
  return { inputs: inputs.map(parseSource), manifest: manifest && parseSource(manifest) };
}

export interface EngineFlags extends ModelFlags {
  workers?: number;
  pageSeconds: number;
  pageMemory: number;
  stallSeconds: number;
  tries: number;
}

export const ENGINE_DEFAULTS: EngineFlags = {
  pageSeconds: 600,
  pageMemory: 4096,
  stallSeconds: STALL_SECONDS,
  tries: TRIES,
};

export function withEngineOptions(command: Command): Command {
  command.option(
    "-w, --workers <n>",
    "engine processes (default: the cores that Galley may use)",
    wholeNumber(1, 1024),
  );
  return withLimitOptions(command);
}

export function withLimitOptions(command: Command): Command {
  return command
    .option("--page-seconds <n>", "the time limit for one page", positive, ENGINE_DEFAULTS.pageSeconds)
    .option(
      "--page-memory <MB>",
      "the memory limit for one engine",
      wholeNumber(128, 2 ** 20),
      ENGINE_DEFAULTS.pageMemory,
    )
    .option("--tries <n>", "how often to try a source that storage fails to deliver", wholeNumber(1, 1e6), TRIES)
    .option(
      "--stall-seconds <n>",
      "how long S3 may be silent before a request is tried again",
      positive,
      STALL_SECONDS,
    );
}

/** How long a watched file must stay as it is. A scanner can pause for some seconds in the middle of one. */
export const SETTLE_SECONDS = 10;

export interface FollowFlags {
  wait?: boolean;
  json?: boolean;
}

export function withFollowOptions(command: Command, canWait = true): Command {
  if (canWait) command.option("--wait", "stay until the batch ends, with a progress bar");
  return command.option("--json", "print the batch's status as JSON");
}
