/** Fits word confidences and error estimates on lines that the network was not trained on. */
import { closest, distance } from "fastest-levenshtein";
import type { GreyImage } from "../../image/grey.ts";
import { mean, sum } from "../../numeric/statistics.ts";
import { chooseSpelling } from "../../recognise/language/correct.ts";
import type { Language } from "../../recognise/language/language.ts";
import { decodeLine, languageOf } from "../../recognise/line-reader.ts";
import type { LineRecogniser } from "../../recognise/line-recogniser.ts";
import { type Calibration, linePosterior, logistic, wordEvidence } from "../../recognise/network/confidence.ts";

/** A word as it was read, beside the truth. */
export interface JudgedWord {
  text: string;
  evidence: number[];
  errors: number;
  /** The characters of it that the network doubts. */
  doubted: number;
}

const ROUNDS = 3000;
/** The weight of an earlier calibration, as if it were this many words. */
const PRIOR_WORDS = 20;

export async function judgeWords(
  strip: GreyImage,
  text: string,
  recogniser: LineRecogniser,
  languages: Language[],
): Promise<JudgedWord[]> {
  const frames = await recogniser.skimming(strip, languages.find(({ script }) => script === "Latn")?.ngram);
  const decoded = decodeLine(frames, recogniser, languages);
  // Transcribers space their punctuation as they please.
  const truths = [...text.split(" "), ...text.split(/ |(?<=\p{P})|(?=\p{P})/u)];
  return decoded.map((word) => {
    const dictionary = languageOf(word.text, languages)?.dictionary;
    const spelling = chooseSpelling(word, dictionary).text;
    const isRight = truths.includes(spelling) || (/\p{P}/u.test(spelling) && text.replace(/ /g, "").includes(spelling));
    return {
      text: spelling,
      evidence: wordEvidence(word, linePosterior(decoded), dictionary, spelling),
      errors: isRight ? 0 : distance(spelling, closest(spelling, truths)),
      doubted: word.text.length * (1 - word.posterior),
    };
  });
}

/** Logistic regression, by gradient descent with momentum. */
function fitWeights(words: JudgedWord[], prior: number[] | undefined): number[] {
  const weights = prior?.slice() ?? words[0].evidence.map(() => 0);
  const velocity = weights.map(() => 0);
  for (let round = 0; round < ROUNDS; round++) {
    for (let at = round % 10; at < words.length; at += 10) {
      const { evidence, errors } = words[at];
      const miss = (Number(errors === 0) - logistic(weights, evidence)) / (words.length / 10 + PRIOR_WORDS);
      for (const [i, value] of evidence.entries()) velocity[i] += miss * value;
    }
    for (const i of weights.keys()) {
      if (prior) velocity[i] += ((prior[i] - weights[i]) * PRIOR_WORDS) / (words.length + 10 * PRIOR_WORDS);
      weights[i] += 0.1 * (1 - round / ROUNDS) * velocity[i];
      velocity[i] *= 0.9;
    }
  }
  return weights;
}

/** @param prior An earlier calibration to stay near, where the words are too few to settle every weight. */
export function fitCalibration(words: JudgedWord[], prior?: Calibration): Calibration {
  // Least squares, over the wrong words.
  const wrong = words.filter((word) => word.errors > 0);
  const [doubted, errors] = [mean(wrong.map((word) => word.doubted)), mean(wrong.map((word) => word.errors))];
  const share =
    sum(wrong.map((word) => (word.doubted - doubted) * word.errors)) /
    sum(wrong.map((word) => (word.doubted - doubted) ** 2));
  const fitted = [errors - share * doubted, share];
  const say = wrong.length / (wrong.length + PRIOR_WORDS);
  const isSound = fitted.every((value) => value >= 0);
  const blended = prior ? prior.errors.map((old, i) => (isSound ? old + say * (fitted[i] - old) : old)) : fitted;
  const short = (value: number): number => Number(value.toPrecision(4));
  return { word: fitWeights(words, prior?.word).map(short), errors: [short(blended[0]), short(blended[1])] };
}

/** Scales the expected errors to the lines' true total, which also counts the words and spaces that were left out. */
export function covering({ word, errors }: Calibration, words: JudgedWord[], total: number): Calibration {
  const expected = sum(
    words.map(({ evidence, doubted }) => (1 - logistic(word, evidence)) * (errors[0] + errors[1] * doubted)),
  );
  const scaled = (value: number): number => Number(((value * total) / expected).toPrecision(4));
  return { word, errors: [scaled(errors[0]), scaled(errors[1])] };
}
