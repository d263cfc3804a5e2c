/** Invented tables of the kinds that archives hold: accounts, returns, registers and timetables. */
import type { Random } from "../../numeric/random.ts";

export interface TableCell {
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
  /** Its printed lines. An empty cell has none. */
  lines: string[];
}

export interface TableContent {
  cells: TableCell[];
  rows: number;
  headingRows: number;
  /** For each column, whether it holds words rather than figures. */
  isText: boolean[];
}

const MONTHS = "Jan Feb Mar Apr May June July Aug Sept Oct Nov Dec".split(" ");
const capitalised = (text: string): string => text[0].toUpperCase() + text.slice(1);

type Column = { isText: boolean; next: (row: number) => string };

function figureColumn(random: Random): Column {
  const digits = random.integer(1, 5);
  const whole = (most = digits): number => random.integer(0, 10 ** random.integer(Math.max(1, most - 1), most) - 1);
  const places = random.integer(1, 3);
  const fraction = (count = places): string => String(random.integer(0, 10 ** count - 1)).padStart(count, "0");
  const minus = random.pick(["−", "−", "-"]);
  const currency = random.pick(["$", "£"]);
  const year = random.integer(1780, 1960);
  const kinds = [
    () => String(whole()),
    () => String(whole()),
    () => whole(digits + 2).toLocaleString("en"),
    () => `${whole(digits + 1).toLocaleString("en")}.${fraction(2)}`,
    () => `${whole(2)}.${fraction()}`,
    () => `${random.chance(0.5) ? minus : ""}${whole(2)}.${fraction(1)}`,
    () => `${random.chance(0.5) ? minus : "+"}${whole(3)}`,
    () => `.${fraction(3)}`,
    () => `${whole(2)}·${fraction(1)}`,
    () => String(random.integer(0, 9)),
    () => `${whole(2)}%`,
    () => `${currency}${whole(3)}.${fraction(2)}`,
    (row: number) => String(year + row),
    () => String(random.integer(0, 9)),
    () => (random.chance(0.6) ? "x" : ""),
    () => (random.chance(0.6) ? "x" : ""),
  ];
  return { isText: false, next: random.pick(kinds) };
}

function textColumn(random: Random, word: () => string): Column {
  const unit = word();
  const ditto = random.pick(['"', '"', "do."]);
  const year = random.integer(1800, 1980);
  const kinds = [
    () => capitalised(word()),
    () => `${capitalised(word())} ${capitalised(word())}`,
    () => capitalised(Array.from({ length: random.integer(1, 4) }, word).join(" ")),
    () => `${random.integer(1, 28)} ${random.pick(MONTHS)} ${year}`,
    (row: number) => (row === 0 || random.chance(0.15) ? unit : ditto),
  ];
  return { isText: true, next: random.pick(kinds) };
}

/** @param words Common words in small letters. */
export function inventTable(
  random: Random,
  words: string[],
  rows = random.integer(3, 14),
  columns = random.integer(2, 7),
): TableContent {
  const word = (): string => random.pick(words);
  const phrase = (most: number): string => Array.from({ length: random.integer(1, most) }, word).join(" ");
  const longest = random.pick([1, 1, 2, 4]);
  const stub: Column = { isText: true, next: () => capitalised(phrase(longest)) };
  // Most tables have figures of one kind.
  const usual = figureColumn(random);
  const isUniform = random.chance(0.45);
  const textShare = random.pick([0, 0, 0.2, 0.6]);
  const kinds = Array.from({ length: columns }, (_, c): Column => {
    if (c === 0) return stub;
    if (c < columns - 1 && random.chance(textShare)) return textColumn(random, word);
    return isUniform ? usual : figureColumn(random);
  });
  if (columns > 2 && random.chance(0.2)) {
    const day = (row: number): string => `${String(1 + ((2 * row) % 28)).padStart(2, "0")} Mar 1952`;
    const key = random.pick([day, (row: number) => String(row + 1)]);
    kinds.splice(0, 2, { isText: true, next: key }, stub);
  }

  const cells: TableCell[] = [];
  const put = (row: number, column: number, lines: string[], columnSpan = 1): void => {
    cells.push({ row, column, rowSpan: 1, columnSpan, lines: lines.filter(Boolean) });
  };
  const isSpanned = columns >= 3 && kinds[1] !== stub && random.chance(0.25);
  const headingRows = isSpanned ? 2 : Number(random.chance(0.7));
  if (isSpanned) {
    put(0, 0, []);
    for (let column = 1; column < columns; ) {
      const span = columns - column <= 3 ? columns - column : 2;
      put(0, column, [capitalised(phrase(2))], span);
      column += span;
    }
  }
  const isDeep = random.chance(0.2);
  for (let column = 0; headingRows > 0 && column < columns; column++) {
    put(headingRows - 1, column, [capitalised(word()), isDeep && random.chance(0.5) ? word() : ""]);
  }
  const nil = random.pick(["—", "—", "–", "", ""]);
  const nilShare = random.pick([0, 0, 0.1, 0.35]);
  const wraps = random.chance(0.2) ? 0.3 : 0;
  for (let row = 0; row < rows; row++) {
    const texts = kinds.map((kind) => (!kind.isText && row > 0 && random.chance(nilShare) ? nil : kind.next(row)));
    // A row has a figure, and so has a column.
    while (texts.slice(1).every((text) => !text)) texts[columns - 1] = kinds[columns - 1].next(row);
    for (const [column, kind] of kinds.entries()) {
      const text = row === 0 && !texts[column] ? "x" : texts[column];
      put(headingRows + row, column, [text, kind === stub && random.chance(wraps) ? phrase(longest) : ""]);
    }
  }
  return { cells, rows: headingRows + rows, headingRows, isText: kinds.map((kind) => kind.isText) };
}
