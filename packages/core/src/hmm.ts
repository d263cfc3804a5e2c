/** Entry point: hidden Markov models. */
export * from "./hmm/algorithms.ts";
export * from "./hmm/baum-welch.ts";
export * from "./hmm/model.ts";
