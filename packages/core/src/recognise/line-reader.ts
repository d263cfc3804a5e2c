import { type GreyImage, greyImage } from "../image/grey.ts";
import { paperAt } from "../image/paper.ts";
import { heightAt } from "../lines/baseline.ts";
import type { TextLine } from "../lines/text-line.ts";
import type { Rect } from "../regions/boxes.ts";
import type { PageRegions } from "../regions/find-regions.ts";
import { chooseSpelling } from "./language/correct.ts";
import type { Language } from "./language/language.ts";
import { inOwnScripts } from "./language/respell.ts";
import { scriptOf } from "./language/scripts.ts";
import type { LineRecogniser } from "./line-recogniser.ts";
import { expectedErrors, linePosterior, logistic, wordEvidence } from "./network/confidence.ts";
import { type DecodedWord, decodeWords } from "./network/decode.ts";
import type { Frames } from "./network/frames.ts";
import { LineModel } from "./network/line-model.ts";
import type { Skimming } from "./network/skim.ts";
import { cutStrip, type LinePath, type Strip, type StripGeometry } from "./network/strip.ts";
import { wordBoxes } from "./network/word-boxes.ts";

/** In x-heights, beside a line's ink. */
const MARGIN = 0.75;
/** Pixels of x-height. */
const ENOUGH_TO_READ = 10.5;

/** A strip and the network's view of it. */
export interface LineEmissions {
  path: LinePath;
  strip: Strip;
  frames: Frames;
}

export interface StripWord {
  text: string;
  raw?: string;
  confidence: number;
  /** The characters expected to be wrong. */
  errors: number;
  /** In the strip's pixels. */
  box: Rect;
}

export interface LineReading {
  path: LinePath;
  /** Image pixels for each column of the strip. */
  step: number;
  geometry: StripGeometry;
  words: StripWord[];
  text: string;
  /** The network's mean chance for the characters. */
  posterior: number;
  /** That of the strip. */
  contrast: number;
}

const lineModels = new WeakMap<LineRecogniser, Map<string, LineModel>>();

/** A recogniser's line model for some languages, or for none. It is made once. */
export function lineModelOf(recogniser: LineRecogniser, languages: Language[]): LineModel {
  const known = lineModels.get(recogniser) ?? new Map<string, LineModel>();
  const key = languages.map(({ code }) => code).join();
  const { alphabet, ngramWeight, sharesLookAlikes, search } = recogniser;
  const model = known.get(key) ?? new LineModel(alphabet, languages, ngramWeight, sharesLookAlikes, search);
  lineModels.set(recogniser, known.set(key, model));
  return model;
}

/** A line's words, each in its own script. */
export function decodeLine(frames: Frames, recogniser: LineRecogniser, languages: Language[]): DecodedWord[] {
  const words = decodeWords(frames, lineModelOf(recogniser, languages), recogniser.alphabet);
  return recogniser.sharesLookAlikes ? inOwnScripts(words, languages.at(0)?.script) : words;
}

/** The one of a line's languages that is written in a text's script. */
export function languageOf(text: string, languages: Language[]): Language | undefined {
  const script = scriptOf(text);
  return script ? languages.find((language) => language.script === script) : languages.at(0);
}

/** What is known of an image that makes its strips cheaper and cleaner: a coarser copy, and the paper's grey on that. */
export type StripSource = Pick<PageRegions, "scale"> & Partial<Pick<PageRegions, "paper" | "working">>;

/** Reads the lines of one image. */
export class LineReader {
  /** At most one for each script, the likeliest first. */
  languages: Language[] = [];

  constructor(
    private readonly image: GreyImage,
    private readonly page: StripSource,
    private readonly recogniser: LineRecogniser,
    private readonly network: Skimming = recogniser.network,
  ) {}

  pathOf({ left, right, baseline, xHeight }: Pick<TextLine, "left" | "right" | "baseline" | "xHeight">): LinePath {
    const { scale, paper } = this.page;
    return {
      left: left - MARGIN * xHeight,
      right: right + MARGIN * xHeight,
      xHeight,
      margin: MARGIN * xHeight,
      baseline: (x) => heightAt(baseline, x),
      paper: paper && ((x) => paperAt(paper, x / scale, (heightAt(baseline, x) - xHeight / 2) / scale)),
    };
  }

  /** @param upsideDown Reads the line as if the page were turned half round. */
  async emit(path: LinePath, upsideDown = false, image = this.image): Promise<LineEmissions> {
    // Turned over, the band of small letters must land where it is in an upright strip.
    const baseline = upsideDown ? (x: number): number => path.baseline(x) + path.xHeight / 6 : path.baseline;
    const { scale, working } = this.page;
    // Large enough type is cut from the working image, which has fewer pixels to average.
    const coarse = image === this.image && scale > 1 && path.xHeight >= ENOUGH_TO_READ * scale ? working : undefined;
    const paper = path.paper?.((path.left + path.right) / 2);
    const strip = cutStrip(coarse ?? image, { ...path, baseline }, paper, coarse ? scale : 1, this.recogniser.strip);
    if (upsideDown) strip.data.reverse();
    // The skimmer names only Latin letters.
    return {
      path,
      strip,
      frames: await this.network(strip, this.languages.find(({ script }) => script === "Latn")?.ngram),
    };
  }

  read({ path, strip, frames }: LineEmissions, languages = this.languages): LineReading {
    const { calibration, strip: geometry } = this.recogniser;
    const decoded = decodeLine(frames, this.recogniser, languages);
    const boxes = wordBoxes(strip, decoded, Math.floor((0.6 * (path.margin ?? 0)) / strip.step), geometry);
    const posterior = linePosterior(decoded);
    const words = decoded.map((word, i) => {
      const dictionary = languageOf(word.text, languages)?.dictionary;
      const { text, raw } = chooseSpelling(word, dictionary);
      const evidence = wordEvidence(word, posterior, dictionary, text);
      const confidence = logistic(calibration.word, evidence);
      return { text, raw, confidence, errors: expectedErrors(calibration, word, confidence), box: boxes[i] };
    });
    return {
      path,
      step: strip.step,
      geometry,
      contrast: strip.contrast,
      words,
      posterior,
      text: words.map((word) => word.text).join(" "),
    };
  }
}

/** A reader for lines whose paths are given. Each `emit` names its image. */
export function stripReader(recogniser: LineRecogniser): LineReader {
  return new LineReader(greyImage(0, 0), { scale: 1 }, recogniser);
}
