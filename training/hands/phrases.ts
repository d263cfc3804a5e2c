/** The text of rendered lines: running prose, with the dates, names and figures that letters and registers add. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Random } from "#core/numeric/random";
import { foldText } from "#core/recognise/alphabet";
import { HAND_ALPHABET, type Language } from "./prepared.ts";

/** The real lines are nearly all French, so the rendered ones seldom are. */
const SHARES: { language: Language; weight: number; months: string; titles: string }[] = [
  {
    language: "en",
    weight: 46,
    months:
      "January Jan. February Feb. March Mar. April May June July August Aug. September Sept. October Oct. November Nov. December Dec.",
    titles: "Mr. Mrs. Mr Mrs Miss Dr. Prof. Rev. Hon. Capt. St. Dear Esq.",
  },
  {
    language: "it",
    weight: 22,
    months: "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    titles: "Sig. Sig.ra Don S. Dott. Ill.mo Cav. V.S.",
  },
  {
    language: "de",
    weight: 13,
    months: "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    titles: "Herr Frau Hr. Dr. Frl. St.",
  },
  {
    language: "es",
    weight: 12,
    months: "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    titles: "Sr. Sra. Don Doña D. Dr.",
  },
  {
    language: "fr",
    weight: 7,
    months: "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    titles: "M. Mr Mme Mlle Dr St",
  },
];

/** 9 stands for a digit, A for a capital, M for a month, N for a name and T for a title. */
const PATTERNS =
  `9|99|999|9999|1899|1999|1799|99.|9)|(99)|9,999|9.99|99%|$99|£99|9/99/99|99-99|No. 99|n° 9|§ 9|9½|99°|&|&|&c.|+|=|*|M 99, 1999
|M 99th 1899|M 9, '99|21st|2nd|3rd|9th|99 M 1899|9 M 1799|T N|T N|T N N,|T A. A. N|A. N|A. A. N.|N A. N|N, N.|N & N|999 N|(N)`.split(
    /\n?\|/,
  );

export class Phrases {
  private readonly languages;

  constructor(prepared: string) {
    this.languages = SHARES.map((share) => {
      const prose = gunzipSync(readFileSync(join(prepared, `${share.language}.txt.gz`))).toString();
      const words = prose.replace(/_/g, "").replace(/--|—/g, " - ").split(/\s+/);
      const names = new Set(words.filter((word, i) => /^[A-Z][a-z]{2,}$/.test(word) && /[a-z]$/.test(words[i - 1])));
      return { ...share, words, names: [...names] };
    });
  }

  line(random: Random, inCapitals: number): string {
    const { words, names, months, titles } = random.weighted(this.languages);
    const length = random.chance(0.15) ? random.integer(1, 12) : random.integer(14, 42);
    const figures = random.chance(0.17) ? random.between(0.3, 0.9) : 0.02;
    const fill = (kind: string): string => {
      if (kind === "9") return String(random.integer(0, 9));
      if (kind === "A") return random.pick("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
      return random.pick(kind === "N" ? names : (kind === "M" ? months : titles).split(" "));
    };
    let line = "";
    for (let at = random.integer(0, words.length - 60); line.length < length; at++) {
      const word = random.chance(0.04) ? words[at].replace(/^./, (first) => first.toUpperCase()) : words[at];
      line += `${random.chance(figures) ? random.pick(PATTERNS).replace(/9|\b[AMNT]\b/g, fill) : word} `;
    }
    if (random.chance(0.15)) line = line.replace(/(?<=\p{L}{2})\p{L}{3,}\P{L}*$/u, "-");
    if (random.chance(0.08)) line = line.replace(/^\p{L}{2,4}(?=\p{L}{2})/u, "");
    const text = foldText(random.chance(inCapitals) ? line.toUpperCase() : line);
    return text && [...text].every((character) => HAND_ALPHABET.includes(character))
      ? text
      : this.line(random, inCapitals);
  }
}
