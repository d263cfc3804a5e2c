/** The scene model's parts, each trained on what the ones before it find. */

import { type LabelledRegion, trainCharacterFilter } from "#core/learn/train/character-filter";
import { emptySamples, fitMixtures, sampleLine } from "#core/learn/train/mixture";
import type { Mixtures } from "#core/lines/mixture";
import type { Random } from "#core/numeric/random";
import type { Rect } from "#core/regions/boxes";
import { areaOf, scaled, sharedArea } from "#core/regions/boxes";
import type { CharacterFilter } from "#core/regions/character-filter";
import type { Appearance } from "#core/scene/appearance";
import { findGlyphs, glyphRegions } from "#core/scene/glyphs";
import type { SceneModel, Units } from "#core/scene/model";
import { agreement } from "#core/scene/overlap";
import type { Row } from "#core/scene/rows";
import { gapFeatures } from "#core/scene/spaces";
import type { Survey } from "#core/scene/survey";
import { type Claim, rivalry } from "#core/scene/verify";
import { cellsFilled, coverage, labelRegions } from "./labels.ts";
import type { TrueWord } from "./photographs.ts";

/** One channel of a photograph, with the true words in the channel's pixels. */
export interface Labelled {
  regions: Appearance[];
  words: TrueWord[];
  /** For each word: whether the channel shows it (1), shows only its holes and gaps (-1), or neither. */
  readable: number[];
}

const RECALL = 0.98;

/** A survey's channels come in pairs that differ only in polarity. */
export function labelChannels({ channels }: Survey, truth: TrueWord[]): Labelled[] {
  const measured = channels.map(({ regions, channel }) => {
    const shrunk = (box: Rect): Rect => scaled(box, 1 / channel.octave.scale);
    const words = truth.map((word) => ({ ...word, ...shrunk(word), cells: word.cells.map(shrunk) }));
    return { regions, words, covered: words.map((word) => coverage(regions, word)) };
  });
  return measured.map(({ regions, words, covered }, i) => ({
    regions,
    words,
    readable: covered.map((own, w) => {
      const opposite = measured[i ^ 1].covered[w];
      return Math.max(own, opposite) < 0.5 || Math.abs(own - opposite) < 0.1 ? 0 : Math.sign(own - opposite);
    }),
  }));
}

/** The mean of several networks, which is one network with all their units. So few photographs need the steadiness. */
function committee(examples: LabelledRegion[], size: number, hidden: number, passes: number, random: Random): Units {
  const effort = { hidden, steps: Math.round(passes * examples.length), rate: 0.01, start: 0.12 };
  return Array.from({ length: size }, () => trainCharacterFilter(examples, 1, random, effort).units)
    .flat()
    .map((unit) => unit.with(-1, unit[unit.length - 1] / size));
}

export function filterExamples(channels: Labelled[]): LabelledRegion[] {
  return channels.flatMap(({ regions, words, readable }) =>
    labelRegions(regions, words, readable).flatMap((isCharacter, i) =>
      isCharacter === undefined ? [] : [{ features: regions[i].features, isCharacter }],
    ),
  );
}

export function trainFilter(examples: LabelledRegion[], random: Random): CharacterFilter {
  // Clutter is most of the examples and repeats itself, so half of it is enough.
  const some = examples.filter((example, i) => example.isCharacter || i % 2 === 0);
  return trainCharacterFilter(some, RECALL, random, { hidden: 36, steps: 3 * some.length, rate: 0.01, start: 0.1 });
}

export function trainMixtures(channels: Labelled[], filter: CharacterFilter, random: Random): Mixtures {
  const samples = emptySamples();
  for (const { regions, words, readable } of channels) {
    const { letters } = findGlyphs(regions, filter);
    for (const word of words.filter((_, w) => readable[w] > 0)) {
      const own = letters.filter((letter) => cellsFilled(letter, word).length > 0).sort((a, b) => a.x - b.x);
      sampleLine(glyphRegions(own), [...own.keys()], 0, samples, random);
    }
  }
  return fitMixtures(samples);
}

/** A gap is a word's end when it has a word on one side and anything else on the other. */
export function trainSpacer(channels: (Labelled & { rows: Row[] })[], random: Random): Units {
  const examples = channels.flatMap(({ rows, words, readable }) =>
    rows.flatMap((row) => {
      const owners = row.glyphs.map((glyph) =>
        words.findIndex((word) => sharedArea(glyph, word) > 0.65 * areaOf(glyph)),
      );
      return gapFeatures(row).flatMap((features, i) =>
        readable[owners[i]] > 0 || readable[owners[i + 1]] > 0
          ? [{ features, isCharacter: owners[i] !== owners[i + 1] }]
          : [],
      );
    }),
  );
  return committee(examples, 3, 10, 10, random);
}

export function trainVerifiers(
  photographs: { claims: Claim[]; words: TrueWord[] }[],
  random: Random,
): Pick<SceneModel, "verifier" | "arbiter"> {
  const matches = photographs.map(({ claims, words }) =>
    // Squared, so that half a word is worth less than half.
    claims.map(({ box }) => Math.max(0, ...words.map((word) => agreement(box, word))) ** 2),
  );
  const examples = (featuresOf: (claims: Claim[]) => number[][]): LabelledRegion[] =>
    photographs.flatMap(({ claims }, p) =>
      featuresOf(claims).map((features, i) => ({ features, isCharacter: matches[p][i] })),
    );
  const own = examples((claims) => claims.map((claim) => claim.evidence));
  const verifier = committee(own, 4, 12, 10, random);
  const compared = examples((claims) => rivalry(claims, verifier));
  return { verifier, arbiter: committee(compared, 2, 10, 10, random) };
}
