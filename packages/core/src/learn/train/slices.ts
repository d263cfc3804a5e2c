import { setAside, tally } from "../../numeric/choose.ts";
import type { Random } from "../../numeric/random.ts";
import { countLetterPairs } from "../../recognise/glyphs/letter-pairs.ts";
import { classify, type ForwardClassifier, learnClassifier } from "../../recognise/glyphs/slices/classifier.ts";
import type { Training } from "../../recognise/glyphs/slices/left-to-right.ts";
import { type Features, layoutOf, observer } from "../../recognise/glyphs/slices/observe.ts";
import type { SlicesModel } from "../../recognise/glyphs/slices/recogniser.ts";
import type { Harvest } from "./harvest.ts";

const MOST_WORDS = 30_000;
/** The glyphs that are kept from the classifier, to count its confusions on. */
const HELD_OUT = 0.1;

/** Row i counts how the examples of label i were read. Each row starts with one right reading, so none is empty. */
export function confusionCounts(classifier: ForwardClassifier, examples: Map<string, number[][]>): number[][] {
  return classifier.map(({ label }) => {
    const read = new Map(
      tally([label, ...(examples.get(label) ?? []).map((one) => classify(classifier, one)[0].label)]),
    );
    return classifier.map((other) => read.get(other.label) ?? 0);
  });
}

/** The words of a text that the letters can spell: commonest first, and then alphabetically. */
export function wordList(text: string[], letters: string): string[] {
  const counts = tally(text.flatMap((line) => line.toLowerCase().match(/\p{L}+(?![\p{L}]|-$)/gu) ?? []));
  return counts
    .filter(([word]) => [...word].every((letter) => letters.includes(letter)))
    .sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1))
    .slice(0, MOST_WORDS)
    .map(([word]) => word);
}

/** @param text Lines that give the dictionary and the letter pairs. */
export function trainSlices(
  { samples, preparation }: Harvest,
  text: string[],
  settings: Training & { features: Features },
  random: Random,
): SlicesModel {
  const { features } = settings;
  const observe = observer(features);
  const [examples, heldOut] = [new Map<string, number[][]>(), new Map<string, number[][]>()];
  // Junk is plentiful, and needs no more examples than the commonest letter.
  const most = Math.max(...[...samples.values()].slice(1).map((own) => own.length));
  for (const [label, own] of samples) {
    const { kept, aside } = setAside(own.slice(0, most), HELD_OUT, random);
    examples.set(
      label,
      kept.map(({ ink, piece }) => observe(ink, piece)),
    );
    heldOut.set(
      label,
      aside.map(({ ink, piece }) => observe(ink, piece)),
    );
  }
  const classifier = learnClassifier(examples, layoutOf(features), settings, random);
  const small = classifier.filter(({ label }) => /\p{Ll}/u.test(label));
  const letters = small.map(({ label }) => label).join("");
  return {
    preparation,
    features,
    letterPairs: countLetterPairs(text, [...samples.keys()].join("")),
    classifier,
    lexicon: { letters, words: wordList(text, letters), confusions: confusionCounts(small, heldOut) },
  };
}
