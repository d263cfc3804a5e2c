import { trainCharacterFilter } from "#core/learn/train/character-filter";
import { type Classifier, predict } from "#core/numeric/classifier";
import { Random } from "#core/numeric/random";
import { sum } from "#core/numeric/statistics";
import type { KnownPage } from "./pages.ts";
import type { Sample } from "./samples.ts";

export type Labelled = Sample & { origin: KnownPage["origin"]; heldOut: boolean };

const DRAWS = 120_000;

/** The mean of a few networks, each fitted to samples drawn in proportion to their weights. */
export function fit(
  samples: Labelled[],
  features: string[],
  hidden: number,
  networks: number,
  steps: number,
): Classifier {
  const random = new Random(1);
  const training = samples.filter(({ heldOut }) => !heldOut);
  const step = sum(training.map(({ weight }) => weight)) / DRAWS;
  const drawn = training.flatMap((sample) => {
    const example = { features: features.map((name) => sample.features[name]), isCharacter: sample.target };
    return new Array(Math.floor(sample.weight / step + random.next())).fill(example);
  });
  const units = Array.from(
    { length: networks },
    () => trainCharacterFilter(drawn, 1, random, { hidden, steps, rate: 0.006, start: 0.12 }).units,
  )
    .flat()
    .map((unit) =>
      unit.map((weight, i) => Number((i === unit.length - 1 ? weight / networks : weight).toPrecision(4))),
    );
  return { features, units };
}

/** Prints how a classifier does on the pages that were held out. */
export function report(name: string, classifier: Classifier, samples: Labelled[]): void {
  for (const origin of ["generated", "print", "hand"]) {
    const rows = samples
      .filter((sample) => sample.heldOut && sample.origin === origin)
      .map((sample) => ({ ...sample, given: predict(classifier, sample.features) }));
    const total = (of: (row: (typeof rows)[number]) => number | boolean): number =>
      sum(rows.map((row) => row.weight * Number(of(row))));
    const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(1)}%`;
    const [hits, all] = [total((row) => row.given >= 0.5 && row.target >= 0.5), total(() => 1)];
    const means = `mean ${percent(
      total((row) => row.given),
      all,
    )} for ${percent(
      total((row) => row.target),
      all,
    )}`;
    const scores = `precision ${percent(
      hits,
      total((row) => row.given >= 0.5),
    )}, recall ${percent(
      hits,
      total((row) => row.target >= 0.5),
    )}`;
    if (rows.length > 0)
      console.log(
        `${name}, ${rows.length} held out of ${origin}: ${means}${/errors|characters/.test(name) ? "" : `, ${scores}`}`,
      );
  }
}
