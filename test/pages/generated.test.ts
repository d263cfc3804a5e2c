import { expect, it } from "vitest";
import { accountFor } from "#core/learn/generate/account";
import { generatePage } from "#core/learn/generate/generate-page";
import { read } from "./harness.ts";
import { ENGLISH, FRENCH, GERMAN, italic, roman, typewriter } from "./type-case.ts";

const material = {
  faces: [roman, italic, typewriter],
  texts: [ENGLISH.join(" "), FRENCH, GERMAN].map((text) => text.split(" ")),
};

it("a seed always gives the same page", () => {
  const [first, again, other] = [5, 5, 6].map((seed) => generatePage(seed, material));
  expect(Buffer.compare(first.image.data, again.image.data)).toBe(0);
  expect(again.drawn).toEqual(first.drawn);
  expect(other.drawn).not.toEqual(first.drawn);
});

// The decisions are learnt, and about one word in a hundred is still lost on these worn pages: see bench/ink.ts.
it("the words of generated pages are read or reported, and none is read where none was drawn", async () => {
  const accounts = [];
  for (let seed = 2_000_000; seed < 2_000_020; seed++) {
    const { image, drawn } = generatePage(seed, material);
    accounts.push(accountFor(drawn, await read(image)));
  }
  const [words, reported, silent, invented] = ["read", "reported", "silent", "invented"].map((fate) =>
    accounts.flatMap((account) => account[fate]),
  );
  const list = (items) => items.map(({ kind, text }) => `${kind}: ${text}`).join("\n");
  expect(words.length).toBeGreaterThan(1000);
  expect(reported.length, list(reported)).toBeLessThan(0.05 * words.length);
  expect(silent.length, list(silent)).toBeLessThan(0.02 * words.length);
  expect(invented.length, list(invented)).toBeLessThan(0.01 * words.length);
});

it("the account finds a word that is left out, and one that is made up", async () => {
  const { image, drawn } = generatePage(2_000_001, material);
  const reading = await read(image);
  const before = accountFor(drawn, reading);
  const [line, ...lines] = reading.lines.toSorted((a, b) => b.words.length - a.words.length);
  const moved = { ...line, words: [{ text: "ghost", confidence: 1, box: [0, 0, 9, 9] }] };
  const after = accountFor(drawn, { ...reading, lines: [moved, ...lines] });
  expect(after.silent.length).toBeGreaterThan(before.silent.length + 2);
  expect(after.invented).toContainEqual({ text: "ghost", kind: "paper" });
});
