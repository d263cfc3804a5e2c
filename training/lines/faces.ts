import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Face } from "#core/learn/render/face";
import type { Random } from "#core/numeric/random";

export type Genre = "book" | "modern" | "sans" | "typewriter" | "fraktur" | "display";

/** Each genre's share of the rendered lines, and its families by file name. */
const GENRES: { genre: Genre; weight: number; families: string }[] = [
  {
    genre: "book",
    weight: 27,
    families: `AccanthisADF BaskervaldADF RomandeADF(No2)?Std TribunADF Verana- AveriaSerif Cardo Caladea DejaVuSerif
      EBGaramond(08|12)-(Reg|Ital) Fanwood FreeSerif GFSArtemisia GoudyBook LindenHill
      Junicode(TwoBeta)?-(Reg|Ital|Bold) LiberationSerif LinLibertine_R PT[FZ]\\d Prociono CharisSIL DoulosSIL GentiumPlus
      STIX-(Reg|Ital|Bold) texgyrebonum texgyrepagella texgyretermes NimbusRoman libre-baskerville libre-caslon
      im-fell-english im-fell-d im-fell-[fg] sorts-mill crimson-text newsreader TheanoOldStyle QTCaslan(-|\\.) QTBookmann`,
  },
  {
    genre: "modern",
    weight: 24,
    families: `OldStandard lmroman(5|6|7)- lmroman(8|9|10|12|17)- cmun(rm|bx|ti|bi) cmuno texgyreschola C059
      Century.?Catalogue BerenisADFPro- GFSDidot libre-bodoni playfair Arapey besley
      TheanoDidot TheanoModern QTBodini(-|\\.) QTSchoolCentury`,
  },
  {
    genre: "sans",
    weight: 15,
    families: `GilliusADF UniversalisADF Carlito DejaVuSans(Cond|-|\\.) FreeSans Lato-(Reg|Ital|Bold|Light|Black)
      LiberationSans OpenSans PT[SN]\\d routed-gothic(-narrow|-wide)?\\. texgyreheros- texgyreheroscn NimbusSans-
      texgyreadventor lmsans10 libre-franklin QTHelvetCnd QTFuture(-|\\.) QTOptimum QTEurotype`,
  },
  {
    genre: "typewriter",
    weight: 17,
    families: `Courier.?Prime(\\.|.Bold|.Ital) FreeMono texgyrecursor NimbusMono LiberationMono gnutypewriter special-elite
      cutive-mono cutive-latin lmmono(8|10|12)- lmmonolt10 Compagnon-(Light|Roman) ibm-plex-mono PTM\\d OCRB\\. DejaVuSansMono
      QTLetterGoth QTLetterGoth\\. UMTypewriter Courier10`,
  },
  {
    genre: "fraktur",
    weight: 17,
    // The text faces are named more than once, to be drawn more often.
    families: `yfrak yfrak yfrak yfrak unifrakturmaguntia unifrakturmaguntia unifrakturmaguntia QTFraktur QTFraktur yswab
      unifrakturcook ygoth (manufacturing-consent|Blankenburg|QTCloisteredMonk)`,
  },
  {
    genre: "display",
    weight: 4,
    families:
      "oswald anton- alfa-slab abril-fatface archivo-black RobotoSlab bitter Vollkorn texgyrechorus pirata-one OldaniaADF",
  },
];

const FOLDERS = [
  "/usr/share/fonts",
  ".cache/training/fonts",
  "/usr/share/texmf/fonts",
  fileURLToPath(new URL("../fonts/node_modules", import.meta.url)),
];
const FONT_FILE = /\.(ttf|otf)$|-latin-(400|700)-(normal|italic)\.woff$/;
const SLANTED = /ital|obli|It\.|cmun(ti|bi|oti|obi)|_R[BZ]?I\.|PT[A-Z][57]6/i;
const BOLD = /bold|heavy|black|700|bx|_R[BZ]|PT[A-Z]7/i;

/** The installed faces that training lines are set in. `training/fonts/install.sh` installs them. */
export class FaceLibrary {
  private readonly loaded = new Map<string, Face>();
  private readonly families = new Map<Genre, string[][]>();

  constructor() {
    const files = FOLDERS.flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" })
        .filter((name) => FONT_FILE.test(name))
        .map((name) => join(folder, name)),
    ).sort();
    for (const { genre, families } of GENRES) {
      const found = families.split(/\s+/).map((family) => {
        const members = files.filter((file) => new RegExp(`/${family}[^/]*$`, "i").test(file));
        if (members.length === 0) console.error(`No font file matches ${family}`);
        return members;
      });
      this.families.set(
        genre,
        found.filter((members) => members.length > 0),
      );
    }
  }

  get files(): string[] {
    return [...new Set([...this.families.values()].flat(2))];
  }

  /** A text face, and another of its family for emphasis. */
  pick(random: Random, genre = random.weighted(GENRES).genre): { genre: Genre; face: Face; emphasis: Face } {
    const family = random.pick(this.families.get(genre) ?? []);
    const slanted = random.chance(genre === "typewriter" ? 0.03 : 0.17);
    const bold = random.chance(0.18);
    const wanted = family.filter((file) => SLANTED.test(file) === slanted && BOLD.test(file) === bold);
    const face = this.load(random.pick(wanted.length > 0 ? wanted : family));
    // Fraktur sets foreign words in roman type.
    const other = genre === "fraktur" ? random.pick(this.families.get("modern") ?? []) : family;
    return { genre, face, emphasis: this.load(random.pick(other)) };
  }

  load(file: string): Face {
    const face = this.loaded.get(file) ?? new Face(readFileSync(file));
    this.loaded.set(file, face);
    return face;
  }
}
