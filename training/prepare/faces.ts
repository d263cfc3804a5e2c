/** Chooses the installed faces that lines are set in, and copies the glyphs that are needed. */
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { ALPHABET } from "#core/recognise/alphabet";
import { inScript, SCRIPTS } from "#core/recognise/language/scripts";
import { type Family, FOREIGN_LETTERS, type Genre } from "../lines/faces.ts";
import { PREPARED, writeText } from "./folder.ts";

/** Patterns for the file names of each genre's families. One that is named twice is drawn twice as often. */
const FAMILIES: Record<Genre, string> = {
  book: `AccanthisADF BaskervaldADF RomandeADF(No2)?Std TribunADF Verana- AveriaSerif Cardo Caladea DejaVuSerif
    EBGaramond(08|12)-(Reg|Ital) Fanwood FreeSerif GFSArtemisia GoudyBook LindenHill Junicode(TwoBeta)?-(Reg|Ital|Bold)
    LiberationSerif LiberationSerif LinLibertine_R PT[FZ]\\d Prociono CharisSIL DoulosSIL GentiumPlus STIX-(Reg|Ital|Bold) texgyrebonum
    texgyrepagella texgyretermes NimbusRoman NimbusRoman libre-baskerville libre-caslon im-fell-english im-fell-d im-fell-[fg]
    sorts-mill crimson-text newsreader TheanoOldStyle QTCaslan(-|\\.) QTBookmann BaskervilleF- Cochineal- Coelacanth Domitian-
    Erewhon-(?!Math) ETbb- GaramondLibre- Heuristica- IbarraRealNova- Tempora- XCharter-(?!Math) antpolt- AntykwaTorunska-
    Merriweather- NotoSerif- Caslon(Roman|Italic|Bold\\.) QTGaromand QTOldGoudy QTWeise QTKorrin romau pallu booku P052 URWBookman
    IBMPlexSerif- SourceSerifPro- CormorantGaramond-(Med|Bold)`,
  modern: `OldStandard OldStandard OldStandard lmroman(5|6|7)- lmroman(8|9|10|12|17)- cmun(rm|bx|ti|bi) cmuno texgyreschola C059 C059
    Century.?Catalogue BerenisADFPro- GFSDidot(Bold|Ital|\\.) libre-bodoni playfair Arapey besley TheanoDidot TheanoModern
    QTBodini(-|\\.) QTSchoolCentury NewCM08- NewCM10- GFSBodoni(Bold|It|\\.) bodoni-moda schou NotoSerifDisplay-`,
  sans: `GilliusADF UniversalisADF Carlito DejaVuSans(Cond|-|\\.) FreeSans Lato-(Reg|Ital|Bold|Light|Black) LiberationSans-
    LiberationSans- OpenSans PT[SN]\\d routed-gothic(-narrow|-wide)?\\. texgyreheros- texgyreheroscn NimbusSans- NimbusSansNarrow
    texgyreadventor lmsans10 libre-franklin QTHelvetCnd QTFuture(-|\\.) QTOptimum QTEurotype QTFrank(Heavy)?\\. QTAgateType Roboto-
    RobotoCondensed- SourceSansPro- IBMPlexSans- Montserrat- URWGothic sansu osifont cmunss NotoSans- Cuprum`,
  typewriter: `Courier.?Prime(\\.|.Bold|.Ital) FreeMono texgyrecursor NimbusMono LiberationMono gnutypewriter special-elite
    cutive-mono cutive-latin lmmono(8|10|12)- lmmonolt10 Compagnon-(Light|Roman) IBMPlexMono- PTM\\d OCRB\\. DejaVuSansMono
    QTLetterGoth QTLetterGoth\\. UMTypewriter Courier10 cmun(tt|tb|btl|vt) AnonymousPro- GoMono- xanh-mono zco- OCRA\\. share-tech-mono
    3270-Regular`,
  pins: "doto-latin-400 doto-latin-700 doto-latin-700 vt323 DotGothic16",
  fraktur: `yfrak yfrak yfrak yfrak unifrakturmaguntia unifrakturmaguntia unifrakturmaguntia QTFraktur QTFraktur yswab yswab
    unifrakturcook ygoth (manufacturing-consent|Blankenburg|QTCloisteredMonk|QTLinoscroll)`,
  early: `Fust Hamlet-Tertia Jessen- Parix Ptolemy Rot-Proto Rusch-Gotico Rusch-R SouffletVert Spira Sweynheim Zainer-Gotico Gamaliel
    Missaali Missaali ygoth yswab yswab QTHeidelberg QTLondonScroll im-fell-english im-fell-d im-fell-[fg] EBGaramond12-(Reg|Ital)
    EBGaramond12-Ital Junicode(TwoBeta)?-(Reg|Ital) texturina grenze-gotisch`,
  greek: `GFSPorson GFSPorson GFSPorson GFSOlga GFSSolomos GFSGazis GFSBaskerville GFSDidotClassic GFSBodoniClassic GFSDidot(Bold|Ital|\\.)
    GFSNeohellenic(Bold|Ital|\\.) OldStandard-Ital OldStandard-Ital OldStandard TheanoDidot TheanoModern TheanoOldStyle GalSIL
    cmun(rm|ti)`,
  display: `oswald anton- alfa-slab abril-fatface archivo-black RobotoSlab bitter Vollkorn texgyrechorus pirata-one OldaniaADF rye-
    ultra- limelight league-gothic michroma lobster germania-one medievalsharp new-rocker QTCaslanOpen QTTimeOutline QTOKCorral
    QTBodiniPoster QTKooper QTAntiquePost Arvo- Forum-`,
  foreign: `SILEOT NotoSerifHebrew- NotoSansHebrew- Amiri-(Reg|Bold\\.) NotoNaskhArabic- NotoSerifDevanagari- sawarabi-mincho
    NotoSerifArmenian- NotoSerifGeorgian- NotoSerifThai-`,
  unseen: "Spectral-Regular Alegreya-Regular FiraSans-Regular LinguisticsPro-Regular",
};
/** Faces that put other glyphs at some characters. */
const MISPLACED: [RegExp, RegExp][] = [
  [/^Missaali/, /\d/g],
  [/^(romau|pallu|booku|schou|sansu)/, /[^ -~А-я]/g],
  [/^(Sweynheim|Caslon)/, /\p{sc=Grek}/gu],
  [/^(y(frak|swab|goth)|QT)/, /[^ -~À-ÿſ„“”‘’—]/g],
];
/** What compositors set beside the network's own classes. */
const SORTS = "ſꝛ“”‘’–−⸗⁄˜´`¨ˇˆ¯˚☒ϑϰϕϱ";

const FOLDERS = [
  "/usr/share/fonts",
  ".cache/tex-fonts/",
  "/usr/share/texmf/fonts",
  fileURLToPath(new URL("../fonts/node_modules", import.meta.url)),
];
const FONT_FILE = /\.(ttf|otf)$|-latin-(400|700)-(normal|italic)\.woff$/;
const UNUSUAL = /thin|hair|extra|semi|demi(?!ital)|initial|math|caps|SC[-.]/i;
const SLANTED = /ital|obli|slant|It\.|cmun(ti|bi|oti|obi)|_R[BZ]?I\.|PT[A-Z][57]6|ub?i_/i;
const BOLD = /bold|heavy|black|700|bx|_R[BZ]|PT[A-Z]7|ubi?_/i;

function copyGlyphs(file: string, characters: string): string {
  const name = basename(file);
  const copy = join(PREPARED, "faces", name);
  const wanted = MISPLACED.reduce(
    (rest, [faces, wrong]) => (faces.test(name) ? rest.replace(wrong, "") : rest),
    characters,
  );
  if (name.endsWith(".woff")) copyFileSync(file, copy);
  else
    execFileSync("hb-subset", [
      file,
      `--text=${wanted}`,
      "--no-hinting",
      "--layout-features=liga,rlig,init,medi,fina",
      "-o",
      copy,
    ]);
  return name;
}

export function prepareFaces(): void {
  rmSync(join(PREPARED, "faces"), { recursive: true, force: true });
  mkdirSync(join(PREPARED, "faces"), { recursive: true });
  const files = FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => FONT_FILE.test(name))
      .sort()
      .map((name) => join(folder, name)),
  );
  const print = SORTS + SCRIPTS.map((script) => ALPHABET.replace(/./g, (letter) => inScript(letter, script))).join("");
  const copies = new Map<string, string>();
  const families = Object.entries(FAMILIES).flatMap(([genre, patterns]) =>
    patterns.split(/\s+/).map((pattern): Family => {
      const members = files.filter((file) => new RegExp(`/${pattern}[^/]*$`, "i").test(file));
      if (members.length === 0) throw new Error(`No font file matches ${pattern}`);
      const usual = members.filter((file) => !UNUSUAL.test(basename(file)));
      // One face of each style: that with the shortest name is the plainest.
      const styles = new Map<string, string>();
      for (const file of (usual.length > 0 ? usual : members).sort((a, b) => basename(b).length - basename(a).length))
        styles.set([SLANTED, BOLD].map((style) => style.test(basename(file))).join(), file);
      const faces = [...styles.values()].map((file) => {
        const name =
          copies.get(file) ?? copyGlyphs(file, genre === "foreign" ? `xzuvn${FOREIGN_LETTERS.join("")}` : print);
        copies.set(file, name);
        return { name, slanted: SLANTED.test(name), bold: BOLD.test(name) };
      });
      return { genre: genre as Genre, faces };
    }),
  );
  writeText("faces/index.json", JSON.stringify(families));
  console.log(`${copies.size} faces`);
}
