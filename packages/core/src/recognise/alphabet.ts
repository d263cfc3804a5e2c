const ACCENTED = "àáâãäåāăąæçćčďđèéêëēėęěğģìíîïīįķĺļľłñńņňòóôõöøőœŕřśşšșťțùúûüūůűųýÿźżžðþ";

/** The characters that the shipped network is trained on. A model carries its own copy. */
export const ALPHABET: string = [
  " 0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
  ".,;:!?'\"-—()[]{}/\\&*%+=<>#@$£€¢§¶†°«»„¡¿|_•©®×±½¼¾",
  `ßıİ${ACCENTED}${ACCENTED.toUpperCase()}`,
].join("");

const SPELLINGS: [RegExp, string][] = [
  [/\u0364/g, "\u0308"],
  [/[‘’‚ʼ`´′‹›]/g, "'"],
  [/[“”″]|''/g, '"'],
  [/(?<=\d)–(?=\d)|[‐‑¬⸗−]/g, "-"],
  [/[–―]/g, "—"],
  [/ꝛ/g, "r"],
  [/º/g, "°"],
  [/●/g, "•"],
];

/**
 * Spells a transcription the way Galley writes: one form for marks that transcribers key differently,
 * long s as s, ligatures and raised letters as plain letters, and no space before a stop.
 */
export function foldText(text: string): string {
  return SPELLINGS.reduce((folded, [pattern, spelling]) => folded.replace(pattern, spelling), text)
    .replace(/[^½¼¾]+/g, (run) => run.normalize("NFKC"))
    .replace(/⁄/g, "/")
    .replace(/\s+/g, " ")
    .replace(/ (?=[,;:!?)\]]|\.(?!\d))|(?<=[([]) /g, "")
    .trim();
}
