import type { Models } from "@galley/core/models/load";
import { Random } from "@galley/core/numeric/random";
import type { SceneModel } from "@galley/core/scene/model";
import { RunReader } from "@galley/core/scene/read-run";
import { proposeAll, searchScene, surveyScene } from "@galley/core/scene/survey";
import { type Claim, claimOf } from "@galley/core/scene/verify";
import { loadPhotograph, type Photograph, type TrueWord } from "./photographs.ts";
import { labelChannels, trainFilter, trainMixtures, trainSpacer, trainVerifiers } from "./stages.ts";

/** @param models Its network reads the proposed words, so the verifiers suit that network best. */
export async function trainSceneModel(photographs: Photograph[], models: Models): Promise<SceneModel> {
  const random = new Random(1);
  const surveys = [];
  for (const photograph of photographs) surveys.push(surveyScene(await loadPhotograph(photograph)));
  const labelled = surveys.flatMap((survey, i) => labelChannels(survey, photographs[i].words));
  const filter = trainFilter(labelled, random);
  const finder = {
    filter,
    mixtures: trainMixtures(labelled, filter, random),
    weights: { heightRatio: 1, centroidAngle: 1, distance: 1, bands: 1 },
  };

  const searched = surveys.map((survey) => searchScene(survey, finder));
  const spacer = trainSpacer(
    searched.flat().map(({ rows }, i) => ({ ...labelled[i], rows })),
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
