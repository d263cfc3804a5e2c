/** The recognition stage: `TextLine`s of one image in, `ReadLine`s out. */
import type { GreyImage } from "../image/grey.ts";
import type { TextLine } from "../lines/text-line.ts";
import type { Models } from "../models/load.ts";
import { chooseLanguage, type Language } from "./language/language.ts";
import { type LineEmissions, LineReader, type StripSource } from "./line-reader.ts";
import { placeReading, type ReadLine } from "./read-line.ts";
import type { Reread } from "./reread.ts";
import { atBestSize } from "./resize.ts";

/** The language is chosen from the longest lines, up to about this many characters. */
const LANGUAGE_SAMPLE = 400;

export class PageReader {
  language: Language | undefined;
  private readonly reader: LineReader;
  /** Lines that were sampled, so that the network sees none twice. */
  private readonly sampled = new Map<TextLine, { emissions: LineEmissions; plain: ReadLine }>();

  constructor(
    private readonly image: GreyImage,
    source: StripSource,
    private readonly models: Models,
  ) {
    this.reader = new LineReader(image, source, models, models.skimming);
  }

  /** A quick reading at the size given, to choose a turn or a language by. */
  async sample(line: TextLine, upsideDown = false): Promise<ReadLine> {
    const known = upsideDown ? undefined : this.sampled.get(line);
    if (known) return known.plain;
    const emissions = await this.reader.emit(this.reader.pathOf(line), upsideDown);
    const plain = placeReading(line, this.reader.read(emissions));
    if (!upsideDown) this.sampled.set(line, { emissions, plain });
    return plain;
  }

  /** Takes the language with this code, or else the likeliest for the lines, which come longest first. */
  async chooseLanguage(lines: TextLine[], code?: string): Promise<void> {
    const texts: string[] = [];
    for (const line of code === undefined ? lines.slice(0, 16) : []) {
      if (texts.join().length >= LANGUAGE_SAMPLE) break;
      const { text, posterior } = await this.sample(line);
      if (posterior > 0.75) texts.push(text);
    }
    const { languages } = this.models;
    this.useLanguage(languages.find((known) => known.code === code) ?? chooseLanguage(texts, languages));
  }

  useLanguage(language: Language | undefined): void {
    this.language = language;
    this.reader.useLanguage(language);
  }

  async read(line: TextLine): Promise<ReadLine> {
    const { reader } = this;
    const emissions = this.sampled.get(line)?.emissions ?? (await reader.emit(reader.pathOf(line)));
    return placeReading(line, await atBestSize(reader.read(emissions), reader));
  }

  /** Gives a line that was read to another recogniser or decoder. */
  async reread(line: ReadLine, reread: Reread): Promise<ReadLine> {
    const { reader } = this;
    const path = reader.pathOf({ ...line, xHeight: line.foundXHeight });
    const emissions = await reader.emit({ ...path, xHeight: line.xHeight });
    return placeReading(line, reread(this.image, emissions, reader.read(emissions), this.language));
  }
}
