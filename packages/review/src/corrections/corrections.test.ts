import type { Line } from "@galley/core/result";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lineOf, pageOf, resultOf } from "../../../../test/formats/results.ts";
import { applyCorrections } from "./apply.ts";
import type { Correction } from "./record.ts";
import { retype } from "./retype.ts";

const READ = lineOf("tbe quick brovvn fox", 0, 40);
const [ABOVE, BELOW] = [lineOf("above", 0, 10), lineOf("below", 0, 70)];

function after(lines: Line[], changes: Partial<Correction> = {}): string[] {
  const correction = {
    id: "",
    page: 1,
    saved: "",
    sha256: "5ca9",
    rotation: 0,
    read: READ,
    text: "the quick brown fox",
  } as const;
  const [page] = applyCorrections(resultOf(pageOf(lines)), [{ ...correction, ...changes }]).pages;
  return page.status === "failed" ? [] : page.lines.map((line) => line.text);
}

test.each([
  ["the same", [ABOVE, READ, BELOW]],
  ["shifted", [ABOVE, lineOf("tho qvick brown fax", 3, 42), BELOW]],
  ["split", [ABOVE, lineOf("tbe quick", 0, 40), lineOf("brovvn fox", 120, 40), BELOW]],
  ["lost", [ABOVE, BELOW]],
])("a correction finds its place when the line is %s in a new reading", (_, lines) => {
  expect(after(lines)).toEqual(["above", "the quick brown fox", "below"]);
});

test("a line that has grown keeps its new words, unless they were typed in already", () => {
  const grown = [lineOf("tbe quick brovvn fox jumps", 0, 40)];
  expect(after(grown)).toEqual(["the quick brown fox", "jumps"]);
  expect(after(grown, { text: "the quick brown fox jumps" })).toEqual(["the quick brown fox jumps"]);
});

test("a correction keeps to its page, and to scans that still read the same there", () => {
  expect(after([READ], { page: 2 })).toEqual([READ.text]);
  expect(after([READ], { sha256: "other" })).toEqual(["the quick brown fox"]);
  expect(after([lineOf("another page entirely", 0, 40)], { sha256: "other" })).toEqual(["another page entirely"]);
});

test("words keep their boxes, and a word that is split shares its box in reading direction", () => {
  const boxes = (text: string, rotation: 0 | 180 = 0) => retype(READ, text, rotation).words.map((word) => word.box);
  expect(boxes("the quick brown fox")).toEqual(READ.words.map((word) => word.box));
  expect(boxes("tbe qu ick").slice(1)).toEqual([
    [48, 40, 24, 24],
    [72, 40, 36, 24],
  ]);
  expect(boxes("tbe qu ick", 180)[1]).toEqual([84, 40, 24, 24]);
});

test("any text gives its words, each with a box inside the line", () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom(..."tbequickfox𝔄é"), minLength: 1 }), { minLength: 1 });
  const holds = fc.property(texts, (words) => {
    const line = retype(READ, words.join(" "), 0);
    expect(line.words.map((word) => word.text)).toEqual(words);
    for (const { box } of line.words) expect(box[0] >= 0 && box[2] >= 1 && box[0] + box[2] <= READ.box[2]).toBe(true);
  });
  fc.assert(holds, { seed: 1 });
});
