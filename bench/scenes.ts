/**
 * Trains a scene model on two thirds of a folder of photographs and scores it on the rest:
 * `scenes.ts PHOTOGRAPHS [--out DIR] [--parts]`. `--out` keeps the results, the true words and the model.
 * `--parts` also scores it without each energy term, pass and channel.
 */
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { type BoxScores, meanBoxScores, scoreBoxes } from "#core/learn/evaluate/boxes";
import { loadModels } from "#core/models/load";
import { sum } from "#core/numeric/statistics";
import { readSurvey } from "#core/read-scene";
import { rectOf, scaled } from "#core/regions/boxes";
import { rounded } from "#core/report/geometry";
import type { PageReading } from "#core/result";
import type { Channel } from "#core/scene/channels";
import type { SceneModel } from "#core/scene/model";
import { boxOf } from "#core/scene/overlap";
import { type Survey, searchScene, surveyScene } from "#core/scene/survey";
import { cellsFilled } from "../training/scene/labels.ts";
import { listPhotographs, type TrueWord } from "../training/scene/photographs.ts";
import { trainSceneModel } from "../training/scene/train.ts";

interface Variant {
  name: string;
  change?: Partial<SceneModel>;
  keeps?: (channel: Channel) => boolean;
}

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { out: { type: "string" }, parts: { type: "boolean" } },
});
const models = await loadModels(fileURLToPath(new URL("../models", import.meta.url)));
const photographs = listPhotographs(positionals[0]);
const heldOut = photographs.filter((photograph) => photograph.heldOut);
const model = await trainSceneModel(
  photographs.filter((photograph) => !photograph.heldOut),
  models,
);

const PARTS: Variant[] = [
  ...Object.keys(model.weights).map((term) => ({
    name: `without ${term}`,
    change: { weights: { ...model.weights, [term]: 0 } },
  })),
  { name: "pass 1 alone", change: { passes: 1 } },
  { name: "passes 1 and 2", change: { passes: 2 } },
  { name: "no search", change: { weights: { heightRatio: 0, centroidAngle: 0, distance: 0, bands: 0 } } },
  { name: "without colour", keeps: ({ plane }) => plane === 0 },
  { name: "dark text alone", keeps: ({ inverted }) => !inverted },
];
const variants: Variant[] = [{ name: "all" }, ...(values.parts ? PARTS : [])];

/** Judges the search apart from what follows it: the true words that one group holds whole, and the groups in no word. */
function judgeSearch(survey: Survey, tried: SceneModel, words: TrueWord[]): { whole: number; stray: number } {
  const groups = searchScene(survey, tried).flatMap(({ channel, letters, search }) =>
    search.groups.map(({ members }) => members.map((i) => scaled(rectOf(letters, i), channel.octave.scale))),
  );
  const filled = words.map((word) =>
    groups.map((boxes) => new Set(boxes.flatMap((box) => cellsFilled(box, word))).size),
  );
  return {
    whole: words.filter((word, w) => filled[w].includes(word.cells.length)).length,
    stray: groups.filter((_, g) => filled.every((counts) => counts[g] === 0)).length,
  };
}

function keep(folder: string, name: string, path: string, reading: PageReading): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.json`), JSON.stringify({ pages: [reading] }));
  for (const ending of ["jpg", "gt.json", "gt.txt"])
    copyFileSync(path.replace(/jpg$/, ending), join(folder, name.replace(/jpg$/, ending)));
}

const tallies = variants.map(() => ({ scores: [] as BoxScores[], whole: 0, stray: 0, energy: 0 }));
for (const photograph of heldOut) {
  const { name, path, words } = photograph;
  const survey = surveyScene(await photograph.load());
  for (const [i, { change, keeps = (): boolean => true }] of variants.entries()) {
    const part = { ...survey, channels: survey.channels.filter(({ channel }) => keeps(channel)) };
    const tried = { ...model, ...change };
    const reading = await readSurvey(part, models, tried);
    const found = reading.lines.flatMap((line) => line.words.map((word) => word.box));
    const scores = scoreBoxes(
      words.map((word) => ({ box: boxOf(word) })),
      found,
    );
    const { whole, stray } = judgeSearch(part, tried, words);
    if (scores) tallies[i].scores.push(scores);
    tallies[i].whole += whole;
    tallies[i].stray += stray;
    tallies[i].energy += reading.diagnostics.energy.prune;
    if (i === 0 && values.out) keep(values.out, name, path, reading);
  }
}
if (values.out) writeFileSync(join(values.out, "scene.json"), JSON.stringify(model));

console.log(`${heldOut.length} photographs held out, with ${sum(heldOut.map(({ words }) => words.length))} words`);
console.table(
  tallies.map(({ scores, ...search }, i) => ({
    variant: variants[i].name,
    ...rounded({ ...meanBoxScores(scores) }, 3),
    ...rounded(search, 0),
  })),
);
