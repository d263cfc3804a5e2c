import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { greyImage } from "../image/grey.ts";
import { trainDictionary, trainNgram } from "../learn/train/ngram.ts";
import { Random } from "../numeric/random.ts";
import { ALPHABET, foldText } from "./alphabet.ts";
import { chooseSpelling } from "./language/correct.ts";
import { Dictionary } from "./language/dictionary.ts";
import { chooseLanguage } from "./language/language.ts";
import { COST_STEP, Ngram, ngramSymbol } from "./language/ngram.ts";
import { type DecodedWord, decodeWords } from "./network/decode.ts";
import { framesWith } from "./network/frames.test-support.ts";
import { LineModel } from "./network/line-model.ts";
import { framesOf } from "./network/network.ts";
import { wordBoxes } from "./network/word-boxes.ts";

const LETTERS = " abcehot";
const PROSE = "the cat ate the oat that the bat ate ".repeat(20);
/** A frame for each entry: its characters share the chance, the first a little ahead, and _ is the blank. */
const seen = (...entries: string[]) =>
  framesWith(
    entries.map((entry) =>
      [..."_", ...LETTERS].map((c) =>
        entry.includes(c) ? (entry.length === 1 ? 1 : entry[0] === c ? 0.55 : 0.45) : 0,
      ),
    ),
  );
const texts = (words: DecodedWord[]) => words.map((word) => word.text);

it("a frame keeps the six likeliest classes that sorting all its levels finds", () => {
  const property = fc.property(fc.integer(), (seed) => {
    const random = new Random(seed);
    const classes = random.integer(2, 40);
    const rows = Array.from({ length: random.integer(1, 5) }, () =>
      Array.from({ length: classes }, (_, label) => (label === 1 ? 250 : random.integer(0, random.pick([63, 255])))),
    );
    const { labels, chances } = framesOf(Uint8Array.from(rows.flat()), classes);
    for (const [frame, row] of rows.entries()) {
      const likely = [...row.keys()].filter((label) => row[label] >= 64).sort((a, b) => row[b] - row[a]);
      const total = likely.reduce((sum, label) => sum + Math.exp(0.04 * row[label]), 0);
      for (let place = 0; place < 6; place++) {
        const label = likely[place];
        expect(labels[6 * frame + place]).toBe(label ?? 0);
        expect(chances[6 * frame + place]).toBeCloseTo(
          label === undefined ? 0 : Math.exp(0.04 * row[label]) / total,
          5,
        );
      }
    }
  });
  fc.assert(property, { seed: 11, numRuns: 60 });
});

describe("the line model", () => {
  const plain = new LineModel(LETTERS, [], 0);

  it("gives each spelling the sum of all its alignments", () => {
    const property = fc.property(fc.integer(), (seed) => {
      const random = new Random(seed);
      const rows = Array.from({ length: random.integer(1, 4) }, () => {
        const scores = [0, 1, 2].map(() => random.between(1, 3));
        return scores.map((score) => score / (scores[0] + scores[1] + scores[2]));
      });
      const expected = new Map<string, number>();
      for (let path = 0; path < 3 ** rows.length; path++) {
        const classes = rows.map((_, t) => Math.floor(path / 3 ** t) % 3);
        const text = classes.map((c, t) => (c === 0 || c === classes[t - 1] ? "" : "ab"[c - 1])).join("");
        expected.set(text, (expected.get(text) ?? 0) + classes.reduce((chance, c, t) => chance * rows[t][c], 1));
      }
      const [word] = decodeWords(framesWith(rows.map((row) => [...row, 0])), new LineModel("ab ", [], 0), "ab ");
      fc.pre(word !== undefined);
      // Spellings are followed only while they are likely.
      for (const [text, chance] of expected)
        expect(Math.abs((word.spellings.get(text) ?? 0) - chance)).toBeLessThan(0.006);
    });
    fc.assert(property, { seed: 9, numRuns: 60 });
  });

  it("merges repeated frames, keeps letters that a blank parts, and places each word", () => {
    const words = decodeWords(seen(..."_tto_oo  bb_e"), plain, LETTERS);
    expect(words.map(({ text, first, last }) => [text, first, last])).toEqual([
      ["too", 1, 5],
      ["be", 9, 12],
    ]);
  });

  it("lets the n-gram settle what the ink leaves open, and only that", () => {
    const informed = new LineModel(LETTERS, [{ script: "Latn", ngram: new Ngram(trainNgram(PROSE, 1000)) }], 0.4);
    expect(texts(decodeWords(seen("t", "bh", "ce"), plain, LETTERS))).toEqual(["tbc"]);
    expect(texts(decodeWords(seen("t", "bh", "ce"), informed, LETTERS))).toEqual(["the"]);
    expect(texts(decodeWords(seen("t", "b", "c"), informed, LETTERS))).toEqual(["tbc"]);
  });
});

it("a word's box is that of the ink around its letters, with the dots above them", () => {
  const property = fc.property(fc.integer(), (seed) => {
    const random = new Random(seed);
    const strip = { ...greyImage(160, 32, random.integer(0, 100)), step: 1, contrast: 1 };
    const boxes = [10, 60, 110].map((start) => ({
      left: start + random.integer(0, 7),
      top: random.integer(3, 10),
      right: start + random.integer(25, 38),
      bottom: random.integer(22, 29),
    }));
    for (const { left, top, right, bottom } of boxes) {
      for (let y = top; y < bottom; y++)
        if (y !== top + 1) strip.data.fill(random.integer(101, 255), 160 * y + left, 160 * y + right);
    }
    const words = boxes.map(({ left, right }) => ({ first: (left >> 2) + 1, last: (right >> 2) - 2 }));
    expect(wordBoxes(strip, words)).toEqual(boxes);
  });
  fc.assert(property, { seed: 14, numRuns: 50 });
});

it("the n-gram's chances add up to 1 after any context, pruned or not", () => {
  const random = new Random(10);
  const text = Array.from({ length: 600 }, () => random.pick(["the", "cat", "oat", "that", "ate", "Echo"])).join(" ");
  for (const size of [40, 10_000]) {
    const ngram = new Ngram(trainNgram(text, size));
    for (const before of ["", "the c", "tha", "bbbh", " echo "]) {
      ngram.meanCost(before);
      const { context } = ngram;
      // The lowest order spreads a little over 200 symbols, of which z stands for the unseen ones.
      const total = [...LETTERS.padEnd(200, "z")].reduce(
        (sum, c) => sum + Math.exp(-COST_STEP * ngram.cost(context, ngramSymbol(c))),
        0,
      );
      expect(Math.abs(total - 1)).toBeLessThan(0.06);
    }
  }
});

it("a language is chosen by likelihood, and none when none fits", () => {
  const language = (code: string, text: string) => ({
    code,
    script: "Latn",
    nativeCost: 2.2,
    ngram: new Ngram(trainNgram(text, 1000)),
    dictionary: new Dictionary(trainDictionary(text, 1)),
  });
  const languages = [language("en", PROSE), language("fr", "le chat a vu le rat ".repeat(20))];
  expect(chooseLanguage(["le rat a vu le chat"], languages)?.code).toBe("fr");
  expect(chooseLanguage(["the bat ate the oat"], languages)?.code).toBe("en");
  expect(chooseLanguage(["przyjdź szybko do domu"], languages)).toBeUndefined();
});

it("the dictionary mends a doubtful word and keeps its raw reading, but forces no name, number or clear spelling", () => {
  const dictionary = new Dictionary(trainDictionary("house lose music", 1));
  const choose = (spellings: Record<string, number>) =>
    chooseSpelling({ text: Object.keys(spellings)[0], spellings: new Map(Object.entries(spellings)) }, dictionary);
  expect(choose({ "honse,": 0.6, "house,": 0.4 })).toEqual({ text: "house,", raw: "honse," });
  expect(choose({ Honse: 0.6, House: 0.4 })).toEqual({ text: "Honse" });
  expect(choose({ "105e": 0.6, lose: 0.4 })).toEqual({ text: "105e" });
  expect(choose({ musick: 0.95, music: 0.05 })).toEqual({ text: "musick" });
});

it("transcriptions fold to one spelling, and the alphabet holds each character once", () => {
  expect(foldText(" “Groͤße’s” ſ ﬁn ( 1840–41 ) ; ½ ")).toBe(`"Größe's" s fin (1840-41); ½`);
  expect(new Set(ALPHABET).size).toBe(ALPHABET.length);
});
