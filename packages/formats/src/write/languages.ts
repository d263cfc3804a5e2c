/** ISO 639-1 to the bibliographic codes of ISO 639-2, for the languages of Europe and the Americas' newspapers. */
const CODES = `af afr be bel bg bul br bre ca cat cs cze cy wel da dan de ger el gre en eng eo epo es spa et est eu baq
fi fin fr fre fy fry ga gle gd gla gl glg he heb hr hrv hu hun hy arm is ice it ita la lat lb ltz lt lit lv lav mk mac
mt mlt nb nob nl dut nn nno no nor oc oci pl pol pt por ro rum ru rus sk slo sl slv sq alb sr srp sv swe tr tur uk ukr
yi yid`;
const THREE_LETTERS = new Map([...CODES.matchAll(/(\w\w) (\w{3})/g)].map(([, short, long]) => [short, long]));

/** A tag's script or region is dropped, and a code that is not listed stays as it is. */
export function bibliographicCode(tag: string): string {
  const [language] = tag.split("-");
  return THREE_LETTERS.get(language) ?? language;
}

/** Counts how much of a document is in each language. */
export class LanguageTally {
  private readonly lines = new Map<string, number>();

  add(page: { language?: string | null; lines?: { language?: string }[] }): void {
    for (const { language = page.language } of page.lines ?? []) {
      if (language && isLanguageTag(language)) this.lines.set(language, (this.lines.get(language) ?? 0) + 1);
    }
  }

  /** The commonest first. */
  get codes(): string[] {
    return [...this.lines].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).map(([code]) => code);
  }
}

/** A trained model may call a language anything. */
export const isLanguageTag = (code: string): boolean => /^[a-z]{2,3}(-[a-z\d]{2,8})*$/i.test(code);
