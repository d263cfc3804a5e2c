import { describe, expect, test } from "vitest";
import { stateChances } from "../../hmm/baum-welch.ts";
import { spellingTopology } from "../../hmm/model.ts";
import { level } from "../../image/view.ts";
import { argMax } from "../../numeric/choose.ts";
import { Random } from "../../numeric/random.ts";
import { sum } from "../../numeric/statistics.ts";
import { normalised } from "../../recognise/glyphs/letter-pairs.ts";
import { Dictionary } from "../../recognise/language/dictionary.ts";
import { COST_STEP, Ngram, ngramSymbol } from "../../recognise/language/ngram.ts";
import { packagedFace, TEXT } from "../evaluate/experiments/material.ts";
import { PageComposer } from "../render/page.ts";
import { trainDictionary, trainNgram } from "../train/ngram.ts";
import { adaptDictionary, adaptNgram, blendNgrams } from "./language.ts";
import { locateLine } from "./locate.ts";
import { frameErrors, withCharacters } from "./output-layer.ts";
import { HISTORIC_LETTERS, spell, unseenCharacters } from "./spelling.ts";

test("a frame's errors are the gradient of the line's cost, as finite differences give it", () => {
  const random = new Random(1);
  const [count, classes, labels] = [7, 4, [1, 3, 3]];
  const outputs = Array.from({ length: count * classes }, () => random.normal());
  const softmax = (values: number[]) =>
    values.map(
      (_, i) => normalised(values.slice(i - (i % classes), i - (i % classes) + classes).map(Math.exp))[i % classes],
    );
  const topology = spellingTopology(labels);
  const cost = (values: number[]) => {
    const chances = softmax(values);
    return -stateChances(topology, count, (t, state) => chances[t * classes + topology.classes[state]]).logLikelihood;
  };
  const frames = { count, classes, chances: Float32Array.from(softmax(outputs)) };
  const errors = frameErrors(frames, labels) ?? [];
  outputs.forEach((value, i) => {
    expect(errors[i]).toBeCloseTo((cost(outputs.with(i, value + 1e-5)) - cost(outputs)) / 1e-5, 3);
  });
  expect(frameErrors(frames, [1, 1, 1, 1, 1])).toBeUndefined();
});

test("a new class starts from the letter that it is a form of, and the old ones stay", () => {
  const wider = withCharacters({ alphabet: " s", weights: Float32Array.of(1, 2, 4, 10, 20, 40) }, "ſλ");
  expect(wider).toEqual({ alphabet: " sſλ", weights: Float32Array.of(1, 2, 4, 4, 3, 10, 20, 40, 39, 30) });
});

test("transcriptions keep long s and what the user asks for, and are otherwise spelt as Galley writes", () => {
  expect(spell("\ufeff L’eſprit\u00a0ﬁn , mai\u00ad", HISTORIC_LETTERS)).toBe("L'eſprit fin, mai-");
  expect(spell("L’eſprit ﬁn", "’ﬁ")).toBe("L’esprit ﬁn");
  expect(unseenCharacters(["aſſ", "ſλ 𝔄𝔄𝔄"], "a ")).toEqual({ added: "ſ", rare: "𝔄λ" });
});

describe("language", () => {
  const LATIN = [
    "in principio erat verbum",
    "et verbum erat apud deum",
    "omnia per ipsum facta sunt",
    "in ipso vita erat",
    "et vita erat lux",
  ];
  const [english, latin] = [TEXT, LATIN.join(" ")].map((text) => trainNgram(text, 3000));
  const symbols = [...new Set([...TEXT].map(ngramSymbol))];
  const next = (bytes: Uint8Array, before: string) => {
    const ngram = new Ngram(bytes);
    ngram.meanCost(before);
    const { context } = ngram;
    return symbols.map((symbol) => Math.exp(-COST_STEP * ngram.cost(context, symbol)));
  };

  test.each(["", "the r", "et ver", "zq", "in the", "erat "])(
    "a blend after %j sums to about 1, and weighs what each finds likeliest",
    (before) => {
      const [a, b, blend] = [english, latin, blendNgrams(english, latin, 0.3)].map((bytes) => next(bytes, before));
      // Some chance is kept for symbols never seen, and stored chances are rounded by up to 4%.
      expect(sum(blend)).toBeGreaterThan(0.7 * sum(a) + 0.3 * sum(b) - 0.05);
      expect(sum(blend)).toBeLessThan(1.1);
      for (const i of [argMax(a), argMax(b)])
        expect(Math.abs(Math.log(blend[i] / (0.7 * a[i] + 0.3 * b[i])))).toBeLessThan(0.5);
    },
  );

  test("the user's text becomes likely, and the old language stays readable", () => {
    const [old, adapted] = [english, adaptNgram(english, LATIN)].map((bytes) => new Ngram(bytes));
    expect(adapted.meanCost("erat verbum in ipso")).toBeLessThan(old.meanCost("erat verbum in ipso") - 1);
    expect(adapted.meanCost(TEXT)).toBeLessThan(new Ngram(latin).meanCost(TEXT) - 1);
  });

  test("the dictionary gains whole words", () => {
    const dictionary = new Dictionary(adaptDictionary(trainDictionary("keeper", 1), ["Verbum prin-"]));
    expect(["keeper", "verbum", "prin"].map((word) => dictionary.has(word))).toEqual([true, true, false]);
  });
});

test.each([
  [14, 0],
  [20, 0.02],
  [50, -0.015],
])("a line with an x-height of %d and a slope of %d is located", (xHeight, slope) => {
  const text = "Parish books came next, and gladly";
  const page = new PageComposer(42 * xHeight, 3 * xHeight);
  page.line(text, 3 * xHeight, 2 * xHeight, { face: packagedFace("libre-baskerville"), xHeight });
  const { image: tilted, toSupplied } = level({ image: page.finish(), toSupplied: (x, y) => [x, y] }, -slope, 255);
  const { image, path } = locateLine(tilted, text);
  const scale = tilted.height / image.height;
  expect(Math.abs((path.xHeight * scale) / xHeight - 1)).toBeLessThan(0.12);
  for (const x of [path.left, path.right]) {
    expect(Math.abs(toSupplied(x * scale, path.baseline(x) * scale)[1] / xHeight - 2)).toBeLessThan(0.12);
  }
});
