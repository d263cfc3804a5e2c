/** Writes the manifest of a model folder after any of its parts has changed: `seal.ts MODELS`. */
import { sealModel } from "#core/models/folder";
import { LANGUAGES } from "./lines/prose.ts";

await sealModel(process.argv[2], [...LANGUAGES]);
