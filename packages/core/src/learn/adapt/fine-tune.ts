/** Trains every layer of a recogniser's network on a user's lines, and then teaches its skimmer to follow. */
import type { GreyImage } from "../../image/grey.ts";
import { shuffled } from "../../numeric/choose.ts";
import type { Random } from "../../numeric/random.ts";
import { clamp } from "../../numeric/statistics.ts";
import type { LineRecogniser } from "../../recognise/line-recogniser.ts";
import { type Frames, RIVALS } from "../../recognise/network/frames.ts";
import type { Network } from "../../recognise/network/network.ts";
import { variedStrip } from "../render/distort.ts";
import { Descent } from "./descent.ts";
import { frameErrors, type OutputLayer, withCharacters } from "./output-layer.ts";
import { type Emissions, layerWithin, TrainableNetwork } from "./trainable-network.ts";

/** A line's tile, and its text in the network's classes. */
export interface Example {
  tile: GreyImage;
  text: string;
}

export interface Course {
  recogniser: LineRecogniser;
  examples: Example[];
  random: Random;
  progress: (share: number) => void;
}

export interface TunedNetwork {
  onnx: Uint8Array;
  layer: Float32Array;
}

/** How fast each kind of writing is learnt, and how much its lines are distorted. */
const SETTINGS = {
  print: { rate: 0.004, strength: 0.35 },
  hand: { rate: 0.01, strength: 0.7 },
};
const CROWDING = 0.1;
/** By default the network sees at most about this many lines, in 3 to 30 passes. */
const LINES_SEEN = 6000;
/** Passes without a gain on the lines kept aside, after which training stops. So few lines are noisy, so it is patient. */
const PATIENCE = 10;
/** The lines that the skimmer sees, at most. */
const SKIMMER_LINES = 8000;
const SKIMMER_RATE = 0.004;

/** Differently distorted strips of all the examples, in random order. */
export function* variedStrips({
  recogniser,
  examples,
  random,
}: Omit<Course, "progress">): Generator<[strip: GreyImage, text: string]> {
  const { strength } = SETTINGS[recogniser.writing];
  const distortion = {
    geometry: recogniser.strip,
    strength,
    crowding: CROWDING,
    other: () => random.pick(examples).tile,
  };
  for (const { tile, text } of shuffled(examples, random)) yield [variedStrip(tile, text, distortion, random), text];
}

/**
 * @param judge The errors that a network makes on lines that it has not been trained on. The best pass is kept.
 * @returns The network and the passes that it had.
 */
export async function fineTune(
  course: Course,
  onnx: Uint8Array,
  { alphabet, weights }: OutputLayer,
  { passes: asked, judge }: { passes?: number; judge?: (network: TunedNetwork) => Promise<number> },
): Promise<TunedNetwork & { passes: number }> {
  const network = await TrainableNetwork.open(onnx, { values: weights, classes: alphabet.length + 1 });
  const descent = new Descent(network, SETTINGS[course.recogniser.writing].rate);
  const passes = asked ?? clamp(Math.round(LINES_SEEN / course.examples.length), 3, 30);
  let best = { onnx, layer: weights, passes: 0 };
  let [fewest, gained] = [(await judge?.(best)) ?? 0, 0];
  for (let pass = 1, seen = 0; pass <= passes && (asked || !judge || pass <= gained + PATIENCE); pass++) {
    for (const [strip, text] of variedStrips(course)) {
      const labels = [...text].map((character) => alphabet.indexOf(character) + 1);
      await descent.learn(strip, (emissions) => frameErrors(emissions, labels));
      course.progress(++seen / (passes * course.examples.length));
    }
    const tuned = { ...network.quantised(descent.average), passes: pass };
    const errors = (await judge?.(tuned)) ?? 0;
    if (errors < fewest) [fewest, gained] = [errors, pass];
    // A difference within a standard error is chance, and the later pass has learnt more.
    if (errors <= fewest + Math.sqrt(fewest + 1)) best = tuned;
  }
  return best;
}

/** A student's chances less its teacher's. `classes` gives the student's class for each of the teacher's. */
function imitationErrors({ chances, classes: width }: Emissions, teacher: Frames, classes: number[]): Float32Array {
  const errors = chances.slice();
  teacher.chances.forEach((chance, at) => {
    errors[Math.floor(at / RIVALS) * width + classes[teacher.labels[at]]] -= chance;
  });
  return errors;
}

/** Trains a skimmer to give the chances that `teacher` gives. It gains classes for `added`, which would otherwise always be in doubt. */
export async function distil(
  course: Course,
  skimmer: { onnx: Uint8Array; characters: string },
  teacher: { network: Network; alphabet: string; added: string; passes: number },
): Promise<{ onnx: Uint8Array; characters: string }> {
  const characters = skimmer.characters + teacher.added;
  // Its last class stands for all other characters, and must stay last.
  const wider = withCharacters(
    { alphabet: `${skimmer.characters}\uffff`, weights: layerWithin(skimmer.onnx).values },
    teacher.added,
  );
  const [other, width] = [skimmer.characters.length + 1, characters.length + 2];
  for (let row = 0; row < wider.weights.length; row += width) {
    const rest = wider.weights.subarray(row + other, row + width);
    rest.set([...rest.subarray(1), rest[0]]);
  }
  const network = await TrainableNetwork.open(skimmer.onnx, { values: wider.weights, classes: width });
  const descent = new Descent(network, SKIMMER_RATE);
  const classes = [0, ...[...teacher.alphabet].map((character) => characters.indexOf(character) + 1 || width - 1)];
  const lines = Math.min(SKIMMER_LINES, 2 * teacher.passes * course.examples.length);
  for (let seen = 0; seen < lines; ) {
    for (const [strip] of variedStrips(course)) {
      const frames = await teacher.network(strip);
      await descent.learn(strip, (emissions) => imitationErrors(emissions, frames, classes));
      course.progress(++seen / lines);
      if (seen === lines) break;
    }
  }
  return { onnx: network.quantised(descent.average).onnx, characters };
}
