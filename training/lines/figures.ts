/** What novels lack and archives hold: figures, codes, addresses and signs, in which a slip changes a fact. */
import type { Random } from "#core/numeric/random";
import { FRACTIONS, SUPERSCRIPTS } from "#core/recognise/alphabet";

/** 9 stands for a digit, A for a capital, a for a letter, w for a word, h for a hexadecimal digit, ½ for a fraction and ² for a raised digit. */
const NUMBERS =
  `9 9 9 99 99 999 999 9999 1999 1899 9,999 99,999 999,999 9,999,999 9.99 99.9 9.9 .99 .999 0.999 99,999.99 9.999,99 9,99 99·9 9·99 ·999
  −9 −99.9 −9.9 -99.9 -9.99 –99.9 −9,999 −.99 +9 +9.9 ±9.9 (99.9) (9,999) 99% 9.9% 99‰ $99 $9,999.99 $.99 £99 £9,999 €9 €99 €999 99€
  ¥999 99¢ 9½ 9½ 99½ 99½ 999½ ½ ½ 999² 99² 1899² 10² 9×9 9÷9 ~99 ≤ ≥ ≤99 ≥9.9 <9 >99 9° 99°99' 9/- 9/9 99s. 9d.`.split(
    /\s+/,
  );
/** What a table's cell holds in place of a number. */
const CELL_MARKS = `" " " „ » — — — - – ... .. x X × * † + = do. nil ☐ ☑ ☒`.split(" ");
const CODES =
  `99. 9. 9) (9) (99) [9] 99, 9/99/99 99/99 99-99 999-9999 (999) 9:99 99.99.1999 1999-99 999999 99999999 99999-9999 §9 § ¶ #99 №9 №
  A. A. A.A. A.-A. AA AAA A9 AA-999 A/A AA99-99A9-9A99 9A9A-9A99 A99A9999 9999/A/99 999a AA9 9A AA99AAA hhhhhhhh hhhhhhhhhhhh
  (a) a) a. a.a. p. pp. &c. & & w/w w-w (w) (w w) [w] {w} "w" “w w” ‘w’ «w» „w“ *w *) w*) w* w† w‡ w†) †) ††) **) w**) * † ‡ • · — — –
  w: w; w! w? ¿w? ¡w! w© w® w_w w_99 w_w | w... w—w w's l' I' = < > ^ ~ ☐ ☑ ☒ w² w.² w.²² w,² w²) ²w ² m² km² µg µm µl w@w.aaa w_w@w.org
  w.w@w.com www.w.com https://www.w.org/w_99/w.html http://w.aa/~w?id=99&a=9 A:\\w\\w_99\\w.tif /w/w_9999.pdf`.split(
    /\s+/,
  );
/** Figures that only a space parts, as in an index. */
const SPACED = ["99, 999", "999, 999, 999", "9, 99, 999", "99, 999, 999", "≤ 99", "≥ 99", "< 9", "$ 99", "99 999"];
/** These are set as they stand. */
const LITERAL = /No\.|Nr\.|https?|www|html|org|com|tif|pdf|id=|do\.|nil|[9Aawh½²]/g;

function romanNumeral(random: Random): string {
  const digit = (value: number, [one, five, ten]: string): string =>
    [
      "",
      one,
      one + one,
      one + one + one,
      one + five,
      five,
      five + one,
      five + one + one,
      five + one + one + one,
      one + ten,
    ][value];
  const year = random.chance(0.12) ? `M${digit(random.integer(4, 9), "CDM")}` : "";
  const numeral =
    year +
    digit(random.pick([0, 0, 0, 1, 1, 2, 3, random.integer(4, 9)]), "XLC") +
    digit(random.pick([1, 2, 3, 3, 8, random.integer(4, 9)]), "IVX");
  return (random.chance(0.3) ? numeral.toLowerCase() : numeral) + random.pick(["", "", ".", ","]);
}

function fill(pattern: string, word: () => string, random: Random): string {
  return pattern.replace(LITERAL, (kind) => {
    if (kind.length > 1) return kind;
    if (kind === "w") return word();
    if (kind === "A" || kind === "a") return String.fromCharCode(kind.charCodeAt(0) + random.integer(0, 25));
    return random.pick(
      kind === "9" ? "0123456789" : kind === "h" ? "0123456789abcdef" : kind === "½" ? FRACTIONS : SUPERSCRIPTS,
    );
  });
}

/** Something to stand among words. */
export function figure(word: () => string, random: Random): string {
  if (random.chance(0.08)) return romanNumeral(random);
  if (random.chance(0.02)) return `${romanNumeral(random)}-${romanNumeral(random)}`.toLowerCase().replace(/[.,]-/, "-");
  if (random.chance(0.16)) return fill(random.pick(SPACED), word, random);
  if (random.chance(0.02)) return random.pick(["No.", "Nr.", "n°", "N°"]);
  return fill(random.pick(random.chance(0.45) ? NUMBERS : CODES), word, random);
}

/** The cells of a table's row, or a few of them. */
export function cells(count: number, random: Random): string[] {
  const usual = random.pick(NUMBERS);
  return Array.from({ length: count }, () =>
    random.chance(0.17)
      ? random.pick(CELL_MARKS)
      : fill(random.chance(0.5) ? usual : random.pick(NUMBERS), () => "", random),
  );
}
