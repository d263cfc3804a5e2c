/** Gives a figure back the sign or the point that its ink has and its reading lacks. */
import { enclose, type Rect } from "../../regions/boxes.ts";
import { heightOf, middleX, middleY, widthOf } from "../frame.ts";
import type { Phrase } from "./phrases.ts";

/** The runs of ink that follow one another along a phrase. The parts of a colon or a per cent sign make one. */
export function charactersOf({ glyphs }: Phrase): Rect[] {
  const characters: Rect[] = [];
  for (const glyph of glyphs) {
    const last = characters.at(-1);
    if (last && middleX(glyph) <= last.right) characters[characters.length - 1] = enclose([last, glyph]);
    else characters.push(glyph);
  }
  return characters;
}

/** A figure's points and commas, each by the number of digits after it. */
function separatorsOf(text: string): Map<number, string> {
  const found = [...text.matchAll(/(?<=\d)-(?=\d)|[.,·](?=\d)/g)];
  return new Map(found.map(({ 0: sign, index }) => [text.slice(index).replace(/\D/g, "").length, sign]));
}

/**
 * A speck must not become a decimal point, so the ink only says where one may be. It is written when most figures of the
 * column have the same one in the same place.
 */
export function withSigns(text: string, phrase: Phrase, column: string[]): string {
  const [, sign, body] = /^([-−–—]?)([\d.,· -]*\d)$/.exec(text) ?? [];
  if (!body) return text;
  const { size, baseline } = phrase;
  const characters = charactersOf(phrase);
  const isDigit = (box: Rect): boolean => heightOf(box) > 0.85 * size;
  const digits = body.replace(/\D/g, "");
  if (characters.filter(isDigit).length !== digits.length) return text;

  const [first] = characters;
  const rise = (baseline - middleY(first)) / size;
  const isMinus =
    heightOf(first) < 0.35 * size &&
    widthOf(first) > Math.max(0.35 * size, 1.8 * heightOf(first)) &&
    rise > 0.3 &&
    rise < 1;
  const read = separatorsOf(body.replaceAll(" ", ""));
  const others = column.map((other) => ({ length: other.replace(/\D/g, "").length, separators: separatorsOf(other) }));
  let [rebuilt, after, changed] = ["", digits.length, isMinus && !sign];
  for (const box of characters.slice(Number(isMinus))) {
    if (isDigit(box)) {
      rebuilt += digits[digits.length - after--];
      continue;
    }
    if (after === 0 || /\D$/.test(rebuilt)) continue;
    const long = others.filter(({ length, separators }) => length > after || separators.has(after));
    const usual = [".", ",", "·"].find(
      (one) => long.filter(({ separators }) => separators.get(after) === one).length > Math.max(1, long.length / 2),
    );
    changed ||= !!usual && usual !== read.get(after);
    rebuilt += usual ?? read.get(after) ?? "";
  }
  const keepsAll = [...read.keys()].every(
    (place) => separatorsOf(rebuilt).has(place) || (isMinus && place === digits.length),
  );
  return changed && keepsAll ? (sign || (isMinus ? "-" : "")) + rebuilt : text;
}
