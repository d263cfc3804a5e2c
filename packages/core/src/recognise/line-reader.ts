import { type GreyImage, greyImage } from "../image/grey.ts";
import { paperAt } from "../image/paper.ts";
import type { Candidate } from "../lines/assemble.ts";
import { heightAt } from "../lines/baseline.ts";
import type { Models } from "../models/load.ts";
import type { Rect } from "../regions/boxes.ts";
import type { PageRegions } from "../regions/find-regions.ts";
import { chooseSpelling } from "./language/correct.ts";
import type { Language } from "./language/language.ts";
import { expectedErrors, lineClarity, logistic, wordEvidence } from "./network/confidence.ts";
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
export interface Look {
  path: LinePath;
  strip: Strip;
  frames: Frames;
}

export interface ReadWord {
  text: string;
  raw?: string;
  confidence: number;
  /** The characters expected to be wrong. */
  errors: number;
  /** In the strip's pixels. */
  box: Rect;
}

export interface Reading {
  path: LinePath;
  /** Image pixels for each column of the strip. */
  step: number;
  words: ReadWord[];
  text: string;
  /** The network's mean chance for the characters. */
  clarity: number;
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

/** Reads the lines of one image. */
export class LineReader {
  private language: Language | undefined;

  constructor(
    private readonly image: GreyImage,
    private readonly page: Pick<PageRegions, "scale"> & Partial<Pick<PageRegions, "paper" | "working">>,
    private readonly models: Models,
    private readonly network: Skimming = models.network,
  ) {}

  useLanguage(language: Language | undefined): void {
    this.language = language;
  }

  /** Where a line lies in the image, which is finer than the working pixels that it was found in. */
  pathOf({ left, right, baseline, xHeight }: Pick<Candidate, "left" | "right" | "baseline" | "xHeight">): LinePath {
    const { scale, paper } = this.page;
    return {
      left: (left - MARGIN * xHeight) * scale,
      right: (right + MARGIN * xHeight) * scale,
      xHeight: xHeight * scale,
      margin: MARGIN * xHeight * scale,
      baseline: (x) => heightAt(baseline, x / scale) * scale,
      paper: paper && ((x) => paperAt(paper, x / scale, heightAt(baseline, x / scale) - xHeight / 2)),
    };
  }

  /** @param upsideDown Reads the line as if the page were turned half round. */
  async look(path: LinePath, upsideDown = false, image = this.image): Promise<Look> {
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

  read({ path, strip, frames }: Look): Reading {
    const { alphabet, calibration } = this.models;
    const dictionary = this.language?.dictionary;
    const decoded = decodeWords(frames, lineModelOf(this.models, this.language), alphabet);
    const boxes = wordBoxes(strip, decoded, Math.floor((0.6 * (path.margin ?? 0)) / strip.step));
    const clarity = lineClarity(decoded);
    const words = decoded.map((word, i) => {
      const { text, raw } = chooseSpelling(word, dictionary);
      const evidence = wordEvidence(word, clarity, dictionary, text);
      const confidence = logistic(calibration.word, evidence);
      return { text, raw, confidence, errors: expectedErrors(calibration, word, confidence), box: boxes[i] };
    });
    return {
      path,
      step: strip.step,
      contrast: strip.contrast,
      words,
      clarity,
      text: words.map((word) => word.text).join(" "),
    };
  }
}

/** A reader for lines whose paths are given. Each `look` names its image. */
export function stripReader(models: Models): LineReader {
  return new LineReader(greyImage(0, 0), { scale: 1 }, models);
}
