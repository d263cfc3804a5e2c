/** The engine's parts, for programs that work with pixels and models themselves: `import ... from "galley-ocr/method"`. */

export { SHIPPED_MODELS } from "@galley/command";
export { backward, baumWelch, forward, unroll, viterbi } from "@galley/core/hmm";
export type { GreyImage } from "@galley/core/image";
export {
  commonestConfusions,
  comparableForm,
  countErrors,
  errorRates,
  locateLine,
  meanBoxScores,
  runExperiments,
  scoreBoxes,
  trainModel,
} from "@galley/core/learn";
export { loadModels, openModels, readModelFiles } from "@galley/core/models";
export { readPage } from "@galley/core/read-page";
export { readScene } from "@galley/core/read-scene";
