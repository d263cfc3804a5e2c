import { expect, test } from "vitest";
import { trainNgram } from "../../learn/train/ngram.ts";
import { Random } from "../../numeric/random.ts";
import { sum } from "../../numeric/statistics.ts";
import { normalised } from "../glyphs/letter-pairs.ts";
import { Ngram } from "../language/ngram.ts";
import { frameMarginals } from "./frame-decoders.ts";
import { framesWith } from "./frames.test-support.ts";
import { chanceOf } from "./frames.ts";
import { LineModel } from "./line-model.ts";

const ALPHABET = "quv";

test("without an n-gram the frames are independent, so their marginals are the network's own chances", () => {
  const random = new Random(1);
  const frames = framesWith(
    Array.from({ length: 8 }, () => normalised([0, 1, 2, 3].map(() => random.between(0.2, 1)))),
  );
  const { chances } = frameMarginals(frames, new LineModel(ALPHABET, [], 0));
  for (const [i, chance] of chances.entries()) expect(chance).toBeCloseTo(frames.chances[i], 5);
});

test("an n-gram moves a doubtful frame towards the letter that fits", () => {
  const ngram = new Ngram(trainNgram("qu vv qu qu qu".repeat(20), 1000));
  const marginals = frameMarginals(
    framesWith([
      [0, 1, 0, 0],
      [0, 0, 0.4, 0.6],
    ]),
    new LineModel(ALPHABET, [{ script: "Latn", ngram }], 1),
  );
  expect(chanceOf(marginals, 1, 2)).toBeGreaterThan(0.9);
  expect(sum(marginals.chances)).toBeCloseTo(2, 5);
});
