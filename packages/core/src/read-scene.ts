import { plainParagraphs } from "./blocks.ts";
import type { Group } from "./lines/search.ts";
import type { Models } from "./models/load.ts";
import { sum } from "./numeric/statistics.ts";
import type { ReadOptions } from "./read-page.ts";
import { chooseLanguage, namedLanguage } from "./recognise/language/language.ts";
import type { LineEmissions, LineReading } from "./recognise/line-reader.ts";
import { openRecogniser } from "./recognise/recognisers.ts";
import { Geometry, round, rounded } from "./report/geometry.ts";
import { Stopwatch } from "./report/stopwatch.ts";
import { traceOf } from "./report/trace.ts";
import type { Diagnostics, PageReading, PageTrace } from "./result.ts";
import { type SceneModel, sceneModel } from "./scene/model.ts";
import type { Patch } from "./scene/patch.ts";
import type { SceneImage } from "./scene/picture.ts";
import { RunReader } from "./scene/read-run.ts";
import { arrangeWords, reportSceneLine, type SceneWord, sceneWord } from "./scene/report.ts";
import { elect, settleTwins, spellingsOf } from "./scene/spell.ts";
import { proposeAll, type SearchedChannel, type Survey, searchScene, surveyScene } from "./scene/survey.ts";
import { chooseClaims, claimOf } from "./scene/verify.ts";

export type { SceneImage } from "./scene/picture.ts";

export type SceneReading = PageReading & { trace?: PageTrace };

/** Characters. Shorter texts on signs are mostly names, which would suggest the wrong language. */
const ENOUGH_TEXT = 60;

/** Each channel has a graph of its own, and the photograph's figures are their sums. */
function searchFigures(channels: SearchedChannel[]): Omit<Diagnostics, "uncovered" | "milliseconds"> {
  const total = (figure: (channel: SearchedChannel) => number): number => sum(channels.map(figure));
  const after = (pass: keyof Diagnostics["energy"]): number =>
    round(
      total(({ search }) => search.energy[pass]),
      3,
    );
  return {
    regions: total(({ letters }) => letters.count),
    edges: total(({ graph }) => graph.edgeCount),
    linkedEdges: total(({ search }) => sum(search.on)),
    energy: { triplets: after("triplets"), extend: after("extend"), prune: after("prune") },
  };
}

function sceneTrace(channels: SearchedChannel[], lines: SceneWord[][], geometry: Geometry): PageTrace {
  const traces = channels.map((found) => traceOf({ ...found, scale: found.channel.octave.scale }, [], geometry));
  return {
    regions: traces.flatMap((trace) => trace.regions),
    links: traces.flatMap((trace) => trace.links),
    directions: traceOf({ ...channels[0], scale: 1 }, lines, geometry).directions,
  };
}

/** The rest of `readScene`, so that one survey can be read with several models. */
export async function readSurvey(
  survey: Survey,
  models: Models,
  model: SceneModel,
  options: ReadOptions = {},
  watch = new Stopwatch(),
): Promise<SceneReading> {
  const channels = searchScene(survey, model, watch);
  const reader = new RunReader(survey.octaves, models);
  const proposals = await proposeAll(channels, model, reader);
  const claims = proposals.map((proposal) => claimOf(proposal, models.languages));
  const chosen = chooseClaims(claims, model);

  const texts = chosen.map(({ index }) => proposals[index].reading.text);
  const language =
    namedLanguage(options.language, texts, models.languages) ??
    (texts.join("").length >= ENOUGH_TEXT ? chooseLanguage(texts, models.languages) : undefined);
  // Most signs say too little to tell their language by, and any model of spelling is better than none.
  const spelling = language ?? models.languages.at(0);
  reader.lines.languages = spelling ? [spelling] : [];
  const reread = await openRecogniser(models, options);
  const read = (patch: Patch, emissions: LineEmissions): LineReading => {
    const reading = reader.lines.read(emissions);
    return reread?.(patch, emissions, reading, spelling) ?? reading;
  };
  const counted = new Set<Group>();
  const words: SceneWord[] = [];
  for (const { index, repeats } of chosen) {
    const seen = repeats.map((repeat) => proposals[repeat]);
    const word = elect(await spellingsOf(seen, reader.lines, read), spelling?.dictionary);
    if (word) words.push(sceneWord(proposals[index], settleTwins(word, spelling?.dictionary), counted));
  }
  watch.lap("recognise");

  const image = survey.octaves[0].planes[0];
  const { width, height } = options.supplied ?? image;
  const geometry = new Geometry(
    { image, toSupplied: (x, y) => [(x * width) / image.width, (y * height) / image.height] },
    { width, height, rotation: 0 },
  );
  const paragraphs = arrangeWords(words);
  const lines = paragraphs.flatMap((paragraph, block) =>
    paragraph.map((line) => reportSceneLine(line, block, geometry)),
  );
  const errors = sum(words.map((word) => word.words[0].errors));
  watch.lap("layout");
  return {
    status: lines.length > 0 ? "ok" : "blank",
    width,
    height,
    rotation: 0,
    language: language?.tag ?? null,
    estimatedCer: round(errors / Math.max(1, sum(lines.map((line) => line.text.length))), 4),
    ...plainParagraphs(lines),
    diagnostics: { ...searchFigures(channels), uncovered: [], milliseconds: rounded(watch.milliseconds, 1) },
    ...(options.trace && { trace: sceneTrace(channels, paragraphs.flat(), geometry) }),
  };
}

/** Finds and reads the words in a photograph. @throws ModelError when the model has no part for scenes. */
export async function readScene(image: SceneImage, models: Models, options: ReadOptions = {}): Promise<SceneReading> {
  const model = sceneModel(models);
  const watch = new Stopwatch();
  return readSurvey(surveyScene(image), models, model, options, watch);
}
