/** Letters that look alike in Latin, Cyrillic and Greek are one class to the print network. The word decides which is meant. */

/** ISO 15924 codes. */
export const SCRIPTS = ["Latn", "Cyrl", "Grek"] as const;
export type Script = (typeof SCRIPTS)[number];

/** Each has a Latin, a Cyrillic and a Greek letter, or a dash for none. The first letter is the network's class. */
const TWINS =
  "aа- cс- eе- iі- jј- oоο pр- xх- yу- ëё- ïї- µ-μ AАΑ BВΒ CС- EЕΕ HНΗ IІΙ JЈ- KКΚ MМΜ N-Ν OОΟ PРΡ TТΤ XХΧ Y-Υ Z-Ζ ËЁ- ÏЇΪ -ГΓ -ПΠ -ФΦ";
/** Letters with classes of their own that are alike in some faces, italics above all. */
const NEAR_TWINS =
  "uиυ nпη mт- rг- bь- kкκ gд- hн- v-ν a-α p-ρ x-χ i-ι y-γ w-ω t-τ e-ε ó-ό ò-ὸ í-ί á-ά ß-β YУ- -лλ -фφ -бδ -пπ -ЛΛ -ДΔ -ѲΘ -ѳθ 3з- 3З-";

/** For each script, the letter that it has for another script's. */
function spellingsOf(table: string): Map<string, string>[] {
  const rows = table.split(" ").map((row) => [...row]);
  return SCRIPTS.map(
    (_, i) =>
      new Map(rows.flatMap((row) => (row[i] === "-" ? [] : row.filter((c) => c !== "-").map((c) => [c, row[i]])))),
  );
}

const twins = spellingsOf(TWINS);
const nearTwins = spellingsOf(NEAR_TWINS);
const classes = new Map(
  TWINS.split(" ").flatMap((row) => [...row.replace(/-/g, "")].map((letter, _, all) => [letter, all[0]] as const)),
);
const LETTERS = [/\p{sc=Latn}/u, /\p{sc=Cyrl}/u, /\p{sc=Grek}/u];
const RUNS = SCRIPTS.map((script) => new RegExp(`\\p{sc=${script}}[\\p{sc=${script}}\\p{M}']*`, "gu"));
/** The blocks of Greek and Cyrillic. */
export const BEYOND_LATIN = /[\u0370-\u052f\u1f00-\u1fff]/;
const ROMAN_NUMERAL = /^(?=..|X)X{0,3}(IX|I{0,3})$/;

/** Spells a text in the network's classes. */
export function shareLookAlikes(text: string): string {
  return text.replace(/[\u0370-\u045f]/g, (letter) => classes.get(letter) ?? letter);
}

/** The letter that a class stands for in a script, or the class itself. */
export function inScript(letter: string, script: Script): string {
  return twins[SCRIPTS.indexOf(script)].get(letter) ?? letter;
}

/** Whether a class can stand for a letter of a script. The micro sign is rare beside Greek's mu, so it counts as Greek. */
export function canBeIn(letter: string, script: Script): boolean {
  return LETTERS[SCRIPTS.indexOf(script)].test(inScript(letter, script));
}

/** The scripts of a text's letters, commonest first. */
export function scriptsIn(text: string): Script[] {
  if (!BEYOND_LATIN.test(text)) return LETTERS[0].test(text) ? ["Latn"] : [];
  const counts = RUNS.map((runs) => text.match(runs)?.join("").length ?? 0);
  const countOf = (script: Script): number => counts[SCRIPTS.indexOf(script)];
  return SCRIPTS.filter(countOf).sort((a, b) => countOf(b) - countOf(a));
}

export function scriptOf(text: string): Script | undefined {
  return scriptsIn(text).at(0);
}

/** A text's words in one script, with single spaces between them and no signs or figures. */
export function wordsIn(text: string, script: Script): string {
  return text.match(RUNS[SCRIPTS.indexOf(script)])?.join(" ") ?? "";
}

/** The scripts that a run of letters could be in: those that leave the fewest of its letters foreign. */
function fittingScripts(run: string): Script[] {
  const misfits = SCRIPTS.map((_, i) => {
    let total = 0;
    for (const letter of run) {
      if (!LETTERS[i].test(letter) && !twins[i].has(letter)) total += nearTwins[i].has(letter) ? 1 : 1.5;
    }
    return total;
  });
  const least = Math.min(...misfits);
  return SCRIPTS.filter((_, i) => misfits[i] === least);
}

function respell(run: string, script: Script): string {
  const i = SCRIPTS.indexOf(script);
  return run.replace(/./g, (c) => twins[i].get(c) ?? (LETTERS[i].test(c) ? c : (nearTwins[i].get(c) ?? c)));
}

/**
 * Gives a function that spells a word of a line, by its index, in one script for each run of letters. A run of look-alikes
 * alone follows the nearest runs that leave no choice, and `usual` where those disagree or are missing.
 */
export function lineSpeller(words: string[], usual: Script = "Latn"): (spelling: string, index: number) => string {
  const settled = words.map((word) => {
    const fitting = fittingScripts(word.replace(/\P{L}/gu, ""));
    return fitting.length === 1 ? fitting[0] : undefined;
  });
  return (spelling, index) =>
    spelling.replace(/\p{L}+/gu, (run) => {
      if (ROMAN_NUMERAL.test(run)) return run;
      const fitting = fittingScripts(run);
      const before = settled.slice(0, index).findLast(Boolean);
      const after = settled.slice(index + 1).find(Boolean);
      const around = before && after && before !== after ? undefined : (before ?? after);
      const wanted = [settled[index], around, usual, before, after].find(
        (script) => script && fitting.includes(script),
      );
      return respell(run, wanted ?? fitting[0]);
    });
}
