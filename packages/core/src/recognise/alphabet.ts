import { shareLookAlikes } from "./language/scripts.ts";

const ACCENTED = "àáâãäåāăąæçćčďđèéêëēėęěğģìíîïīįķĺļľłñńņňòóôõöøőœŕřśşšșťțùúûüūůűųýÿźżžðþ";
/** Russian in the spellings of before and after 1918, Ukrainian, Belarusian, Serbian and Bulgarian. */
const CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяѣіїѳѵєґўђјљњћџ";
const GREEK = "αβγδεζηθικλμνξοπρστυφχψωςάέήίόύώϊϋ";
const POLYTONIC = [
  "ΐΰὰὲὴὶὸὺὼᾶῆῖῦῶᾳῃῳᾴῄῴᾷῇῷῥῤἀἁἂἃἄἅἆἇἐἑἒἓἔἕἠἡἢἣἤἥἦἧἰἱἲἳἴἵἶἷὀὁὂὃὄὅὐὑὒὓὔὕὖὗὠὡὢὣὤὥὦὧᾀᾄᾅᾐᾑᾔᾖᾗᾠᾤᾦᾧ",
  "ἈἉἊἋἌἍἎἘἙἛἜἝἨἩἫἬἭἮἸἹἼἽὈὉὋὌὍὙὝὨὩὬὭὮὯῬ",
].join("");
/** Abbreviations of early print. The last three are a tilde, an i and an r that stand above the letter before. */
const ABBREVIATIONS = "ẽĩũ⁊ꝑꝓꝗꝰꝯꝫ\u0303\u0365\u036c";
export const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
export const FRACTIONS = "½¼¾⅓⅔⅛⅜⅝⅞";

/** The classes that the shipped print network is trained on. A model carries its own copy. */
export const ALPHABET: string = [
  ...new Set(
    shareLookAlikes(
      [
        " 0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
        ".,;:!?'\"-—()[]{}/\\&*%+=<>#@$£€¢§¶†°«»„¡¿|_•©®×±¥‰≤≥~^÷·‡№☐☑",
        `${FRACTIONS}${SUPERSCRIPTS}ßıİ${ACCENTED}${ACCENTED.toUpperCase()}${ABBREVIATIONS}`,
        `${CYRILLIC}${CYRILLIC.toUpperCase()}${GREEK}${GREEK.toUpperCase()}${POLYTONIC}`,
      ].join(""),
    ),
  ),
].join("");

/** Signs that compatibility normalisation would turn into others. */
const NORMALISED = new RegExp(`[^${FRACTIONS}${SUPERSCRIPTS}ꝰ№µ]+`, "g");

const SPELLINGS: [RegExp, string][] = [
  [/\u0364/g, "\u0308"],
  [/[‘’‚ʼ`´′‹›᾽᾿]/g, "'"],
  [/[“”″]|''/g, '"'],
  [/(?<![^\d\s(])–(?=\.?\d)|[‐‑¬⸗−]/g, "-"],
  [/[–―]/g, "—"],
  [/ꝛ/g, "r"],
  [/º/g, "°"],
  [/●/g, "•"],
  [/⁋/g, "¶"],
  [/✝/g, "†"],
];

/**
 * Spells a transcription the way Galley writes: one form for marks that transcribers key differently,
 * long s as s, ligatures and raised letters as plain letters, and no space before a stop.
 */
export function foldText(text: string): string {
  return SPELLINGS.reduce((folded, [pattern, spelling]) => folded.replace(pattern, spelling), text)
    .replace(NORMALISED, (run) => run.normalize("NFKC"))
    .replace(/⁄/g, "/")
    .replace(/\s+/g, " ")
    .replace(/ (?=[,;:!?)\]]|\.(?!\d))|(?<=[([]) /g, "")
    .trim();
}
