import { chooseLanguage, FEWEST, type Language, namedLanguage, shortlist } from "./language.ts";
import { SCRIPTS, type Script, scriptOf, scriptsIn, wordsIn } from "./scripts.ts";

/** Nats by which a line must be likelier in another language than in the page's: one already met on the page, and a new one. */
const KNOWN_GAIN = 6;
const NEW_GAIN = 16;

/** The languages of a page: its usual one in each script, and others for lines that plainly differ. */
export class PageLanguages {
  /** At most one for each script. The first is the page's own, if it has one. */
  usual: Language[];
  readonly main: Language | undefined;
  private readonly met = new Set<Language>();
  private readonly fixed: Script | undefined;

  /** @param code A language that the user named, which holds for every line in its script. */
  constructor(
    private readonly languages: Language[],
    sample: string[] = [],
    code?: string,
  ) {
    const named = namedLanguage(code, sample, languages);
    this.main = named ?? chooseLanguage(sample, languages);
    this.fixed = named?.script;
    const first = named?.script ?? scriptOf(sample.join(" "));
    const others = SCRIPTS.filter((script) => script !== first).map((script) =>
      chooseLanguage(sample, languages, script),
    );
    this.usual = [this.main, ...others].filter((language) => language !== undefined);
  }

  /** The languages to read a line with, given a first reading of it. That is `usual` itself where they fit. */
  forLine(text: string): Language[] {
    let chosen = this.usual;
    for (const script of scriptsIn(text)) {
      const usual = this.usual.find((language) => language.script === script);
      const better = script === this.fixed ? undefined : this.rival(wordsIn(text, script), script, usual);
      if (!better) continue;
      this.met.add(better);
      if (!usual && script !== "Latn") this.usual = [...this.usual, better];
      chosen = usual ? chosen.with(chosen.indexOf(usual), better) : [...chosen, better];
    }
    return chosen;
  }

  private rival(words: string, script: Script, usual: Language | undefined): Language | undefined {
    if (words.length < FEWEST) return undefined;
    const cost = usual?.ngram.meanCost(words) ?? Number.POSITIVE_INFINITY;
    if (usual && cost < usual.nativeCost) return undefined;
    const candidates = this.languages.filter((language) => language.script === script && language.short);
    const gain = (other: Language, own: number, its: number): boolean =>
      (own - its) * words.length > (this.met.has(other) ? KNOWN_GAIN : NEW_GAIN);
    // The short n-grams must see half of the gain before a large one is loaded.
    const roughly = usual?.short?.meanCost(words) ?? Number.POSITIVE_INFINITY;
    const near = shortlist(words, candidates).filter((other) =>
      gain(other, 2 * roughly, 2 * (other.short?.meanCost(words) ?? 0)),
    );
    const other = near.find((language) => this.met.has(language)) ?? near.at(0);
    const its = other?.ngram.meanCost(words) ?? 0;
    return other && its < other.nativeCost + Number(this.met.has(other)) && gain(other, cost, its) ? other : undefined;
  }
}
