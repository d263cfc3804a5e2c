import { readFileSync } from "node:fs";
import type { Random } from "#core/numeric/random";
import { ALPHABET } from "#core/recognise/alphabet";

/** Languages for which there is no running text, and whose letters are learnt from spelling dictionaries. */
const DICTIONARIES =
  "ca cs_CZ da_DK hr_HR hu_HU is_IS lt_LT lv_LV nl pl_PL pl_PL pt_PT pt_PT ro_RO sk_SK sl_SI sv_SE tr_TR";
const FOLDER = "/usr/share/hunspell";
/** An accented letter in fewer of a dictionary's words than this share belongs to foreign names. */
const NATIVE = 0.001;

export interface WordList {
  /** The accented letters, which a face must have. */
  letters: string[];
  draw: (random: Random) => string;
}

function readWordList(name: string): WordList {
  const encoding = /^SET (\S+)/m.exec(readFileSync(`${FOLDER}/${name}.aff`, "latin1"))?.[1].replace("ISO8", "ISO-8");
  const entries = new TextDecoder(encoding).decode(readFileSync(`${FOLDER}/${name}.dic`));
  const words = entries.match(/^\p{Script=Latin}{2,11}(?=[/\s])/gmu) ?? [];
  const having = (ALPHABET.match(/[^\P{Ll}a-z]/gu) ?? []).map((letter) => ({
    letter,
    words: words.filter((word) => word.includes(letter)),
  }));
  const native = having.filter((entry) => entry.words.length > NATIVE * words.length);
  return {
    letters: native.map((entry) => entry.letter),
    draw: (random) =>
      random.pick(native.length > 0 && random.chance(0.6) ? random.pick(native).words : words) +
      (random.chance(0.12) ? random.pick(",,.") : ""),
  };
}

export function readWordLists(): WordList[] {
  return DICTIONARIES.split(" ").map(readWordList);
}
