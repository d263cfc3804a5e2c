import { describe, expect, test } from "vitest";
import { logLikelihood } from "../../../hmm/measures.ts";
import { greyImage } from "../../../image/grey.ts";
import { packagedFace, renderGlyph } from "../../../learn/evaluate/experiments/material.ts";
import { wordList } from "../../../learn/train/slices.ts";
import { Random } from "../../../numeric/random.ts";
import { sum } from "../../../numeric/statistics.ts";
import { classify, learnClassifier } from "./classifier.ts";
import { corrector } from "./correct.ts";
import { countBasedStart, learnModel, marked, randomStart, STARTS } from "./left-to-right.ts";
import { FEATURES, layoutOf, observer, SYMBOLS, scaleToCanvas, stripSymbol } from "./observe.ts";
import { classifyWord, hamming, learnWord, misspell, ViterbiWordClassifier } from "./words.ts";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const COUNTED = { start: "counts", baumWelch: false } as const;

function picture(...rows: string[]) {
  return { width: rows[0].length, height: rows.length, data: Uint8Array.from(rows.join(""), (c) => Number(c === "#")) };
}

/** Blocks of [left, top, right, bottom] in a band. */
function band(...blocks: number[][]) {
  const ink = greyImage(30, 48);
  for (const [left, top, right, bottom] of blocks)
    for (let y = top; y < bottom; y++) ink.data.fill(1, y * 30 + left, y * 30 + right);
  return ink;
}

describe("observations", () => {
  test("the ink box is stretched over the canvas", () => {
    const canvas = scaleToCanvas(picture("....", ".#..", ".##."), { left: 1, top: 1, right: 3, bottom: 3 }, 4);
    expect(canvas).toEqual(picture("##..", "##..", "####", "####"));
  });

  test("a strip's symbol comes from its own three largest components", () => {
    const canvas = picture("###", "..#", "#.#", ".##", "..#", "#.#", "..#", "#.#");
    const symbol = (right: number, big: number) =>
      SYMBOLS[stripSymbol(canvas, { left: 0, top: 0, right, bottom: 8 }, big)];
    expect([symbol(2, 0.5), symbol(2, 1), symbol(2, 2), symbol(3, 1)]).toEqual(["BBB", "BBS", "SSS", "BSS"]);
    expect(SYMBOLS[stripSymbol(picture("."), { left: 0, top: 0, right: 1, bottom: 1 }, 1)]).toBe("NNN");
  });

  test("N sets the length and C the line between Big and Small", () => {
    const hook = band([0, 14, 4, 34], [0, 32, 20, 34]);
    const read = (slices: number, factor: number) =>
      observer({ set: "literal", slices, factor })(hook, { left: 0, right: 30 }).map((symbol) => SYMBOLS[symbol]);
    expect(read(5, 1.3)).toEqual(["BNN", "BNN", "BNN", "BNN", "BNN"]);
    expect(read(3, 20)).toEqual(["BNN", "SNN", "SNN"]);
  });

  test.each([
    ["b and p", band([0, 4, 4, 36], [0, 16, 20, 36]), band([0, 14, 4, 46], [0, 14, 20, 34])],
    ["a stop and a hyphen", band([5, 31, 10, 36]), band([5, 23, 18, 26])],
  ])("%s collide in the literal features and not in the improved ones", (_, one, other) => {
    const both = (set: keyof typeof FEATURES) =>
      [one, other].map((ink) => `${observer(FEATURES[set])(ink, { left: 0, right: 30 })}`);
    expect(new Set(both("literal")).size).toBe(1);
    expect(new Set(both("improved")).size).toBe(2);
  });
});

describe("character models", () => {
  const layout = layoutOf({ set: "literal", slices: 3, factor: 1 });
  const examples = Array.from({ length: 40 }, (_, i) => [1, i % 4 ? 2 : 3, 4]);

  test.each(STARTS)("from a start by %s, have N + 2 states and go back only from the end", (start) => {
    const model = learnModel(layout, examples, { start, baumWelch: true }, new Random(1));
    const only = (symbol: number) => Array.from({ length: 12 }, (_, i) => Number(i === symbol));
    expect(model.symbols).toHaveLength(5);
    expect([model.symbols[0], model.symbols[4]]).toEqual([only(10), only(11)]);
    expect(model.moves.filter(({ from, to }) => to < from || from === 0)).toEqual([
      { from: 0, to: 1, probability: 1 },
      { from: 4, to: 0, probability: 1 },
    ]);
    for (const row of model.symbols.slice(1, -1)) {
      expect(row.map((chance) => chance > 0)).toEqual([...new Array(10).fill(true), false, false]);
    }
  });

  test("the count-based start follows the frequencies, with a tenth added evenly", () => {
    const { symbols, moves } = countBasedStart(layout, examples);
    expect(symbols[2][2]).toBeCloseTo(30.4 / 44);
    expect(symbols[2][9]).toBeCloseTo(0.4 / 44);
    expect(moves.filter(({ from }) => from === 1).map(({ probability }) => probability.toFixed(3))).toEqual([
      "0.100",
      "0.800",
      "0.100",
    ]);
  });

  test("a random start can be repeated, and Baum-Welch improves it", () => {
    const start = randomStart(layout, new Random(1));
    expect(randomStart(layout, new Random(1))).toEqual(start);
    const trained = learnModel(layout, examples, { start: "random", baumWelch: true }, new Random(1));
    const score = (model: typeof start) => logLikelihood(model, marked(model, [1, 2, 4]));
    expect(score(trained)).toBeGreaterThan(score(start) + 3);
  });

  test("the forward classifier ranks every label, and reads glyphs that it has not seen", () => {
    const [face, random, observe] = [packagedFace("libre-baskerville"), new Random(1), observer(FEATURES.improved)];
    const sample = (letter: string) => {
      const ink = renderGlyph(letter, face, random);
      return observe(ink, { left: 0, right: ink.width });
    };
    const letters = [..."bpdqoOcC"];
    const seen = new Map(letters.map((letter) => [letter, Array.from({ length: 15 }, () => sample(letter))]));
    const classifier = learnClassifier(seen, layoutOf(FEATURES.improved), COUNTED, random);
    const rankings = letters.map((letter) => classify(classifier, sample(letter)));
    expect(rankings.map(([best]) => best.label)).toEqual(letters);
    expect(rankings[0]).toHaveLength(letters.length);
  });
});

describe("words", () => {
  const words = ["the", "cat", "cot", "house", "horse", "modern"];
  // The character classifier takes e for c a third of the time.
  const confusions = [...LETTERS].map((shown) =>
    [...LETTERS].map((read) => (read === shown ? 20 : shown + read === "ec" ? 10 : 0)),
  );

  test("misspellings come at about the stated rates", () => {
    const random = new Random(1);
    const all = Array.from({ length: 4000 }, () => misspell("a", LETTERS, random));
    const share = (holds: (text: string) => boolean) => sum(all.map((text) => Number(holds(text)))) / all.length;
    expect(share((text) => text === "")).toBeCloseTo(0.03, 1.8);
    expect(share((text) => text.length === 2)).toBeCloseTo(0.03, 1.8);
    expect(share((text) => text.length === 1 && text !== "a")).toBeCloseTo(0.09, 1.6);
  });

  test("the forward word classifier mends wrong, missing and extra letters", () => {
    const random = new Random(1);
    const classifier = words.map((word) => learnWord(word, LETTERS, { ...COUNTED, examples: 200 }, random));
    expect(classifier[3].model.start).toHaveLength(7);
    const read = ["hxuse", "modrn", "horrse"].map((word) => classifyWord(classifier, word, LETTERS));
    expect(read).toEqual(["house", "modern", "horse"]);
  });

  test("the Viterbi word classifier has 28 states, undoes known confusions and breaks ties by frequency", () => {
    const classifier = new ViterbiWordClassifier(words, LETTERS, confusions);
    expect(classifier.model.moves).toHaveLength(28 * 28);
    expect(["thc", "modcrn", "cat"].map((read) => classifier.decode(read))).toEqual(["the", "modern", "cat"]);
    expect(classifier.classify("housc")).toBe("house");
    expect(classifier.classify("the", ["tha", "thy"])).toBe("tha");
  });

  test("the Hamming distance adds the difference in length", () => {
    expect([hamming("cat", "cot"), hamming("cat", "cats"), hamming("at", "cat")]).toEqual([1, 1, 3]);
  });

  test("a word list is in order of frequency and then of the alphabet", () => {
    expect(wordList(["Tea and the bro-", "the café"], LETTERS)).toEqual(["the", "and", "tea"]);
  });

  test.each(["viterbi", "forward"] as const)(
    "on pages, %s corrects only doubtful plain words that are near",
    (kind) => {
      const correct = corrector({ letters: LETTERS, words, confusions }, kind);
      const box = { left: 0, top: 0, right: 1, bottom: 1 };
      expect(correct({ text: "(housc,", chances: [0.5], box })).toMatchObject({ text: "(house,", raw: "(housc," });
      for (const [text, chance] of [
        ["housc", 0.99],
        ["Housc", 0.5],
        ["housc-", 0.5],
        ["zebra", 0.5],
      ] as const) {
        expect(correct({ text, chances: [chance], box })).toEqual({ text, chances: [chance], box });
      }
    },
  );
});
