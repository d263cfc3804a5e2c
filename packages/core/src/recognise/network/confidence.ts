import { clamp } from "../../numeric/statistics.ts";
import type { Dictionary } from "../language/dictionary.ts";
import type { DecodedWord } from "./decode.ts";

/** Fitted on lines that the network was not trained on. */
export interface Calibration {
  /** Logistic weights on `wordEvidence`, for the chance that a word is right. */
  word: number[];
  /** Wrong characters in a wrong word: a constant, and a share of the characters that the network doubts. */
  errors: [number, number];
}

function logOdds(chance: number): number {
  const bounded = clamp(chance, 1e-3, 1 - 1e-3);
  return Math.log(bounded / (1 - bounded));
}

export function linePosterior(words: DecodedWord[]): number {
  let length = 0;
  let total = 0;
  for (let i = 0; i < words.length; i++) {
    length += words[i].text.length;
    total += words[i].posterior * words[i].text.length;
  }
  return total / Math.max(1, length);
}

/** 1 when the dictionary knows every run of letters, -1 when it does not, and 0 when it cannot say. */
function standing(spelling: string, dictionary: Dictionary | undefined): number {
  const parts = dictionary && spelling.match(/\p{L}+/gu);
  if (!parts) return 0;
  for (let i = 0; i < parts.length; i++) if (!dictionary.has(parts[i])) return -1;
  return 1;
}

export function wordEvidence(
  word: DecodedWord,
  ofLine: number,
  dictionary: Dictionary | undefined,
  spelling = word.text,
): number[] {
  const known = standing(spelling, dictionary);
  return [
    1,
    logOdds(word.spellings.get(spelling) ?? 0),
    logOdds(word.apart),
    logOdds(word.weakest),
    logOdds(ofLine),
    Math.log(word.text.length),
    Number(known > 0),
    Number(known < 0),
  ];
}

export function logistic(weights: number[], evidence: number[]): number {
  let total = 0;
  for (let i = 0; i < evidence.length; i++) total += evidence[i] * weights[i];
  return 1 / (1 + Math.exp(-total));
}

/** The characters of a word that are expected to be wrong. */
export function expectedErrors({ errors }: Calibration, word: DecodedWord, confidence: number): number {
  return Math.min(
    word.text.length,
    (1 - confidence) * (errors[0] + errors[1] * word.text.length * (1 - word.posterior)),
  );
}
