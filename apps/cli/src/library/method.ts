/** The engine's parts, for programs that work with pixels and models themselves: `import ... from "galley-ocr/method"`. */
export { locateLine } from "@galley/core/adapt/locate";
export { trainModel } from "@galley/core/adapt/train";
export { meanBoxScores, scoreBoxes } from "@galley/core/evaluate/boxes";
export { commonestConfusions, comparableForm, countErrors, errorRates } from "@galley/core/evaluate/errors";
export { runExperiments } from "@galley/core/evaluate/experiments/run";
export { backward, forward, viterbi } from "@galley/core/hmm/algorithms";
export { baumWelch } from "@galley/core/hmm/baum-welch";
export { unroll } from "@galley/core/hmm/model";
export type { GreyImage } from "@galley/core/image/grey";
export { readModelFiles } from "@galley/core/models/folder";
export { loadModels, openModels } from "@galley/core/models/load";
export { readPage } from "@galley/core/read-page";
export { readScene } from "@galley/core/scene/read-scene";
export { SHIPPED_MODELS } from "../installation.ts";
