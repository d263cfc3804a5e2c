import { type PdfWriter, ref } from "./file.ts";

/** The width of each of Courier's glyphs, in ems. Every reader knows the font, and invisible text needs none embedded. */
export const ADVANCE = 0.6;

/** ASCII keeps its own codes in every font. The codes of Latin-1's letters and signs are lent to other characters. */
const LENT = { first: 0xa1, count: 95 };
const isAscii = (character: string): boolean => character <= "~";

const hex = (code: number): string => code.toString(16).padStart(2, "0");

/** A stretch of text in one font. */
export interface Run {
  font: number;
  /** Hexadecimal, a byte to a character. */
  codes: string;
}

function toUnicodeMap(lent: Map<string, number>): string {
  const entries = [...lent].map(([character, code]) => {
    return `1 beginbfchar <${hex(code)}> <${Buffer.from(character, "utf16le").swap16().toString("hex")}> endbfchar`;
  });
  return [
    "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
    "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
    "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
    "1 begincodespacerange <00> <ff> endcodespacerange",
    "1 beginbfrange <20> <7e> <0020> endbfrange",
    ...entries,
    "endcmap CMapName currentdict /CMap defineresource pop end end",
  ].join("\n");
}

/** Spells any Unicode text in copies of Courier. */
export class Fonts {
  private readonly fonts: { number: number; lent: Map<string, number> }[] = [];

  constructor(private readonly pdf: PdfWriter) {}

  /** A word stays in one font, since readers may take a change of font for the word's end. */
  encode(text: string): Run[] {
    const characters = [...text];
    const runs: Run[] = [];
    while (characters.length > 0) {
      const part = characters.splice(0, LENT.count);
      const font = this.fontFor(part.filter((character) => !isAscii(character)));
      const { lent } = this.fonts[font];
      runs.push({ font, codes: part.map((character) => hex(lent.get(character) ?? character.charCodeAt(0))).join("") });
    }
    return runs;
  }

  ref(font: number): string {
    return ref(this.fonts[font].number);
  }

  /** Call it once, when all text is encoded. */
  finish(): void {
    for (const { number, lent } of this.fonts) {
      const map = ref(this.pdf.compressed("", toUnicodeMap(lent)));
      this.pdf.object(
        `<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding/ToUnicode ${map}>>`,
        number,
      );
    }
  }

  private fontFor(foreign: string[]): number {
    // A text with more letters than one font can lend, such as polytonic Greek, would otherwise open font after font.
    const known = this.fonts.findLastIndex(({ lent }) => foreign.every((character) => lent.has(character)));
    if (known >= 0) return known;
    const last = this.fonts.at(-1)?.lent;
    if (!last || last.size + foreign.filter((character) => !last.has(character)).length > LENT.count) {
      this.fonts.push({ number: this.pdf.reserve(), lent: new Map() });
    }
    const { lent } = this.fonts[this.fonts.length - 1];
    for (const character of foreign) if (!lent.has(character)) lent.set(character, LENT.first + lent.size);
    return this.fonts.length - 1;
  }
}
