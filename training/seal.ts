/** Writes the manifest of a model folder after any of its parts has changed: `seal.ts MODELS`. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sealModel } from "#core/models/folder";

const [folder] = process.argv.slice(2);
await sealModel(folder, Object.keys(JSON.parse(readFileSync(join(folder, "languages.json"), "utf8"))));
