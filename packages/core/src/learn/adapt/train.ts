/** What `galley train` does, from lines in memory to a model in memory. */

import { type ModelFiles, sealed } from "../../models/folder.ts";
import { type Models, openModels } from "../../models/load.ts";
import { grouped, setAside } from "../../numeric/choose.ts";
import { Random } from "../../numeric/random.ts";
import { median } from "../../numeric/statistics.ts";
import type { Recogniser } from "../../settings.ts";
import { comparableForm, countErrors, type ErrorRates, errorRates } from "../evaluate/errors.ts";
import { type KnownLine, readKnownLines } from "../evaluate/lines.ts";
import { type GlyphOptions, learnGlyphs } from "./glyph-models.ts";
import { adaptHybrid, type Learnt, type Lesson } from "./hybrid.ts";
import { HISTORIC_LETTERS, MOST_KEPT, spell } from "./spelling.ts";

/** Material that nothing can be learnt from. */
export class TrainingError extends Error {
  override readonly name = "TrainingError";
}

export interface TrainOptions extends GlyphOptions {
  recogniser?: Recogniser;
  /** Running text for the n-gram and the dictionary, beyond that of the lines. */
  text?: string;
  /** The code of the language that learns the text. It may be a new one. */
  language?: string;
  /** Characters to learn as they are keyed, though Galley would write them in a plainer form. */
  keep?: string;
  /** The share of the lines that is kept aside for the report. */
  holdOut?: number;
  passes?: number;
  seed?: number;
  progress?: Lesson["progress"];
}

export interface TrainingReport extends Omit<Learnt, "parts"> {
  trained: number;
  heldOut: number;
  /** The names of lines whose text does not seem to be what their image shows. */
  mismatched: string[];
  /** The model's files that are new or changed. */
  changed: string[];
  /** On the lines kept aside, if any; `before` is absent too when the base model lacks this recogniser. */
  before?: ErrorRates;
  after?: ErrorRates;
}

const HOLD_OUT = 0.1;
/** Characters. All their sequences are counted in memory. */
const MOST_TEXT = 10_000_000;
/** Error rates of the base model: a line this wrong has the wrong text, provided that most lines are no worse than the other. */
const MISMATCHED = 0.6;
const LEGIBLE = 0.3;

async function withoutMismatches(lines: KnownLine[], models: Models): Promise<KnownLine[]> {
  const read = await readKnownLines(lines, models);
  const errors = lines.map(({ text }, i) => countErrors(comparableForm(text), comparableForm(read[i])));
  const rates = errors.map(({ characters, characterErrors }) => characterErrors / Math.max(8, characters));
  return median(rates) > LEGIBLE ? lines : lines.filter((_, i) => rates[i] <= MISMATCHED);
}

/** Lines with the same text, such as running heads, stay on one side. */
function split(lines: KnownLine[], share: number, random: Random): KnownLine[][] {
  const { kept, aside } = setAside([...grouped(lines, (line) => line.text).values()], share, random);
  return [kept, aside].map((side) => {
    const chosen = new Set(side.flat());
    return lines.filter((line) => chosen.has(line));
  });
}

/** @throws TrainingError */
export async function trainModel(
  base: ModelFiles,
  given: KnownLine[],
  options: TrainOptions = {},
): Promise<{ model: ModelFiles; report: TrainingReport }> {
  const { recogniser = "hybrid", holdOut = HOLD_OUT, seed = 1, progress = () => {} } = options;
  if ([...(options.keep ?? "")].length > MOST_KEPT)
    throw new TrainingError(`at most ${MOST_KEPT} characters can be kept`);
  if ((options.text?.length ?? 0) > MOST_TEXT)
    throw new TrainingError(`the text has more than ${MOST_TEXT} characters`);
  if (!/^[a-z][\w-]*$/.test(options.language ?? "en"))
    throw new TrainingError("a language's code is made of letters, such as la");
  const keep = HISTORIC_LETTERS + (options.keep ?? "");
  const random = new Random(seed);
  const models = await openModels(base, "use");
  progress("checking", 0);
  const spelt = given.map((line) => ({ ...line, text: spell(line.text, keep) })).filter((line) => line.text !== "");
  const matched = new Set(await withoutMismatches(spelt, models));
  const [lines, heldOut] = split([...matched], holdOut, random);
  const more = (options.text ?? "").split(/[\r\n]+/).map((line) => spell(line, keep));
  const text = [...more, ...lines.map((line) => line.text)].filter(Boolean);
  if (text.length === 0) throw new TrainingError("there is no text to learn from");

  const lesson = { models, lines, text, random, progress };
  const learnt =
    recogniser === "hybrid" ? await adaptHybrid(lesson, options) : learnGlyphs(lesson, [recogniser], options);
  if (!learnt)
    throw new TrainingError(`${recogniser} needs lines in which some words' letters stand apart, and found none`);
  const { parts, ...facts } = learnt;
  const changed = Object.entries(parts).map(([name, content]) => [name, Buffer.from(content)] as const);
  const languages = new Set(base.manifest.languages.concat(learnt.language ?? []));
  const model = sealed(new Map([...base.files, ...changed]), [...languages]);

  progress("measuring", 0);
  const measure = async (using: Models): Promise<ErrorRates> => {
    const read = await readKnownLines(heldOut, using, { recogniser, language: options.language });
    return errorRates(heldOut.map((line, i) => countErrors(line.text, spell(read[i], keep))));
  };
  const hadIt = Object.keys(parts).every((name) => base.files.has(name)) || recogniser === "hybrid";
  const report: TrainingReport = {
    ...facts,
    trained: lines.length,
    heldOut: heldOut.length,
    mismatched: spelt.filter((line) => !matched.has(line)).map((line) => line.name),
    changed: Object.keys(parts).sort(),
  };
  if (heldOut.length > 0 && hadIt) report.before = await measure(models);
  if (heldOut.length > 0) report.after = await measure(await openModels(model, "training"));
  return { model, report };
}
