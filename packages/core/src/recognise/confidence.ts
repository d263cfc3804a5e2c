import { clamp } from "../numeric/statistics.ts";
import type { DecodedWord } from "./decode.ts";
import type { Dictionary } from "./dictionary.ts";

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

export function lineClarity(words: DecodedWord[]): number {
  const length = words.reduce((total, word) => total + word.text.length, 0);
  return words.reduce((total, word) => total + word.clarity * word.text.length, 0) / Math.max(1, length);
}

export function wordEvidence(
  word: DecodedWord,
  clarityOfLine: number,
  dictionary: Dictionary | undefined,
  spelling = word.text,
): number[] {
  const parts = spelling.match(/\p{L}+/gu);
  const known = parts && dictionary ? (parts.every((part) => dictionary.has(part)) ? 1 : -1) : 0;
  return [
    1,
    logOdds(word.spellings.get(spelling) ?? 0),
    logOdds(word.apart),
    logOdds(word.weakest),
    logOdds(clarityOfLine),
    Math.log(word.text.length),
    Number(known > 0),
    Number(known < 0),
  ];
}

export function logistic(weights: number[], evidence: number[]): number {
  return 1 / (1 + Math.exp(-evidence.reduce((total, value, i) => total + value * weights[i], 0)));
}

/** The characters of a word that are expected to be wrong. */
export function expectedErrors({ errors }: Calibration, word: DecodedWord, confidence: number): number {
  return Math.min(word.text.length, (1 - confidence) * (errors[0] + errors[1] * word.text.length * (1 - word.clarity)));
}
