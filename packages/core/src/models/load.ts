import type { EnergyModel } from "../lines/mixture.ts";
import { Dictionary } from "../recognise/language/dictionary.ts";
import type { Language } from "../recognise/language/language.ts";
import { Ngram } from "../recognise/language/ngram.ts";
import type { Calibration } from "../recognise/network/confidence.ts";
import { type Network, openNetwork, openWhole } from "../recognise/network/network.ts";
import { type Skimming, withSkimmer } from "../recognise/network/skim.ts";
import type { CharacterFilter } from "../regions/character-filter.ts";
import { ModelError, type ModelFiles, readModelFiles } from "./folder.ts";

/** What finds lines on pages. */
export interface LineFinder extends EnergyModel {
  filter: CharacterFilter;
}

interface Skimmer {
  characters: string;
  /** The checksum of the output layer that taught it. It would overrule whatever a later one has learnt. */
  imitates: string;
}

export interface Models {
  page: LineFinder;
  alphabet: string;
  network: Network;
  /** For pages: the same, behind the skimmer if the model has one that fits. */
  skimming: Skimming;
  languages: Language[];
  calibration: Calibration;
  /** The bytes of one of the model's files, for parts that only some settings use. @throws ModelError */
  part: (name: string) => Buffer;
}

/** @throws ModelError */
export async function loadModels(folder: string): Promise<Models> {
  return openModels(await readModelFiles(folder), folder);
}

/** Opens a model that is already in memory. `folder` names it in messages. */
export async function openModels({ manifest, files }: ModelFiles, folder: string): Promise<Models> {
  const bytes = (name: string): Buffer => {
    const part = files.get(name);
    if (!part) throw new ModelError(`The model in ${folder} has no ${name}, which these settings need`);
    return part;
  };
  const json = <T>(name: string): T => JSON.parse(bytes(name).toString());
  const alphabet = json<string>("alphabet.json");
  const layer = bytes("output-layer.bin");
  const network = await openNetwork(
    bytes("network.onnx"),
    new Float32Array(layer.buffer, layer.byteOffset, layer.length / 4),
    alphabet.length + 1,
  );
  const skimmer = files.has("skimmer.json") ? json<Skimmer>("skimmer.json") : undefined;
  return {
    page: json("page.json"),
    alphabet,
    network,
    skimming:
      skimmer?.imitates === manifest.files["output-layer.bin"]
        ? withSkimmer(network, alphabet, await openWhole(bytes("skimmer.onnx")), skimmer.characters)
        : network,
    languages: manifest.languages.map((code) => ({
      code,
      ngram: new Ngram(bytes(`${code}.ngram`)),
      dictionary: new Dictionary(bytes(`${code}.words`)),
    })),
    calibration: json("calibration.json"),
    part: bytes,
  };
}
