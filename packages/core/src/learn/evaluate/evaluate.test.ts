import { expect, test } from "vitest";
import { boxMatch, meanBoxScores, scoreBoxes } from "./boxes.ts";
import { commonestConfusions, comparableForm, countErrors, differences, errorRates, exactForm } from "./errors.ts";

test("rates are edit distances over the truth's length, summed over texts", () => {
  const rates = errorRates([countErrors("the modern cat", "the modem cat sat"), countErrors("at sea", "")]);
  expect(rates).toEqual({ characters: 20, characterErrors: 12, cer: 0.6, words: 5, wordErrors: 4, wer: 0.8 });
});

test("by default the ways of keying the same ink are alike, and case and accents are not", () => {
  const [keyed, written] = [
    "« L’eſprit » ; ﬁn de la mai¬\r\nson\u00a0— e\u0301té",
    '"L\'esprit"; fin de la maison—été',
  ];
  expect(comparableForm(keyed)).toBe(comparableForm(written));
  expect(exactForm(keyed)).toBe("« L’eſprit » ; ﬁn de la mai¬ son — été");
  expect(comparableForm("Été")).not.toBe(comparableForm("ete"));
});

test("confusions are short stretches, commonest first", () => {
  const found = differences("turn, burn and learn a whole lost phrase", "tum bum and leam");
  expect(found).toContainEqual(["rn", "m"]);
  expect(found.flat().every((piece) => piece.length <= 3)).toBe(true);
  expect(commonestConfusions(differences("a, be to me", "a bc to mc"), 1)).toEqual([
    { truth: "e", read: "c", count: 2 },
  ]);
});

test("boxes match by their intersection over the box around both", () => {
  expect(boxMatch([0, 0, 10, 10], [5, 5, 10, 10])).toBe(25 / 225);
  expect(boxMatch([0, 0, 10, 10], [20, 20, 10, 10])).toBe(0);
});

test("precision and recall average the best matches, and f is averaged over images", () => {
  const truth = [{ box: [0, 0, 10, 10] }, { box: [50, 0, 10, 10], ignore: true }] as Parameters<typeof scoreBoxes>[0];
  const scores = scoreBoxes(truth, [
    [0, 0, 5, 10],
    [20, 0, 5, 5],
    [51, 1, 8, 8],
  ]);
  expect(scores).toEqual({ precision: 0.25, recall: 0.5, f: 1 / 3 });
  expect(scoreBoxes(truth, [])).toEqual({ precision: 0, recall: 0, f: 0 });
  expect(scoreBoxes([], [[0, 0, 1, 1]])).toBeUndefined();
  expect(
    meanBoxScores([
      { precision: 1, recall: 0, f: 0 },
      { precision: 0, recall: 1, f: 0 },
    ]),
  ).toEqual({ precision: 0.5, recall: 0.5, f: 0 });
});
