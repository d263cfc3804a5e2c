import type { EngineFlags } from "@galley/command";
import { counted, EXIT, readModel, warn } from "@galley/command";
import type { ErrorRates, KnownLine } from "@galley/core/learn";
import {
  type TrainedRecogniser,
  TrainingError,
  type TrainingReport,
  type TrainOptions,
  trainModel,
} from "@galley/core/learn";
import { MANIFEST, manifestText } from "@galley/core/models";
import { printable } from "@galley/formats";
import { inFolder, openStore, parseLocation, UsageError } from "@galley/storage";
import type { Command } from "commander";
import { plainTable, rate } from "./eval-tables.ts";
import { correctedLines } from "./train-corrections.ts";
import { Material } from "./train-material.ts";

interface TrainFlags extends EngineFlags, Omit<TrainOptions, "text"> {
  out: string;
  sources?: string;
  text?: string[];
  lang?: string;
  force?: boolean;
  json?: boolean;
}

/** Lines are held in memory, at about 100 kB each. */
const MOST_LINES = 50_000;
/** Characters. A rate measured on fewer is mostly chance. */
const ENOUGH_TO_MEASURE = 3000;

/** An option that would do nothing is refused, so that nobody believes it took effect. */
function checkOptions(command: Command, recogniser: string): void {
  for (const option of command.options) {
    const heading = option.helpGroupHeading;
    if (
      heading?.startsWith("For") &&
      !heading.includes(recogniser) &&
      command.getOptionValueSource(option.attributeName()) === "cli"
    ) {
      throw new UsageError(`${option.long} is ${heading.toLowerCase().slice(0, -1)}: see --recogniser`);
    }
  }
}

/** A line for each stage and each tenth of it, which suits a terminal and a log alike. */
function progressLines(): (stage: string, share: number) => void {
  let last = "";
  return (stage, share) => {
    const tenths = Math.floor(10 * share);
    const line = tenths > 0 ? `${stage}: ${10 * tenths}%` : stage;
    if (line !== last) warn(line);
    last = line;
  };
}

function describeRecogniser({ writing, lines, passes }: TrainedRecogniser): string {
  const [kind, material] = [writing === "hand" ? "handwriting" : "print", counted(lines, "line")];
  return passes > 0
    ? `The ${kind} recogniser learnt from ${material}, in ${passes === 1 ? "1 pass" : `${passes} passes`}.`
    : `The ${kind} recogniser gained nothing from its ${material}, and is unchanged.`;
}

function describe({
  trained,
  heldOut,
  recognisers = [],
  added,
  unlearnt,
  language,
  before,
  after,
}: TrainingReport): string[] {
  const row = (name: string, rates?: ErrorRates): string[][] =>
    rates ? [[name, `${rate(rates.cer)} (${rates.characterErrors} of ${rates.characters})`, rate(rates.wer)]] : [];
  const notes = [
    `Trained on ${counted(trained, "line")}; ${heldOut} kept aside.`,
    ...recognisers.map(describeRecogniser),
    language && `Language: ${language}`,
    added && `New characters: ${[...added].join(" ")}`,
    unlearnt && `Not learnt, for want of examples: ${[...unlearnt].join(" ")}`,
  ].flatMap((note) => (note ? [printable(note)] : []));
  if (!after) return notes;
  return [
    ...notes,
    plainTable(
      ["lines kept aside", "character errors", "word errors"],
      [...row("before", before), ...row("after", after)],
    ),
    ...(before && after.cer > before.cer
      ? ["The new model reads these lines worse than the one it started from."]
      : []),
    ...(after.characters < ENOUGH_TO_MEASURE
      ? ["So few lines give only a rough figure: galley eval measures on more."]
      : []),
  ];
}

export async function train(inputs: string[], flags: TrainFlags, command: Command): Promise<void> {
  checkOptions(command, flags.recogniser ?? "hybrid");
  if (inputs.length === 0 && !flags.text) throw new UsageError("give a folder of transcribed images, or --text");
  const store = openStore();
  const out = parseLocation(flags.out);
  await store.check(out);
  if (!flags.force && (await store.stat(inFolder(out, MANIFEST)))) {
    throw new UsageError(`${out} holds a model already: choose another place, or give --force`);
  }
  const base = await readModel(store, flags, { writing: flags.writing });
  const material = new Material(store);
  const texts = await Promise.all(
    (flags.text ?? []).map((file) => material.parse(parseLocation(file), (text) => text)),
  );
  let count = 0;
  const bounded = (found: KnownLine[]): KnownLine[] => {
    count += found.length;
    if (count > MOST_LINES) throw new UsageError(`there are more than ${MOST_LINES} lines: train on a part of them`);
    return found;
  };
  const [corrected, folders]: [KnownLine[][], string[]] = [[], []];
  for (const input of new Set(inputs.map(parseLocation))) {
    const found = await correctedLines(material, input, flags);
    if (found) corrected.push(bounded(found));
    else folders.push(input);
  }
  const transcribed = await material.each(await material.list(folders), async (item) =>
    bounded(await material.lines(item)),
  );
  const lines = [...corrected.flat(), ...transcribed];
  if (inputs.length > 0 && lines.length === 0) throw new UsageError("none of the transcriptions can be used");

  const options = { ...flags, text: texts.join("\n"), language: flags.lang, progress: progressLines() };
  const { model, report } = await trainModel(base, lines, options).catch((error) => {
    throw error instanceof TrainingError ? new UsageError(error.message) : error;
  });
  for (const name of report.mismatched) material.report(`${name}: the text does not seem to be what the image shows`);
  // The manifest goes last, so that a folder left half written is no model.
  for (const [name, bytes] of model.files) await store.write(inFolder(out, name), bytes, "application/octet-stream");
  await store.write(inFolder(out, MANIFEST), manifestText(model.manifest), "application/json");

  if (flags.json) console.log(JSON.stringify({ ...report, problems: material.problems, out }));
  else console.log([...describe(report), printable(`The model is in ${out}`)].join("\n"));
  if (material.problems.length > 0) process.exitCode = EXIT.someFailed;
}
