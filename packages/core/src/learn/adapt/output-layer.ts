/** The output layer's classes, and the errors that training follows back from it. */
import { stateChances } from "../../hmm/baum-welch.ts";
import { spellingTopology } from "../../hmm/model.ts";
import { foldText } from "../../recognise/alphabet.ts";
import type { Emissions } from "./trainable-network.ts";

/** Rows of one value for each class: a row for each feature, and then the biases. */
export interface OutputLayer {
  alphabet: string;
  weights: Float32Array;
}

/** No emission is lower, so that a path always exists, also through a character that is new. */
const LEAST_EMISSION = 1e-7;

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
