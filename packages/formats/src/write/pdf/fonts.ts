import type { PDFContext, PDFRef } from "@cantoo/pdf-lib";

/** The width of each of Courier's glyphs, in ems. Every reader knows the font, and invisible text needs none embedded. */
export const ADVANCE = 0.6;

const isOwnCode = (point: number): boolean =>
  (point >= 0x20 && point < 0x7f) || (point > 0xa0 && point <= 0xff && point !== 0xad);
/** The codes "!" to "~", which each further font lends to other characters. */
const LENT = { first: 0x21, count: 94 };

const hex = (code: number): string => code.toString(16).padStart(2, "0");

/** A stretch of text in one font. */
export interface Run {
  font: number;
  /** Hexadecimal, a byte to a character. */
  codes: string;
}

function toUnicodeMap(characters: Map<number, string>): string {
  const entries = [...characters].map(([code, character]) => {
    return `1 beginbfchar <${hex(code)}> <${Buffer.from(character, "utf16le").swap16().toString("hex")}> endbfchar`;
  });
  return [
    "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
    "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
    "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
    "1 begincodespacerange <00> <ff> endcodespacerange",
    ...entries,
    "endcmap CMapName currentdict /CMap defineresource pop end end",
  ].join("\n");
}

/** Spells any Unicode text in copies of Courier. Latin-1 keeps its own codes, in the first. */
export class Fonts {
  private readonly fonts: { ref: PDFRef; characters: Map<number, string> }[] = [];
  private readonly lent = new Map<string, number>();

  constructor(private readonly context: PDFContext) {}

  encode(text: string): Run[] {
    const runs: Run[] = [];
    for (const character of text) {
      const [font, code] = this.place(character);
      this.fonts[font] ??= { ref: this.context.nextRef(), characters: new Map() };
      this.fonts[font].characters.set(code, character);
      const run = runs.at(-1);
      if (run?.font === font) run.codes += hex(code);
      else runs.push({ font, codes: hex(code) });
    }
    return runs;
  }

  ref(font: number): PDFRef {
    return this.fonts[font].ref;
  }

  /** Call it once, when all text is encoded. */
  finish(): void {
    const { context } = this;
    for (const { ref, characters } of this.fonts.filter(Boolean)) {
      const ToUnicode = context.register(context.flateStream(toUnicodeMap(characters)));
      const courier = { Type: "Font", Subtype: "Type1", BaseFont: "Courier", Encoding: "WinAnsiEncoding" };
      context.assign(ref, context.obj({ ...courier, ToUnicode }));
    }
  }

  private place(character: string): [font: number, code: number] {
    const point = character.codePointAt(0) as number;
    if (isOwnCode(point)) return [0, point];
    const index = this.lent.get(character) ?? this.lent.size;
    this.lent.set(character, index);
    return [1 + Math.floor(index / LENT.count), LENT.first + (index % LENT.count)];
  }
}
