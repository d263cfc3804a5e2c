import fc from "fast-check";
import { expect, it } from "vitest";
import { ALPHABET } from "../alphabet.ts";
import { lineSpeller, type Script, scriptsIn, shareLookAlikes, wordsIn } from "./scripts.ts";

function respelt(classes: string, usual?: Script) {
  const words = classes.split(" ");
  return words.map(lineSpeller(words, usual)).join(" ");
}

it.each<[string, Script]>([
  ["Онъ сорвалъ её, а сестра у окна", "Latn"],
  ["ПЕТРЪ II, въ XIX вѣкѣ, у моря", "Cyrl"],
  ["оса", "Cyrl"],
  ["copy a Pope, 25 µg", "Latn"],
  ["ΚΑΙ ΤΟ ΦΩΣ ο λόγος μου", "Latn"],
  ["the word λόγος or a copy", "Latn"],
  ["слово Paris въ текстѣ", "Cyrl"],
  ["Sophocles' ΑΙΑΣ, α-rays", "Latn"],
])("%s comes back from its shared classes", (text, usual) => {
  expect(respelt(shareLookAlikes(text), usual)).toBe(text);
});

it("a letter of another script that is alike in italics follows its word", () => {
  expect(respelt("жuзнь")).toBe("жизнь");
  expect(respelt("9fзa0c")).toBe("9f3a0c");
  expect(respelt("hиnger")).toBe("hunger");
  expect(respelt("λόγωv")).toBe("λόγων");
});

it("no word in one script comes back with letters of two", () => {
  const scripts = ["abcdeopxyABCEHKMOPTzsf", "абвгдеорсухАВЕКМНОРСТГПФ", "αβγοπρμνΑΒΕΗΚΜΝΟΡΤΓΠΦ"];
  const word = fc
    .constantFrom(...scripts)
    .chain((letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1 }));
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), fc.constantFrom<Script>("Latn", "Cyrl", "Grek"), (words, usual) => {
      const classes = shareLookAlikes(words.join(" "));
      expect([...classes].filter((letter) => !ALPHABET.includes(letter))).toEqual([]);
      for (const read of respelt(classes, usual).split(" ")) expect(scriptsIn(read).length).toBeLessThan(2);
    }),
    { seed: 1 },
  );
});

it("a line's scripts come commonest first, each with its own words", () => {
  const line = "12. λόγος, the spoken word (слово).";
  expect(scriptsIn(line)).toEqual(["Latn", "Cyrl", "Grek"]);
  expect(wordsIn(line, "Latn")).toBe("the spoken word");
  expect(scriptsIn("1846 — 12½")).toEqual([]);
});
