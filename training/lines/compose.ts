import type { Face } from "#core/learn/render/face";
import { type Run, type SetLine, typeset } from "#core/learn/render/typeset";
import type { Random } from "#core/numeric/random";
import { ALPHABET, foldText } from "#core/recognise/alphabet";
import type { Genre } from "./faces.ts";
import type { Language, Prose } from "./prose.ts";

export interface Style {
  genre: Genre;
  face: Face;
  emphasis: Face;
  xHeight: number;
}

const LANGUAGE_MIX: Language[] = ["en", "en", "en", "en", "fr", "fr", "fr", "de", "de", "es", "es", "it"];
const CHARACTERS = new Set(ALPHABET);

function printable(word: string, face: Face): string {
  return [...word].filter((sign) => face.has(sign) && [...foldText(sign)].every((c) => CHARACTERS.has(c))).join("");
}

/** Sets about `length` characters as a compositor or typist might, and gives their transcription. */
export function compose(prose: Prose, style: Style, length: number, random: Random): SetLine & { text: string } {
  const { genre, xHeight } = style;
  const typed = genre === "typewriter";
  const other = genre !== "fraktur" && random.chance(0.28) ? prose.otherLanguage(random) : undefined;
  const usual = genre === "fraktur" && random.chance(0.9) ? "de" : random.pick(LANGUAGE_MIX);
  const language = other?.letters.every((letter) => style.face.has(letter)) ? other : usual;
  const longS = random.chance(genre === "fraktur" ? 0.9 : genre === "book" ? 0.04 : 0);
  const curly = !typed && random.chance(0.8);
  const tracking = random.chance(0.75) ? random.normal(0.035) : random.between(-0.1, 0.14);
  const space = tracking + (typed ? style.face.glyph("n", xHeight).advance / xHeight : 0.42 + random.next() ** 2 * 1.1);
  const looseStops = random.chance(typed ? 0.1 : 0.4);
  const spaced = random.chance(0.04) ? 1 : random.chance(genre === "fraktur" ? 0.2 : 0.03) ? 0.35 : 0;
  const spread = random.between(0.25, typed ? 1.2 : 0.7);
  const emphasised = random.chance(0.15) ? 0.3 : 0;
  const smallCapitals = !typed && genre !== "fraktur" && random.chance(0.05) ? random.pick([0.3, 1]) : 0;
  const ligatures = !typed && random.chance(0.8);

  const runs: Run[] = [];
  let text = "";
  let wasSpaced = false;
  for (let word of prose.line(
    random,
    language,
    length,
    genre === "sans" || typed ? 0.22 : genre === "fraktur" ? 0.02 : 0.1,
  )) {
    const wholeWordInCapitals = genre === "fraktur" && /\p{Lu}{2}/u.test(word);
    const face = wholeWordInCapitals || random.chance(emphasised) ? style.emphasis : style.face;
    if (curly) word = word.replace(/^"/, "“").replace(/"/g, "”").replace(/^'/, "‘").replace(/'/g, "’");
    if (longS && face.has("ſ")) word = word.replace(/s(?=\p{Ll})/gu, "ſ");
    // Fraktur's capitals are much alike, and running text holds too few of them to learn the differences.
    if (genre === "fraktur" && random.chance(0.07)) word = word.replace(/^\p{Lu}/u, random.pick("ABCEFGKMNOPRSTUVWZ"));
    word = printable(word, face);
    if (!word) continue;
    const isSpaced = random.chance(spaced);
    const run: Run = {
      text: word,
      face,
      xHeight,
      tracking: isSpaced ? spread : tracking,
      ligatures: ligatures && !isSpaced,
    };
    const gap = (width: number): Run => ({ ...run, text: " ", space: width });
    if (runs.length > 0) {
      const wide = random.chance(/[.:;!?]$/.test(text) ? 0.3 : 0.015) ? random.between(0.5, 3) : 0;
      runs.push(gap(space * random.between(0.88, 1.15) + wide + (isSpaced || wasSpaced ? 1.2 * spread : 0)));
    }
    wasSpaced = isSpaced;

    const [, body, stop] = /^(.*?)([,;:!?]?)$/.exec(word) ?? [];
    if (random.chance(smallCapitals) && printable(body.toUpperCase(), face) === body.toUpperCase()) {
      for (const letter of body) {
        const capital = letter.toUpperCase();
        runs.push({ ...run, text: capital, xHeight: capital === letter ? xHeight : Math.round(0.75 * xHeight) });
      }
      word = word.toUpperCase();
    } else {
      runs.push({ ...run, text: body });
    }
    if (stop && looseStops) runs.push(gap(random.between(0.1, stop === "," ? 0.3 : 0.7)));
    runs.push({ ...run, text: stop });
    if (!typed && random.chance(0.006)) {
      const call = printable(random.pick(["1", "2", "3", "4", "e", "er", "me", "12", "(1)", "th"]), face);
      runs.push({ ...run, text: call, xHeight: Math.round(0.6 * xHeight), raise: 1.1 });
      word += call;
    }
    if (random.chance(0.003)) {
      const leader = ".".repeat(random.integer(3, 9));
      runs.push(gap(0.3), { ...run, text: leader, tracking: random.between(0, 1.2) });
      word += leader;
    }
    text += ` ${word}`;
  }
  return { ...typeset(runs), text: foldText(text) };
}
