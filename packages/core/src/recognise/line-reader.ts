import { type GreyImage, greyImage } from "../image/grey.ts";
import { paperAt } from "../image/paper.ts";
import { heightAt } from "../lines/baseline.ts";
import type { TextLine } from "../lines/text-line.ts";
import type { Models } from "../models/load.ts";
import type { Rect } from "../regions/boxes.ts";
import type { PageRegions } from "../regions/find-regions.ts";
import { chooseSpelling } from "./language/correct.ts";
import type { Language } from "./language/language.ts";
import { expectedErrors, linePosterior, logistic, wordEvidence } from "./network/confidence.ts";
import { decodeWords } from "./network/decode.ts";
import type { Frames } from "./network/frames.ts";
import { LineModel } from "./network/line-model.ts";
import type { Skimming } from "./network/skim.ts";
import { cutStrip, type LinePath, type Strip } from "./network/strip.ts";
import { wordBoxes } from "./network/word-boxes.ts";

/** The power to which the n-gram's probabilities are raised. */
const NGRAM_WEIGHT = 0.5;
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
  words: StripWord[];
  text: string;
  /** The network's mean chance for the characters. */
  posterior: number;
  /** That of the strip. */
  contrast: number;
}

const lineModels = new WeakMap<Models | Language, LineModel>();

/** The line model for a language, or for none. It is made once. */
export function lineModelOf(models: Models, language: Language | undefined): LineModel {
  const model = lineModels.get(language ?? models) ?? new LineModel(models.alphabet, language?.ngram, NGRAM_WEIGHT);
  lineModels.set(language ?? models, model);
  return model;
}

/** What is known of an image that makes its strips cheaper and cleaner: a coarser copy, and the paper's grey on that. */
export type StripSource = Pick<PageRegions, "scale"> & Partial<Pick<PageRegions, "paper" | "working">>;

/** Reads the lines of one image. */
export class LineReader {
  private language: Language | undefined;

  constructor(
    private readonly image: GreyImage,
    private readonly page: StripSource,
    private readonly models: Models,
    private readonly network: Skimming = models.network,
  ) {}

  useLanguage(language: Language | undefined): void {
    this.language = language;
  }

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
    const strip = cutStrip(coarse ?? image, { ...path, baseline }, paper, coarse ? scale : 1);
    if (upsideDown) strip.data.reverse();
    return { path, strip, frames: await this.network(strip, this.language?.ngram) };
  }

  read({ path, strip, frames }: LineEmissions): LineReading {
    const { alphabet, calibration } = this.models;
    const dictionary = this.language?.dictionary;
    const decoded = decodeWords(frames, lineModelOf(this.models, this.language), alphabet);
    const boxes = wordBoxes(strip, decoded, Math.floor((0.6 * (path.margin ?? 0)) / strip.step));
    const posterior = linePosterior(decoded);
    const words = decoded.map((word, i) => {
      const { text, raw } = chooseSpelling(word, dictionary);
      const evidence = wordEvidence(word, posterior, dictionary, text);
      const confidence = logistic(calibration.word, evidence);
      return { text, raw, confidence, errors: expectedErrors(calibration, word, confidence), box: boxes[i] };
    });
    return {
      path,
      step: strip.step,
      contrast: strip.contrast,
      words,
      posterior,
      text: words.map((word) => word.text).join(" "),
    };
  }
}

/** A reader for lines whose paths are given. Each `emit` names its image. */
export function stripReader(models: Models): LineReader {
  return new LineReader(greyImage(0, 0), { scale: 1 }, models);
}
