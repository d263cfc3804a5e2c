import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Random } from "#core/numeric/random";
import { readWordLists, type WordList } from "./word-lists.ts";

export const LANGUAGES = ["en", "fr", "de", "es", "it"] as const;
export type Language = (typeof LANGUAGES)[number];

export function readProse(corpus: string, language: Language): string {
  return gunzipSync(readFileSync(join(corpus, "text", `${language}.txt.gz`))).toString();
}

/** What novels lack and archives hold. 9 stands for a digit, A for a capital, a for a letter and w for a word. */
const FIGURES =
  `9 99 999 9999 1999 1899 99. 9. 9) (9) (99) [9] 99, 9,999 99,999 9.99 99.9 .99 99% 9.9% $99 $9,999.99 £99 99€ 99¢
  9/99/99 99/99 99-99 999-9999 (999) 9:99 99.99.1999 1999-99 999999 99999999 99999-9999 No. Nr. n° N° §9 § ¶ #99 9° 9½ 9¼ 9¾ 9×9
  ±9 +9 = < > A. A. A.A. A.-A. AA AAA A9 AA-999 A/A (a) a) a. a.a. p. pp. &c. & & w/w w-w (w) (w w) [w] {w} "w" “w w” ‘w’ «w» „w“
  *w *) w*) w* w† w†) †) ††) **) w**) * † • — — – w: w; w! w? ¿w? ¡w! w@w.aaa w© w® w_w w\\w | w... w—w w's I II III IV VI VII IX XI XIV XVIII XX iii iv xii l' I'`.split(
    /\s+/,
  );

/** Draws the words of one line. */
export class Prose {
  private readonly words: Record<string, string[]>;
  private lists: WordList[] | undefined;

  constructor(corpus: string) {
    const split = (language: Language): string[] =>
      readProse(corpus, language).replace(/_/g, "").replace(/--/g, "—").split(/\s+/);
    this.words = Object.fromEntries(LANGUAGES.map((language) => [language, split(language)]));
  }

  /** One of the languages that have only a word list. */
  otherLanguage(random: Random): WordList {
    this.lists ??= readWordLists();
    return random.pick(this.lists);
  }

  line(random: Random, language: Language | WordList, length: number, inCapitals = 0.12): string[] {
    const source =
      typeof language === "string" ? this.words[language] : Array.from({ length: 240 }, () => language.draw(random));
    const figures = random.chance(0.2) ? random.between(0.2, 0.8) : 0.03;
    // Long, rare words in no order, so that the network learns shapes and leaves spelling to the n-gram.
    const scattered = random.chance(0.2);
    const scrambled = random.chance(0.04);
    const capitals = random.chance(inCapitals);
    const titled = random.chance(0.12) ? 0.8 : 0.03;
    const words: string[] = [];
    for (let at = random.integer(0, source.length - 200), used = 0; used < length; at++) {
      let word = scattered ? this.longWord(random, source) : source[at];
      if (scrambled) word = word.replace(/\p{L}/gu, () => random.pick("abcdefghijklmnopqrstuvwxyzJKQXYZ"));
      if (random.chance(titled)) word = word.replace(/^\p{Ll}/u, (first) => first.toUpperCase());
      if (capitals || random.chance(0.01)) word = word.toUpperCase();
      if (random.chance(figures)) word = this.figure(random, source);
      words.push(word);
      used += word.length + 1;
    }
    const last = words[words.length - 1];
    if (/^\p{L}{5,}/u.test(last) && random.chance(0.3))
      words[words.length - 1] = `${last.slice(0, random.integer(2, 5))}-`;
    return words;
  }

  private longWord(random: Random, source: string[]): string {
    const [a, b] = [random.pick(source), random.pick(source)];
    return a.length > b.length ? a : b;
  }

  private figure(random: Random, source: string[]): string {
    const pattern = random.pick(FIGURES);
    if (/^(No\.|Nr\.)$/.test(pattern)) return pattern;
    return pattern.replace(/[9Aaw]/g, (kind) => {
      if (kind === "w") return random.pick(source).replace(/\P{L}/gu, "");
      if (kind === "9") return String(random.integer(0, 9));
      return String.fromCharCode(kind.charCodeAt(0) + random.integer(0, 25));
    });
  }
}
