import type { Face } from "#core/learn/render/face";
import { type Run, type SetLine, typeset } from "#core/learn/render/typeset";
import type { Random } from "#core/numeric/random";
import { ALPHABET, foldText } from "#core/recognise/alphabet";
import { scriptOf, shareLookAlikes } from "#core/recognise/language/scripts";
import { type FaceLibrary, FOREIGN_LETTERS, type Genre } from "./faces.ts";
import { cells } from "./figures.ts";
import type { Prose, Source } from "./prose.ts";
import { setText } from "./sorts.ts";

export interface ComposedLine extends SetLine {
  text: string;
  genre: Genre;
}

interface Word {
  text: string;
  face: Face;
}

const CHARACTERS = new Set(ALPHABET);
const GREEK_VARIANTS: Record<string, string> = { θ: "ϑ", κ: "ϰ", φ: "ϕ", ρ: "ϱ" };
const CONTRACTIONS: [RegExp, string][] = [
  [/^(et|und|&)$/, "⁊"],
  [/^p[ae]r/, "ꝑ"],
  [/^pro/, "ꝓ"],
  [/^co[nm](?=[^aeiou])/, "ꝯ"],
  [/(?<=.)us$/, "ꝰ"],
  [/(?<=.)que$/, "qꝫ"],
  [/^que/, "q\u0303"],
  [/^qui/, "q\u0365"],
  [/^pre/, "p\u0303"],
  [/([aeiou])[mn](?![aeiouy])/, "$1\u0303"],
];

const transcribe = (text: string): string => foldText(text.replace(/☒/g, "☑"));
const isKnown = (text: string): boolean => [...shareLookAlikes(transcribe(text))].every((c) => CHARACTERS.has(c));

function chooseSource(prose: Prose, genre: Genre, random: Random): Source {
  if (genre === "fraktur")
    return prose.source(random.chance(0.78) ? "de" : random.pick(["sv", "da", "fi", "cs", "nl", "en", "la"]));
  if (genre === "early") return prose.source(random.pick(["la", "la", "fr", "fr", "de", "en", "it", "nl", "es"]));
  return genre === "pins" && random.chance(0.8) ? prose.source("en") : prose.anySource(random);
}

/** A line's words with their faces. Some are in a second script, or in one that is not read. */
function chooseWords(
  prose: Prose,
  faces: FaceLibrary,
  length: number,
  random: Random,
  wanted?: Genre,
): { words: Word[]; genre: Genre; face: Face } {
  const { genre } = faces.pick(random, wanted);
  const source = chooseSource(prose, genre, random);
  const faceFor = ({ script, needed }: Source): ReturnType<FaceLibrary["pick"]> => {
    const isPlain = script === "Latn" || ["book", "modern", "sans", "typewriter"].includes(genre);
    if (script === "Grek" && (!isPlain || random.chance(0.6))) return faces.pick(random, "greek", needed);
    return faces.pick(random, isPlain ? genre : "modern", genre === "fraktur" || genre === "early" ? "" : needed);
  };
  const style = faceFor(source);
  const office = genre === "sans" || genre === "typewriter";
  const inCapitals =
    genre === "pins" ? 0.6 : genre === "display" ? 0.4 : office ? 0.22 : genre === "fraktur" ? 0.02 : 0.09;
  const emphasised = random.chance(0.15) ? 0.3 : 0;
  const words = prose.line(random, source.name, length, inCapitals).map((text) => {
    const isRoman = genre === "fraktur" && /\p{Lu}{2}/u.test(text);
    const canEmphasise = source.script === "Latn" || style.emphasis.has(source.needed[0]);
    return { text, face: canEmphasise && (isRoman || random.chance(emphasised)) ? style.emphasis : style.face };
  });
  const insert = (others: string[], face: Face): void => {
    words.splice(random.integer(0, words.length), others.length - 1, ...others.map((text) => ({ text, face })));
  };
  if (length > 12 && random.chance(source.script === "Latn" ? 0.035 : 0.2)) {
    const other = prose.source(
      random.pick(source.script === "Latn" ? ["grc", "grc", "grc", "ru"] : ["en", "de", "la", "fr"]),
    );
    insert(prose.line(random, other.name, random.integer(3, 18), 0.04), faceFor(other).face);
  }
  return { words, genre, face: style.face };
}

/** How a house spells and sets a word. */
function houseStyle(genre: Genre, random: Random): (word: Word) => string {
  const old = genre === "fraktur" || genre === "early";
  const longS = random.chance(old ? 0.9 : genre === "book" ? 0.06 : 0);
  const curly = genre !== "typewriter" && genre !== "pins" && random.chance(0.8);
  const smallE = old && random.chance(0.45);
  const contracted = genre === "early" ? random.between(0, 0.6) : old && random.chance(0.1) ? 0.2 : 0;
  const variants = random.chance(0.3);
  return ({ text, face }) => {
    const swap = (sort: string, plain: string): string => (face.has(sort) ? sort : plain);
    let word = text;
    if (curly && /\p{L}/u.test(word))
      word = word.replace(/^"/, "“").replace(/"/g, "”").replace(/^'/, "‘").replace(/'/g, "’");
    for (const [full, short] of CONTRACTIONS)
      if (contracted && random.chance(contracted)) word = word.replace(full, short).normalize();
    if (contracted) word = word.replace(/(?<=[obdp])r/, swap("ꝛ", "r"));
    if (longS) word = word.replace(/s(?=\p{Ll})/gu, swap("ſ", "s"));
    if (smallE) word = word.replace(/[äöü]/g, (vowel) => `${vowel.normalize("NFD")[0]}\u0364`);
    if (variants) word = word.replace(/[θκφρ]/g, (letter) => swap(GREEK_VARIANTS[letter], letter));
    // Fraktur's capitals are much alike, and running text holds too few of them to learn the differences.
    if (old && random.chance(0.07)) word = word.replace(/^[A-Z]/, random.pick("ABCEFGKMNOPRSTUVWZ"));
    return (word.match(/\P{M}\p{M}?/gu) ?? []).filter(isKnown).join("");
  };
}

/** Sets about `length` characters as a compositor or typist might, and gives their transcription. */
export function compose(
  prose: Prose,
  faces: FaceLibrary,
  xHeight: number,
  length: number,
  random: Random,
  wanted?: Genre,
): ComposedLine {
  const chosen = chooseWords(prose, faces, length, random, wanted);
  const { genre } = chosen;
  const isRow = genre !== "early" && random.chance(0.09);
  const label = random.chance(0.3) ? chosen.words.slice(0, 1) : [];
  const words = isRow
    ? [...label, ...cells(Math.ceil(length / 9), random).map((text) => ({ text, face: chosen.face }))]
    : chosen.words;
  const typed = genre === "typewriter" || genre === "pins";
  const spares = new Map<string, Face | undefined>();
  const spare = (character: string): Face | undefined => {
    if (!spares.has(character)) {
      const kinds: Genre[] =
        typed || genre === "sans" ? [genre, "sans", "book"] : genre === "early" ? [genre, "book"] : ["book"];
      const found = kinds.map((kind) => faces.pick(random, kind, character).face).find((face) => face.has(character));
      spares.set(character, found);
    }
    return spares.get(character);
  };
  const spell = houseStyle(genre, random);
  const tracking = random.chance(0.75) ? random.normal(0.035) : random.between(-0.1, 0.14);
  const least = genre === "early" ? 0.28 : 0.4;
  const space =
    tracking +
    (typed && chosen.face.has("n")
      ? chosen.face.glyph("n", xHeight).advance / xHeight
      : least + random.next() ** 2 * 1.1);
  const looseStops = random.chance(typed ? 0.1 : 0.4);
  const spaced = isRow ? 0 : random.chance(0.04) ? 1 : random.chance(genre === "fraktur" ? 0.2 : 0.03) ? 0.35 : 0;
  const spread = random.between(0.25, typed ? 1.2 : 0.7);
  const smallCapitals = !typed && genre !== "fraktur" && random.chance(0.05) ? random.pick([0.3, 1]) : 0;
  const ligatures = !typed && random.chance(0.8);

  const runs: Run[] = [];
  let text = "";
  let wasSpaced = false;
  const add = (run: Run): void => {
    const set = setText(run, spare, random);
    runs.push(...set.runs);
    text += set.text;
  };
  for (const { face, ...given } of words) {
    const word = spell({ ...given, face });
    if (!word) continue;
    const isSpaced = random.chance(spaced);
    const run: Run = {
      text: word,
      face,
      xHeight,
      tracking: isSpaced ? spread : tracking,
      ligatures: ligatures && !isSpaced,
    };
    const gap = (width: number): number => runs.push({ ...run, text: " ", space: width });
    if (runs.length > 0) {
      const wide = random.chance(isRow ? 0.8 : /[.:;!?]$/.test(text) ? 0.3 : 0.015) ? random.between(0.5, 3) : 0;
      gap(space * random.between(0.88, 1.15) + wide + (isSpaced || wasSpaced ? 1.2 * spread : 0));
      text += " ";
    }
    wasSpaced = isSpaced;

    const [, body, stop] = /^(.*?)([,;:!?]?)$/.exec(word) ?? [];
    if (random.chance(smallCapitals) && scriptOf(body) !== "Cyrl" && isKnown(body.toUpperCase())) {
      for (const letter of body) {
        const capital = letter.toUpperCase();
        add({ ...run, text: capital, xHeight: capital === letter ? xHeight : Math.round(0.75 * xHeight) });
      }
    } else add({ ...run, text: body });
    if (stop && looseStops) gap(random.between(0.1, stop === "," ? 0.3 : 0.7));
    add({ ...run, text: stop });
    if (!typed && random.chance(0.003))
      add({
        ...run,
        text: random.pick(["e", "er", "me", "th", "st", "r"]),
        xHeight: Math.round(0.6 * xHeight),
        raise: 1.1,
      });
    if (random.chance(isRow ? 0.02 : 0.003)) {
      gap(0.3);
      add({ ...run, text: ".".repeat(random.integer(3, 9)), tracking: random.between(0, 1.2) });
    }
  }
  return { ...typeset(runs), text: transcribe(text), genre };
}

/** Words of a script that the model does not read. */
export function composeForeign(faces: FaceLibrary, xHeight: number, length: number, random: Random): ComposedLine {
  const letters = random.pick([...FOREIGN_LETTERS, ...FOREIGN_LETTERS.slice(0, 2)]);
  const { face } = faces.pick(random, "foreign", letters[0]);
  const known = [...letters].filter((letter) => face.has(letter));
  const sorts: SetLine["sorts"] = [];
  let x = 0;
  for (let left = Math.min(length, 30); left > 0; ) {
    const word = Array.from({ length: random.integer(2, 6) }, () => random.pick(known)).join("");
    // Arabic letters join, so a word is drawn whole, from few enough that the face can keep them.
    for (const text of /\p{sc=Arab}/u.test(word) ? [arabicWord(known, random)] : word) {
      const glyph = face.glyph(text, xHeight);
      sorts.push({ text, glyph, x, y: 0 });
      x += glyph.advance;
    }
    x += 0.6 * xHeight;
    left -= word.length + 1;
  }
  return { sorts, width: x, text: "", genre: "foreign" };
}

function arabicWord(letters: string[], random: Random): string {
  const number = random.integer(1, 300);
  return Array.from(
    { length: 2 + (number % 5) },
    (_, i) => letters[((number * (i + 7) ** 3) % 307) % letters.length],
  ).join("");
}
