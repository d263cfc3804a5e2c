/** The recognition stage: `TextLine`s of one image in, `ReadLine`s out. */
import type { GreyImage } from "../image/grey.ts";
import type { TextLine } from "../lines/text-line.ts";
import type { Models } from "../models/load.ts";
import type { Language } from "./language/language.ts";
import { PageLanguages } from "./language/page-languages.ts";
import { scriptOf } from "./language/scripts.ts";
import { type LineEmissions, LineReader, type LineReading, languageOf, type StripSource } from "./line-reader.ts";
import type { LineRecogniser } from "./line-recogniser.ts";
import { placeReading, type ReadLine } from "./read-line.ts";
import type { Reread } from "./reread.ts";
import { atBestSize } from "./resize.ts";

/** The language is chosen from the longest lines, up to about this many characters. */
const LANGUAGE_SAMPLE = 400;
/** A line with a lower mean posterior says nothing of its language. */
const LEGIBLE = 0.75;

export class PageReader {
  private languages: PageLanguages;
  private readonly reader: LineReader;
  /** Lines that were sampled, so that the network sees none twice. */
  private readonly sampled = new Map<TextLine, { emissions: LineEmissions; plain: ReadLine }>();

  constructor(
    private readonly image: GreyImage,
    source: StripSource,
    models: Models,
    private readonly recogniser: LineRecogniser = models.print,
  ) {
    this.reader = new LineReader(image, source, recogniser, recogniser.skimming);
    this.languages = new PageLanguages(recogniser.languages);
  }

  /** The page's own language. */
  get language(): Language | undefined {
    return this.languages.main;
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
    for (const line of lines.slice(0, 16)) {
      if (texts.join().length >= LANGUAGE_SAMPLE) break;
      const { text, posterior } = await this.sample(line);
      if (posterior > LEGIBLE) texts.push(text);
    }
    this.languages = new PageLanguages(this.recogniser.languages, texts, code);
    this.reader.languages = this.languages.usual;
  }

  /** Reads with the languages that were chosen for the page which this image is part of. */
  useLanguagesOf(page: PageReader): void {
    this.languages = page.languages;
    this.reader.languages = page.languages.usual;
  }

  async read(line: TextLine): Promise<ReadLine> {
    const { reader } = this;
    const emissions = this.sampled.get(line)?.emissions ?? (await reader.emit(reader.pathOf(line)));
    const first = reader.read(emissions);
    const languages = first.posterior > LEGIBLE ? this.languages.forLine(first.text) : reader.languages;
    const isUsual = languages === reader.languages;
    reader.languages = languages;
    const reading = await atBestSize(isUsual ? first : reader.read(emissions), reader);
    reader.languages = this.languages.usual;
    return this.described(line, reading, languages);
  }

  private described(line: TextLine, reading: LineReading, languages: Language[]): ReadLine {
    const read = placeReading(line, reading);
    read.script = scriptOf(read.text);
    read.language = languageOf(read.text, languages)?.tag;
    read.writing = this.recogniser.writing;
    return read;
  }

  /** Gives a line that was read to another recogniser or decoder. */
  async reread(line: ReadLine, reread: Reread): Promise<ReadLine> {
    const { reader } = this;
    const path = reader.pathOf({ ...line, xHeight: line.foundXHeight });
    const emissions = await reader.emit({ ...path, xHeight: line.xHeight });
    return this.described(line, reread(this.image, emissions, reader.read(emissions), this.language), reader.languages);
  }
}
