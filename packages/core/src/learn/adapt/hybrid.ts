import type { Models } from "../../models/load.ts";
import { bestOf } from "../../numeric/choose.ts";
import type { Random } from "../../numeric/random.ts";
import { clamp } from "../../numeric/statistics.ts";
import { openTrunk } from "../../recognise/network/network.ts";
import type { KnownLine } from "../evaluate/lines.ts";
import { adaptDictionary, adaptNgram } from "./language.ts";
import { refitMixtures } from "./mixtures.ts";
import { adaptOutputLayer, withCharacters } from "./output-layer.ts";
import { unseenCharacters } from "./spelling.ts";

/** What each kind of training starts from. */
export interface Lesson {
  models: Models;
  lines: KnownLine[];
  /** The lines' own text, and any more that the user gave. */
  text: string[];
  random: Random;
  progress: (stage: string, share: number) => void;
}

export interface Learnt {
  /** The model's files that are new or changed. */
  parts: Record<string, Uint8Array | string>;
  /** The code of the language that learnt the text. */
  language?: string;
  /** Characters that the model can now write, and ones that it cannot learn from these lines. */
  added: string;
  unlearnt: string;
}

/** By default the output layer sees about this many lines, in 3 to 40 passes. */
const LINES_SEEN = 8000;

/** Teaches the language asked for, or the one that fits the text best. A new one starts from the best fit. */
function learnLanguage({ models, text }: Lesson, code: string | undefined): Pick<Learnt, "parts" | "language"> {
  const sample = text.join(" ").slice(0, 20_000);
  const base =
    models.languages.find((known) => known.code === code) ??
    bestOf(models.languages, ({ ngram }) => -ngram.meanCost(sample));
  const language = code ?? base.code;
  return {
    language,
    parts: {
      [`${language}.ngram`]: adaptNgram(models.part(`${base.code}.ngram`), text),
      [`${language}.words`]: adaptDictionary(models.part(`${base.code}.words`), text),
    },
  };
}

export async function adaptHybrid(lesson: Lesson, options: { language?: string; passes?: number }): Promise<Learnt> {
  const { models, lines, random, progress } = lesson;
  const { added, rare } = unseenCharacters(
    lines.map((line) => line.text),
    models.print.alphabet,
  );
  progress("language", 0);
  const learnt = { ...learnLanguage(lesson, options.language), added, unlearnt: rare };
  const usable = lines.filter(({ text }) => ![...text].some((character) => rare.includes(character)));
  if (usable.length === 0) return learnt;

  progress("mixtures", 0);
  const mixtures = refitMixtures(models.page, lines, random);
  if (mixtures) learnt.parts["page.json"] = JSON.stringify({ ...models.page, mixtures });

  const stored = new Float32Array(new Uint8Array(models.part("output-layer.bin")).buffer);
  const { alphabet, weights } = await adaptOutputLayer(
    await openTrunk(models.part("network.onnx")),
    withCharacters({ alphabet: models.print.alphabet, weights: stored }, added),
    usable,
    {
      passes: options.passes ?? clamp(Math.round(LINES_SEEN / usable.length), 3, 40),
      random,
      progress: (share) => progress("output layer", share),
    },
  );
  learnt.parts["output-layer.bin"] = new Uint8Array(weights.buffer);
  learnt.parts["alphabet.json"] = JSON.stringify(alphabet);
  return learnt;
}
