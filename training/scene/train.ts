import type { Models } from "#core/models/load";
import { Random } from "#core/numeric/random";
import type { SceneModel } from "#core/scene/model";
import { RunReader } from "#core/scene/read-run";
import { proposeAll, searchScene, surveyScene } from "#core/scene/survey";
import { type Claim, claimOf } from "#core/scene/verify";
import type { Example, TrueWord } from "./photographs.ts";
import { renderedSigns } from "./rendered.ts";
import { filterExamples, labelChannels, trainFilter, trainMixtures, trainSpacer, trainVerifiers } from "./stages.ts";

const FOLDS = 2;
const RENDERED = 50;

/** @param models Its network reads the proposed words, so the verifiers suit that network best. */
export async function trainSceneModel(real: Example[], models: Models): Promise<SceneModel> {
  const random = new Random(1);
  const photographs = [...real, ...renderedSigns(RENDERED, real, random)];
  const surveys = [];
  for (const photograph of photographs) surveys.push(surveyScene(await photograph.load()));
  const labelled = surveys.map((survey, i) => labelChannels(survey, photographs[i].words));
  const examples = labelled.map(filterExamples);
  const filter = trainFilter(examples.flat(), random);
  const finder = {
    filter,
    mixtures: trainMixtures(labelled.flat(), filter, random),
    weights: { heightRatio: 1, centroidAngle: 1, distance: 1, bands: 1 },
  };

  // The later parts must learn how far to trust a filter on photographs that it has not seen.
  const foldOf = (i: number): number => photographs[i].family % FOLDS;
  const strangers = Array.from({ length: FOLDS }, (_, fold) =>
    trainFilter(examples.filter((_, i) => foldOf(i) !== fold).flat(), random),
  );
  const searched = surveys.map((survey, i) => searchScene(survey, { ...finder, filter: strangers[foldOf(i)] }));
  const spacer = trainSpacer(
    searched.flatMap((channels, i) => channels.map(({ rows }, c) => ({ ...labelled[i][c], rows }))),
    random,
  );

  const claimed: { claims: Claim[]; words: TrueWord[] }[] = [];
  for (const [i, { octaves }] of surveys.entries()) {
    const proposals = await proposeAll(searched[i], { spacer }, new RunReader(octaves, models));
    claimed.push({
      claims: proposals.map((proposal) => claimOf(proposal, models.languages)),
      words: photographs[i].words,
    });
  }
  return { ...finder, spacer, ...trainVerifiers(claimed, random) };
}
