/** Adapts one of the hybrid's recognisers: its network, its skimmer and its confidences. */
import { sha256 } from "../../models/folder.ts";
import type { Models } from "../../models/load.ts";
import type { Random } from "../../numeric/random.ts";
import { sum } from "../../numeric/statistics.ts";
import type { Language } from "../../recognise/language/language.ts";
import { shareLookAlikes } from "../../recognise/language/scripts.ts";
import { decodeLine } from "../../recognise/line-reader.ts";
import type { LineRecogniser } from "../../recognise/line-recogniser.ts";
import { openNetwork } from "../../recognise/network/network.ts";
import { countErrors } from "../evaluate/errors.ts";
import type { KnownLine } from "../evaluate/lines.ts";
import { plainStrip } from "../render/distort.ts";
import { cutTile } from "../render/tile.ts";
import { covering, fitCalibration, type JudgedWord, judgeWords } from "../train/calibration.ts";
import { distil, type Example, fineTune, type TunedNetwork, variedStrips } from "./fine-tune.ts";
import { withCharacters } from "./output-layer.ts";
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

/** A model's files that are new or changed. */
export type Parts = Record<string, Uint8Array | string>;

export interface Learnt {
  parts: Parts;
  /** The code of the language that learnt the text. */
  language?: string;
  /** Characters that the model can now write, and ones that it cannot learn from these lines. */
  added: string;
  unlearnt: string;
}

/** Lines kept aside that are enough to stop by and to calibrate on, and the distorted copies of each that calibration adds. */
const MOST_JUDGED = 300;
const COPIES = 2;
/** Wrong characters that are enough to scale the estimate for handwriting by. That for print is corrected for each page. */
const FEWEST_ERRORS = 30;

const examplesOf = (lines: KnownLine[]): Example[] =>
  lines.map(({ image, path, text }) => ({ tile: cutTile(image, path), text }));

/** @param heldOut Lines that say when to stop. Without any, every pass is made. */
export async function adaptNetwork(
  { models, lines, random, progress }: Omit<Lesson, "text">,
  recogniser: LineRecogniser,
  { heldOut, passes }: { heldOut: KnownLine[]; passes?: number },
): Promise<Learnt & { passes: number }> {
  const { prefix, writing } = recogniser;
  const spelt = lines.map((line) =>
    recogniser.sharesLookAlikes ? { ...line, text: shareLookAlikes(line.text) } : line,
  );
  const { added, rare } = unseenCharacters(
    spelt.map((line) => line.text),
    recogniser.alphabet,
  );
  const examples = examplesOf(spelt.filter(({ text }) => ![...text].some((character) => rare.includes(character))));
  if (examples.length === 0) return { parts: {}, added: "", unlearnt: rare, passes: 0 };

  const stored = new Float32Array(new Uint8Array(models.part(`${prefix}output-layer.bin`)).buffer);
  const start = withCharacters({ alphabet: recogniser.alphabet, weights: stored }, added);
  const { alphabet } = start;
  const open = ({ onnx, layer }: TunedNetwork): ReturnType<typeof openNetwork> =>
    openNetwork(onnx, layer, alphabet.length + 1);
  const judged = examplesOf(heldOut.slice(0, MOST_JUDGED)).map(({ tile, text }) => ({
    strip: plainStrip(tile, recogniser.strip),
    text,
  }));
  const wider = { ...recogniser, alphabet };
  const judge = async (tuned: TunedNetwork): Promise<number> => {
    const network = await open(tuned);
    const errors: number[] = [];
    for (const { strip, text } of judged) {
      const words = decodeLine(await network(strip), wider, []).map((word) => word.text);
      errors.push(countErrors(text, words.join(" ")).characterErrors);
    }
    return sum(errors);
  };
  const course = (stage: string): Parameters<typeof fineTune>[0] => ({
    recogniser,
    examples,
    random,
    progress: (share) => progress(stage, share),
  });
  const tuned = await fineTune(course(`${writing} network`), models.part(`${prefix}network.onnx`), start, {
    passes,
    judge: judged.length > 0 ? judge : undefined,
  });
  if (tuned.passes === 0) return { parts: {}, added: "", unlearnt: added + rare, passes: 0 };
  const layer = Buffer.from(tuned.layer.buffer);
  const parts: Parts = {
    [`${prefix}network.onnx`]: tuned.onnx,
    [`${prefix}output-layer.bin`]: layer,
    [`${prefix}alphabet.json`]: JSON.stringify(alphabet),
  };

  if (models.has(`${prefix}skimmer.json`)) {
    const known: { characters: string } = JSON.parse(models.part(`${prefix}skimmer.json`).toString());
    const { onnx, characters } = await distil(
      course("skimmer"),
      { ...known, onnx: models.part(`${prefix}skimmer.onnx`) },
      { network: await open(tuned), alphabet, added, passes: tuned.passes },
    );
    parts[`${prefix}skimmer.onnx`] = onnx;
    parts[`${prefix}skimmer.json`] = JSON.stringify({ ...known, characters, imitates: sha256(layer) });
  }
  return { parts, added, unlearnt: rare, passes: tuned.passes };
}

/** Calibrates an adapted recogniser again, on lines that it was not trained on. */
export async function recalibrate(
  recogniser: LineRecogniser,
  languages: Language[],
  heldOut: KnownLine[],
  random: Random,
): Promise<Parts> {
  const examples = examplesOf(heldOut.slice(0, MOST_JUDGED));
  const strips = [
    ...examples.map(({ tile, text }) => [plainStrip(tile, recogniser.strip), text] as const),
    ...Array.from({ length: COPIES }, () => [...variedStrips({ recogniser, examples, random })]).flat(),
  ];
  const words: JudgedWord[] = [];
  let errors = 0;
  for (const [strip, text] of strips) {
    const read = await judgeWords(strip, text, recogniser, languages);
    words.push(...read);
    errors += countErrors(text, read.map((word) => word.text).join(" ")).characterErrors;
  }
  if (words.length === 0) return {};
  const fitted = fitCalibration(words, recogniser.calibration);
  const calibration =
    recogniser.writing === "hand" && errors >= FEWEST_ERRORS ? covering(fitted, words, errors) : fitted;
  return { [`${recogniser.prefix}calibration.json`]: JSON.stringify(calibration) };
}
