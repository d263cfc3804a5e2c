/** The form in which text is indexed and sought: no case, accents, long s, ligatures or punctuation. */
import type { Line } from "@galley/core/result";

/** In folded text: a line that ends within a word, and one that ends between the parts of a compound. */
export const [BREAK, COMPOUND] = ["~", "^"];
/** Everything in folded text that is no part of a term, for use in a character class. */
export const GAPS = " .\\n~^";
/** Joins the two parts of a broken word in the index. SQLite takes it for a letter, and folding never leaves one. */
export const JOINT = "·";

/** Characters on each side of a broken compound that a phrase through it can reach. */
const AROUND = 80;
/** Unicode's own hyphen, which stands for one that belongs to its word. */
const HARD_HYPHEN = "\u2010";
/** Blackletter's double hyphen is transcribed in several ways. */
const LINE_END_HYPHEN = /[-\u2010\u2011\u00ad¬⸗=](?=\n\p{L})(?<=[\p{L}\p{M}].)/gu;
/** Letters that Unicode does not take apart. */
const SPELLINGS: Record<string, string> = {
  ...{ ß: "ss", æ: "ae", œ: "oe", ø: "o", đ: "d", ł: "l", ı: "i", ꝛ: "r", ς: "σ" },
  // Russian before 1918.
  ...{ ѣ: "е", ѳ: "ф" },
};
const SPELT = new RegExp(`[${Object.keys(SPELLINGS).join("")}]`, "g");

/** A page's text with one space between words, so that the nth word of a line can be found again on the scan. */
export function searchableText(lines: Pick<Line, "text" | "hardHyphen">[]): string {
  const texts = lines.map(({ text, hardHyphen }) => (hardHyphen ? text.replace(/-$/, HARD_HYPHEN) : text));
  return texts.map((text) => text.replace(/\s+/g, " ").trim()).join("\n");
}

function foldLetters(letters: string): string {
  const plain = letters.normalize("NFKD").toLowerCase();
  return plain.replace(SPELT, (letter) => SPELLINGS[letter]).replace(/[^\p{L}\p{N}]/gu, "");
}

/** Spaces and line ends stay as they are. All other punctuation becomes a full stop, or one of the two breaks. */
export function fold(text: string): string {
  const marked = text.replace(/[~^]/g, ".").replace(LINE_END_HYPHEN, (hyphen, at) => {
    const isCompound = hyphen === HARD_HYPHEN || /^\p{Ll}.\n\p{Lu}/u.test(text.slice(at - 1, at + 3));
    return isCompound ? COMPOUND : BREAK;
  });
  return marked
    .replace(/[^ \n~^.a-zA-Z0-9]/gu, (sign) => (/[\p{L}\p{N}\p{M}]/u.test(sign) ? foldLetters(sign) : "."))
    .toLowerCase();
}

export function termsOf(text: string): string[] {
  return fold(text)
    .split(new RegExp(`[${GAPS}]+`))
    .filter(Boolean);
}

/**
 * The index's two columns. `running` has broken words made whole. `broken` says where they were broken, and repeats
 * the text around a broken compound with its parts apart.
 */
export function indexedForm(text: string): { running: string; broken: string } {
  const folded = fold(text);
  const broken = [...folded.matchAll(/[~^]\n/g)].flatMap(({ index }) => {
    const [before, after] = [folded.slice(Math.max(0, index - AROUND), index), folded.slice(index + 2, index + AROUND)];
    const start = Math.max(...[" ", ".", "\n"].map((gap) => before.lastIndexOf(gap))) + 1;
    const joint = before.slice(start) + JOINT + /^[^ .\n~^]*/.exec(after)?.[0];
    if (folded[index] === BREAK) return [joint];
    // The words at either end may have been cut.
    const words = `${before} ${after}`.replaceAll(`${BREAK}\n`, "").split(/[ \n]/);
    return [joint, ...words.slice(Number(index > AROUND), index + AROUND < folded.length ? -1 : undefined), JOINT];
  });
  return { running: folded.replace(/[~^]\n/g, ""), broken: broken.join(" ") };
}
