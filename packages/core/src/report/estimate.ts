/** The page's character error rate, as far as it can be told without a transcription. */
import type { Patch } from "../audit/audit.ts";
import { type Features, logit, predict } from "../numeric/classifier.ts";
import { sum } from "../numeric/statistics.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import classifiers from "./classifiers.json" with { type: "json" };

/** A patch that is less likely to be writing adds nothing: a page has hundreds of specks. */
const LEAST_WRITING = 0.3;

const errorsOf = ({ words }: ReadLine): number => sum(words.map((word) => word.errors));

/**
 * What each line's share of wrong characters is predicted from. Word confidences leave out what the recogniser passed
 * over without a doubt, and that grows with how hard the line and the page are.
 */
export function errorFeatures(lines: ReadLine[]): Features[] {
  const onPage = logit(Math.min(1, sum(lines.map(errorsOf)) / Math.max(1, sum(lines.map(({ text }) => text.length)))));
  return lines.map((line) => ({
    expectedErrors: logit(Math.min(1, errorsOf(line) / line.text.length)),
    onPage,
    posterior: logit(line.posterior),
    length: Math.log(Math.min(40, line.text.length)),
  }));
}

/** Misread and missed characters, as a share of all that are on the page. */
export function estimateCer(lines: ReadLine[], patches: Patch[]): number {
  const misread = errorFeatures(lines).map(
    (features, i) =>
      lines[i].text.length *
      (lines[i].writing === "hand" ? errorsOf(lines[i]) / lines[i].text.length : predict(classifiers.errors, features)),
  );
  const missed = sum(patches.map(({ writing, characters }) => (writing >= LEAST_WRITING ? writing * characters : 0)));
  return (sum(misread) + missed) / Math.max(1, sum(lines.map(({ text }) => text.length)) + missed);
}
