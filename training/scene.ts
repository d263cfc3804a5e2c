/** Trains the scene model on every photograph of a folder, for the network in MODELS: `scene.ts PHOTOGRAPHS MODELS`. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { modelLanguages, sealModel } from "#core/models/folder";
import { loadModels } from "#core/models/load";
import { listPhotographs } from "./scene/photographs.ts";
import { trainSceneModel } from "./scene/train.ts";

const [photographs, folder] = process.argv.slice(2);
const model = await trainSceneModel(listPhotographs(photographs), await loadModels(folder));
const text = JSON.stringify(model, (_, value) => (typeof value === "number" ? Number(value.toPrecision(5)) : value));
writeFileSync(join(folder, "scene.json"), `${text}\n`);
await sealModel(folder, await modelLanguages(folder));
