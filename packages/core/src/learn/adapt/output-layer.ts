/** Adapts the hybrid's output layer: Baum-Welch gives each frame its targets, and gradient steps move towards them. */

import { stateChances } from "../../hmm/baum-welch.ts";
import { spellingTopology } from "../../hmm/model.ts";
import type { GreyImage } from "../../image/grey.ts";
import { shuffled } from "../../numeric/choose.ts";
import type { Random } from "../../numeric/random.ts";
import { foldText } from "../../recognise/alphabet.ts";
import type { Emissions, Trunk } from "../../recognise/network/network.ts";
import { cutStrip } from "../../recognise/network/strip.ts";
import type { KnownLine } from "../evaluate/lines.ts";

/** Rows of one value for each class: a row for each feature, and then the biases. */
export interface OutputLayer {
  alphabet: string;
  weights: Float32Array;
}

const BATCH = 8;
const RATE = 0.01;
/** Each step undoes this share, times the rate, of the distance from the base model, so that it is not forgotten. */
const PULL = 0.3;
const [MOMENTUM, MEMORY] = [0.9, 0.99];
/** Adam's floor on a gradient's size. It is high, so that classes that the lines hardly touch hardly move. */
const LEAST_GRADIENT = 0.01;
/** No emission is lower, so that a path always exists, also through a character that is new. */
const LEAST_EMISSION = 1e-7;
/** Smaller errors of a frame's chances are not followed back. */
const LEAST_ERROR = 0.002;

/** Adds classes. Each starts as a weaker copy of the letter that it is a form of, or of the mean of all letters. */
export function withCharacters({ alphabet, weights }: OutputLayer, added: string): OutputLayer {
  const [old, classes] = [alphabet.length + 1, alphabet.length + added.length + 1];
  const rows = weights.length / old;
  const wider = new Float32Array(rows * classes);
  const kin = [...added].map((character) => alphabet.indexOf(foldText(character).normalize("NFD")[0] ?? character) + 1);
  for (let row = 0; row < rows; row++) {
    const values = weights.subarray(row * old, (row + 1) * old);
    const usual = values.subarray(1).reduce((a, b) => a + b) / alphabet.length;
    const weaker = row === rows - 1 ? 1 : 0;
    wider.set([...values, ...kin.map((label) => (label > 1 ? values[label] - weaker : usual))], row * classes);
  }
  return { alphabet: alphabet + added, weights: wider };
}

/** The line as the line finder might have cut it, with ink a little heavier or lighter. */
function variedStrip({ image, path }: KnownLine, random: Random): GreyImage {
  const shift = random.normal(0.04 * path.xHeight);
  const strip = cutStrip(
    image,
    {
      ...path,
      left: path.left + random.between(-0.4, 0.2) * path.xHeight,
      xHeight: path.xHeight * Math.exp(random.normal(0.05)),
      baseline: (x) => path.baseline(x) + shift,
      stretch: Math.exp(random.normal(0.06)),
    },
    path.paper?.(path.left),
  );
  const gamma = Math.exp(random.normal(0.25));
  const table = Uint8Array.from({ length: 256 }, (_, ink) => 255 * (ink / 255) ** gamma + 0.5);
  return { ...strip, data: strip.data.map((ink) => table[ink]) };
}

/**
 * The network's chances less γ, the chances given that the line says `labels`: the gradient of -log P(labels)
 * by the layer's outputs. Undefined when the line is too short to hold them.
 */
export function frameErrors({ count, classes, chances }: Emissions, labels: number[]): Float32Array | undefined {
  const topology = spellingTopology(labels);
  const states = topology.classes;
  const { occupancy, logLikelihood } = stateChances(topology, count, (frame, state) =>
    Math.max(LEAST_EMISSION, chances[frame * classes + states[state]]),
  );
  if (!Number.isFinite(logLikelihood)) return undefined;
  const errors = chances.slice();
  for (let frame = 0, at = 0; frame < count; frame++) {
    for (let state = 0; state < states.length; state++) errors[frame * classes + states[state]] -= occupancy[at++];
  }
  return errors.every(Number.isFinite) ? errors : undefined;
}

function addGradient(gradient: Float32Array, errors: Float32Array, features: Float32Array, classes: number): void {
  const size = gradient.length / classes - 1;
  for (let at = 0; at < errors.length; at++) {
    const error = errors[at];
    if (Math.abs(error) < LEAST_ERROR) continue;
    const label = at % classes;
    for (let i = 0, from = Math.floor(at / classes) * size; i < size; i++) {
      gradient[i * classes + label] += error * features[from + i];
    }
    gradient[size * classes + label] += error;
  }
}

/** Adam with a falling rate. Every character of the lines must be in the layer's alphabet. */
export async function adaptOutputLayer(
  trunk: Trunk,
  base: OutputLayer,
  lines: KnownLine[],
  { passes, random, progress }: { passes: number; random: Random; progress: (share: number) => void },
): Promise<OutputLayer> {
  const { alphabet } = base;
  const classes = alphabet.length + 1;
  const weights = base.weights.slice();
  const [gradient, first, second] = [0, 1, 2].map(() => new Float32Array(weights.length));
  const steps = Math.ceil((passes * lines.length) / BATCH);
  let waiting: KnownLine[] = [];
  for (let step = 1; step <= steps; step++) {
    gradient.fill(0);
    if (waiting.length < BATCH) waiting = [...waiting, ...shuffled(lines, random)];
    for (const line of waiting.splice(0, BATCH)) {
      const frames = await trunk(variedStrip(line, random), weights, classes);
      const labels = [...line.text].map((character) => alphabet.indexOf(character) + 1);
      const errors = frameErrors(frames, labels);
      if (errors) addGradient(gradient, errors, frames.features, classes);
    }
    const rate = RATE * Math.min(step / 20, 1 - (step - 1) / steps);
    const unbias = 1 / (1 - MEMORY ** step);
    for (let i = 0; i < weights.length; i++) {
      first[i] = MOMENTUM * first[i] + (1 - MOMENTUM) * gradient[i];
      second[i] = MEMORY * second[i] + (1 - MEMORY) * gradient[i] ** 2;
      const push = first[i] / (Math.sqrt(second[i] * unbias) + LEAST_GRADIENT);
      weights[i] -= rate * (push + PULL * (weights[i] - base.weights[i]));
    }
    progress(step / steps);
  }
  return { alphabet, weights };
}
