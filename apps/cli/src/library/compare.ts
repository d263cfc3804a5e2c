/** It is loaded only by `compare`, since it brings the parsers of earlier OCR. */
import { type ModelFlags, modelFolder } from "@galley/command";
import { loadModels } from "@galley/core/models";
import { type ComparedPage, compareResults, resultNames } from "@galley/review/compare";
import { checkResults, parseLocation, type Store } from "@galley/storage";

export async function* comparePages(
  store: Store,
  flags: ModelFlags,
  ...typed: [string, string]
): AsyncIterable<ComparedPage> {
  const [results, earlier] = typed.map(parseLocation);
  await checkResults(store, results);
  const { names } = await resultNames(store, results);
  const { languages } = await loadModels((await modelFolder(store, flags, {})).path);
  for await (const pages of compareResults({ store, results, names, earlier, languages })) yield* pages;
}
