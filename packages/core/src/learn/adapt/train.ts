/** What `galley train` does, from lines in memory to a model in memory. */

import { type ModelFiles, sealed } from "../../models/folder.ts";
import { type Models, openModels, recogniserFor } from "../../models/load.ts";
import { grouped, setAside } from "../../numeric/choose.ts";
import { Random } from "../../numeric/random.ts";
import { median } from "../../numeric/statistics.ts";
import type { Recogniser, Writing } from "../../settings.ts";
import { countErrors, type ErrorRates, errorRates } from "../evaluate/errors.ts";
import { type KnownLine, readKnownLines, writingOf } from "../evaluate/lines.ts";
import { errorShares, withWriting } from "../evaluate/writing.ts";
import { type GlyphOptions, learnGlyphs } from "./glyph-models.ts";
import { adaptNetwork, type Learnt, type Lesson, type Parts, recalibrate } from "./hybrid.ts";
import { learnLanguage } from "./language.ts";
import { refitMixtures } from "./mixtures.ts";
import { HISTORIC_LETTERS, MOST_KEPT, spell } from "./spelling.ts";

/** Material that nothing can be learnt from. */
export class TrainingError extends Error {
  override readonly name = "TrainingError";
}

export interface TrainOptions extends GlyphOptions {
  recogniser?: Recogniser;
  /** The recogniser that learns the lines. By default each line goes to the one that reads it better. */
  writing?: Writing;
  /** Running text for the n-gram and the dictionary, beyond that of the lines. */
  text?: string;
  /** The code of the language that learns the text. It may be a new one. */
  language?: string;
  /** Characters to learn as they are keyed, though Galley would write them in a plainer form. */
  keep?: string;
  /** The share of the lines that is kept aside, to stop by, to calibrate on and for the report. */
  holdOut?: number;
  passes?: number;
  seed?: number;
  progress?: Lesson["progress"];
}

export interface TrainedRecogniser {
  writing: Writing;
  lines: number;
  /** Those that the new network has had. With none, it is the old one. */
  passes: number;
}

export interface TrainingReport extends Omit<Learnt, "parts"> {
  /** For the hybrid: one for each kind of writing among the lines. */
  recognisers?: TrainedRecogniser[];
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
/** A line has the wrong text if the base model gets this much more of it wrong than of the median line, and can read that one. */
const MISMATCHED = 0.6;
const LEGIBLE = 0.3;
/** Fewer lines than this of the rarer writing would teach its recogniser nothing but themselves. */
const FEWEST_OF_RARER = 30;

async function withoutMismatches(lines: KnownLine[], models: Models): Promise<KnownLine[]> {
  const shares = await errorShares(lines, models);
  const usual = median(shares);
  return usual > LEGIBLE ? lines : lines.filter((_, i) => shares[i] <= usual + MISMATCHED);
}

function withParts({ manifest, files }: ModelFiles, parts: Parts, language?: string): ModelFiles {
  const changed = Object.entries(parts).map(([name, content]) => [name, Buffer.from(content)] as const);
  return sealed(new Map([...files, ...changed]), [...new Set(manifest.languages.concat(language ?? []))]);
}

/** Teaches the language, and then the recogniser of each kind of writing that there are enough lines of. */
async function adaptHybrid(
  base: ModelFiles,
  lesson: Lesson,
  heldOut: KnownLine[],
  options: TrainOptions,
): Promise<Learnt & Pick<TrainingReport, "recognisers">> {
  const { models, random, progress } = lesson;
  progress("language", 0);
  const { parts, language } = learnLanguage(models, lesson.text, options.language);
  const learnt = { parts, language, added: "", unlearnt: "", recognisers: [] as TrainedRecogniser[] };
  const kinds = [...grouped(lesson.lines, writingOf)].sort(([, a], [, b]) => b.length - a.length);
  for (const [rank, [writing, lines]] of kinds.entries()) {
    if (rank > 0 && lines.length < FEWEST_OF_RARER) {
      learnt.recognisers.push({ writing, lines: lines.length, passes: 0 });
      continue;
    }
    const mixtures = writing === "print" && refitMixtures(models.page, lines, random);
    if (mixtures) parts["page.json"] = JSON.stringify({ ...models.page, mixtures });
    const aside = heldOut.filter((line) => writingOf(line) === writing);
    const network = await adaptNetwork({ ...lesson, lines }, await recogniserFor(models, writing), {
      ...options,
      heldOut: aside,
    });
    Object.assign(parts, network.parts);
    learnt.added += network.added;
    learnt.unlearnt += network.unlearnt;
    learnt.recognisers.push({ writing, lines: lines.length, passes: network.passes });
    if (aside.length === 0) continue;
    progress("calibrating", 0);
    const adapted = await openModels(withParts(base, parts, language), "training");
    const languages = adapted.languages.filter(({ code }) => code === language);
    Object.assign(parts, await recalibrate(await recogniserFor(adapted, writing), languages, aside, random));
  }
  return learnt;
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
  const known = recogniser === "hybrid" ? await withWriting(spelt, models, options.writing) : spelt;
  const matched = new Set(await withoutMismatches(known, models));
  const [lines, heldOut] = split([...matched], holdOut, random);
  const more = (options.text ?? "").split(/[\r\n]+/).map((line) => spell(line, keep));
  const text = [...more, ...lines.map((line) => line.text)].filter(Boolean);
  if (text.length === 0) throw new TrainingError("there is no text to learn from");

  const lesson = { models, lines, text, random, progress };
  const learnt =
    recogniser === "hybrid"
      ? await adaptHybrid(base, lesson, heldOut, options)
      : learnGlyphs(lesson, [recogniser], options);
  if (!learnt)
    throw new TrainingError(`${recogniser} needs lines in which some words' letters stand apart, and found none`);
  const { parts, ...facts } = learnt;
  const model = withParts(base, parts, learnt.language);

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
    mismatched: known.filter((line) => !matched.has(line)).map((line) => line.name),
    changed: Object.keys(parts).sort(),
  };
  if (heldOut.length > 0 && hadIt) report.before = await measure(models);
  if (heldOut.length > 0) report.after = await measure(await openModels(model, "training"));
  return { model, report };
}
