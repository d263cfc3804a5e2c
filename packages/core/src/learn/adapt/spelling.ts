import { tally } from "../../numeric/choose.ts";
import { foldText } from "../../recognise/alphabet.ts";

/** Letters that the shipped model writes in their modern form. A user who keys them wants them read. */
export const HISTORIC_LETTERS = "ſꝛ";
/** Unicode's noncharacters, which no text holds and no normal form changes. */
const STAND_INS = { first: 0xfdd0, count: 32 };
export const MOST_KEPT = STAND_INS.count - HISTORIC_LETTERS.length;
/** A character seen less often cannot be learnt. */
const LEAST_SIGHTINGS = 3;

/** Spells a text as Galley writes, except that the characters in `keep` stay as they are. */
export function spell(text: string, keep: string): string {
  const kept = [...keep];
  const visible = text.replace(/\u00ad(?=\s*$)/, "-").replace(/\p{Cf}/gu, "");
  const hidden = visible.replace(/./gu, (character) =>
    kept.includes(character) ? String.fromCharCode(STAND_INS.first + kept.indexOf(character)) : character,
  );
  return foldText(hidden).replace(/[\ufdd0-\ufdef]/g, (standIn) => kept[standIn.charCodeAt(0) - STAND_INS.first] ?? "");
}

/** The characters of the lines that an alphabet lacks, parted by whether they can be learnt. */
export function unseenCharacters(lines: string[], alphabet: string): { added: string; rare: string } {
  const unseen = tally(lines.flatMap((line) => [...line])).filter(([character]) => !alphabet.includes(character));
  // An alphabet holds one UTF-16 unit for each class.
  const learnable = ([character, count]: [string, number]): boolean =>
    count >= LEAST_SIGHTINGS && character.length === 1;
  const spelt = (entries: [string, number][]): string => entries.map(([character]) => character).join("");
  return { added: spelt(unseen.filter(learnable)), rare: spelt(unseen.filter((entry) => !learnable(entry))) };
}
