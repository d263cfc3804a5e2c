/** What someone typed, as SQLite's full-text index understands it. */
import { JOINT, termsOf } from "./fold.ts";

/** Terms that must follow one another. A lone word is a phrase of one. */
export interface Phrase {
  /** The terms as typed, and then each near miss that some page has. */
  spellings: string[][];
  /** Whether the last term may run on. */
  isPrefix: boolean;
}

/** A page must have every phrase. */
export type TextQuery = Phrase[];

/** Shorter words have too many neighbours. */
const LEAST_NEAR_LENGTH = 4;
const MOST_SPELLINGS = 200;
const ALPHABETS = [
  "abcdefghijklmnopqrstuvwxyz0123456789",
  "абвгдежзиіклмнопрстуфхцчшщъыьэюяє",
  "αβγδεζηθικλμνξοπρστυφχψω",
];
/** Misreadings that change two letters at once. */
const CONFUSIONS = ["rn m", "in m", "ni m", "cl d", "vv w", "ii u", "ii n", "ri n", "li h", "li b", "ff ss"].flatMap(
  (pair) => [pair.split(" "), pair.split(" ").reverse()],
);

/** Words are parted by spaces, a phrase stands in quotation marks, and a closing * lets a word run on. */
export function parseQuery(typed: string): TextQuery {
  const parts = typed.replace(/[“”„«»]/g, '"').match(/"[^"]*"?\*?|[^\s"]+/g) ?? [];
  const phrases = parts.map((part) => ({ spellings: [termsOf(part)], isPrefix: /\*"?$/.test(part) }));
  return phrases.filter(({ spellings }) => spellings[0].length > 0);
}

/** The term, and every word that is one letter, one swap or one common misreading away from it. */
export function neighboursOf(term: string): string[] {
  if (term.length < LEAST_NEAR_LENGTH || /\p{Cs}|[\u{10000}-\u{10ffff}]/u.test(term)) return [term];
  const letters = ALPHABETS.filter((alphabet) => [...term].some((letter) => alphabet.includes(letter))).join("");
  const found = new Set([term]);
  for (let i = 0; i <= term.length; i++) {
    const [head, tail] = [term.slice(0, i), term.slice(i)];
    found.add(head + tail.slice(1)).add(head + tail.slice(1, 2) + tail.slice(0, 1) + tail.slice(2));
    for (const [from, to] of CONFUSIONS) if (tail.startsWith(from)) found.add(head + to + tail.slice(from.length));
    for (const letter of letters) found.add(head + letter + tail).add(head + letter + tail.slice(1));
  }
  return [...found];
}

/** Terms hold only letters and digits, so nothing that is typed can be taken for the index's own syntax. */
function spellingExpression(terms: string[], isPrefix: boolean): string {
  const quoted = (some: string[], runsOn: boolean): string => `"${some.join(" ")}"${runsOn ? " *" : ""}`;
  // A line may end at the hyphen or space between two terms, which the index then holds as one word.
  const broken = terms.slice(1).map((second, i) => {
    const joint = quoted([terms[i] + JOINT + second], isPrefix && i === terms.length - 2);
    return `(${quoted(terms.toSpliced(i, 2, terms[i] + second), isPrefix)} AND ${joint})`;
  });
  return [quoted(terms, isPrefix), ...broken].join(" OR ");
}

export function matchExpression(query: TextQuery): string {
  const either = ({ spellings, isPrefix }: Phrase): string =>
    spellings.map((terms) => spellingExpression(terms, isPrefix)).join(" OR ");
  return query.map((phrase) => `(${either(phrase)})`).join(" AND ");
}

/**
 * Adds near misses. A phrase is grown term by term, and only in ways that some page has.
 * @param present Says which of some match expressions any page fits.
 */
export function withNearMisses(query: TextQuery, present: (expressions: string[]) => boolean[]): TextQuery {
  const keep = (spellings: string[][], isPrefix: boolean): string[][] => {
    const fits = present(spellings.map((terms) => spellingExpression(terms, isPrefix)));
    return spellings.filter((_, i) => i === 0 || fits[i]).slice(0, MOST_SPELLINGS);
  };
  return query.map(({ spellings: [terms], isPrefix }) => {
    let spellings: string[][] = [[]];
    for (const [i, term] of terms.entries()) {
      const runsOn = isPrefix && i === terms.length - 1;
      const near = keep(
        neighboursOf(term).map((word) => [word]),
        runsOn,
      );
      spellings =
        i === 0
          ? near
          : keep(
              spellings.flatMap((start) => near.map((word) => [...start, ...word])),
              runsOn,
            );
    }
    return { spellings, isPrefix };
  });
}
