import { expect, test } from "vitest";
import { Dictionary, wordHash } from "../recognise/language/dictionary.ts";
import { elect, settleTwins } from "./spell.ts";

const dictionary = new Dictionary(new Uint8Array(Uint32Array.from(["good", "island", "hall"], wordHash).sort().buffer));
const read = (text: string, confidence = 0.8) => ({ text, confidence, errors: 0 });

test("agreeing readings outvote a surer one, and a missing letter is not rewarded", () => {
  expect(elect([read("Hail", 0.9), read("Hale", 0.7), read("HALE", 0.75)], undefined).text).toBe("HALE");
  expect(elect([read("133", 0.95), read("A133", 0.7)], undefined).text).toBe("A133");
  expect(elect([read("Hail", 0.8), read("Hall", 0.7)], dictionary).text).toBe("Hall");
  expect(elect([read("")], dictionary)).toBeUndefined();
});

test.each([
  ["G00D", "GOOD"],
  ["lsland", "Island"],
  ["HaIl", "Hall"],
])("%s is settled as %s, and the reading is kept", (raw, text) => {
  expect(settleTwins(read(raw), dictionary)).toMatchObject({ text, raw });
});

test.each(["B00K", "2000", "Hall"])("%s stays as it was read", (text) => {
  expect(settleTwins(read(text), dictionary)).toEqual(read(text));
});
