import type { Random } from "#core/numeric/random";
import { ALPHABET } from "#core/recognise/alphabet";
import { canBeIn, inScript, type Script, scriptOf } from "#core/recognise/language/scripts";
import { readText } from "../prepare/folder.ts";
import { figure } from "./figures.ts";

/** Each text's share of the rendered lines. Those that end in `.words` are spelling dictionaries. */
const SHARES = `en:24 fr:10 de:8 es:4 it:4 la:3 pt:2 nl:1.5 pl:2 cs:2 hu:2 ro:1.5 sl:1 sv:1.5 da:1 fi:1 tr:2 ru:4 ru-old:5 uk:2.5 sr:2.5 grc:9 el:3
  bg.words:1 ca.words:0.3 da.words:0.5 hr.words:0.5 is.words:0.5 lt.words:0.6 lv.words:0.6 nl.words:0.5 sk.words:0.6 tr.words:1`;
const SOURCES = SHARES.split(/\s+/).map((entry) => ({
  name: entry.split(":")[0],
  weight: Number(entry.split(":")[1]),
}));

/** The languages whose letters the commonest faces all have. */
export const LANGUAGES = ["en", "fr", "de", "es", "it"] as const;

export interface Source {
  name: string;
  script: Script;
  text: string;
  /** For each letter beyond ASCII, places where it stands, so that rare ones can be drawn often. */
  places: number[][];
  /** The letters that a face must have. */
  needed: string;
}

const PLACES_KEPT = 300;
/** A letter that is rarer than this belongs to foreign names. */
const NATIVE = 0.0008;

function openSource(name: string): Source {
  const text = readText(`text/${name}`);
  const script = scriptOf(text.slice(0, 2000)) ?? "Latn";
  const known = new Set(ALPHABET.replace(/./g, (letter) => inScript(letter, script)));
  const sample = text.slice(0, 600_000);
  const letters = new Map<string, number[]>();
  for (const { 0: letter, index } of sample.matchAll(/[^\P{L}a-zA-Z]/gu)) {
    if (known.has(letter)) letters.get(letter)?.push(index) ?? letters.set(letter, [index]);
  }
  const native = [...letters].filter(([, places]) => places.length > NATIVE * sample.length);
  return {
    name,
    script,
    text,
    places: [...letters.values()].filter((places) => places.length >= 4).map((places) => places.slice(0, PLACES_KEPT)),
    needed: native
      .map(([letter]) => letter)
      .join("")
      .replace(/[ꝫẽũ]/g, ""),
  };
}

function wordAt(text: string, at: number): string {
  return text
    .slice(text.lastIndexOf(" ", at) + 1, (text.indexOf(" ", at + 1) + 1 || text.length) - 1)
    .trim()
    .slice(0, 24);
}

const alphabets = new Map<Script, string[]>();

/** A script's letters beyond ASCII. Some are in none of the texts. */
function lettersOf(script: Script): string[] {
  const letters =
    alphabets.get(script) ?? [...ALPHABET].filter((c) => c > "z" && /\p{L}/u.test(c) && canBeIn(c, script));
  alphabets.set(script, letters);
  return letters.map((letter) => inScript(letter, script));
}

function withLetter(word: string, letter: string, random: Random): string {
  const at = letter === letter.toLowerCase() ? random.integer(0, word.length - 1) : 0;
  return word.slice(0, at) + letter + word.slice(at + 1);
}

/** Draws the words of lines. */
export class Prose {
  private readonly sources = new Map<string, Source>();

  source(name: string): Source {
    const source = this.sources.get(name) ?? openSource(name);
    this.sources.set(name, source);
    return source;
  }

  anySource(random: Random): Source {
    return this.source(random.weighted(SOURCES).name);
  }

  line(random: Random, language: string, length: number, inCapitals = 0.12): string[] {
    const { text, places, script } = this.source(language);
    const anyWord = (): string => wordAt(text, random.integer(0, text.length - 1));
    const plainWord = (): string => wordAt(this.source("en").text, random.integer(0, 500_000)).replace(/\P{L}/gu, "");
    const start = random.integer(0, text.length - 20 * length - 200);
    const running = text
      .slice(start, start + 4 * length + 100)
      .split(" ")
      .slice(1);
    const figures = random.chance(0.28) ? random.between(0.2, 0.8) : 0.03;
    // Long words and rare letters in no order, so that the network learns shapes and leaves spelling to the n-gram.
    const scattered = random.chance(0.25);
    const scrambled = script === "Latn" && random.chance(0.05);
    const seeded = random.chance(script === "Latn" ? 0.02 : 0.08);
    const capitals = random.chance(inCapitals);
    const titled = random.chance(0.12) ? 0.8 : 0.03;
    const locale = language.slice(0, 2) === "tr" ? "tr" : script === "Grek" ? "el" : undefined;
    const words: string[] = [];
    for (let at = 0, used = 0; used < length; at++) {
      let word = running[at] ?? anyWord();
      if (scattered && places.length > 0 && random.chance(language === "en" ? 0.03 : places.length < 25 ? 0.3 : 0.55))
        word = wordAt(text, random.pick(random.pick(places)));
      else if (scattered) word = [anyWord(), anyWord()].sort((a, b) => b.length - a.length)[0];
      if (seeded && random.chance(0.6)) word = withLetter(word, random.pick(lettersOf(script)), random);
      if (scrambled) word = word.replace(/\p{L}/gu, () => random.pick("abcdefghijklmnopqrstuvwxyzJKQXYZ"));
      if (random.chance(titled))
        word = word.replace(/^\p{Ll}/u, (first) =>
          locale === "tr" ? first.toLocaleUpperCase(locale) : first.toUpperCase(),
        );
      if (capitals || random.chance(0.01)) word = locale ? word.toLocaleUpperCase(locale) : word.toUpperCase();
      if (random.chance(figures))
        word = figure(script === "Latn" || random.chance(0.3) ? plainWord : () => "9", random);
      words.push(...word.split(" "));
      used += word.length + 1;
    }
    const last = words[words.length - 1];
    if (/^\p{L}{5,}/u.test(last) && random.chance(0.3))
      words[words.length - 1] = `${last.slice(0, random.integer(2, 5))}-`;
    return words;
  }
}
