import type { EnergyModel } from "../lines/mixture.ts";
import type { Calibration } from "../recognise/confidence.ts";
import { Dictionary } from "../recognise/dictionary.ts";
import type { Language } from "../recognise/language.ts";
import { type Network, openNetwork } from "../recognise/network.ts";
import { Ngram } from "../recognise/ngram.ts";
import type { CharacterFilter } from "../regions/character-filter.ts";
import { readModelFiles } from "./folder.ts";

/** What finds lines on pages. */
export interface LineFinder extends EnergyModel {
  filter: CharacterFilter;
}

export interface Models {
  page: LineFinder;
  alphabet: string;
  network: Network;
  languages: Language[];
  calibration: Calibration;
}

/** @throws ModelError */
export async function loadModels(folder: string): Promise<Models> {
  const { manifest, files } = await readModelFiles(folder);
  const bytes = (name: string): Buffer => files.get(name) as Buffer;
  const json = <T>(name: string): T => JSON.parse(bytes(name).toString());
  const alphabet = json<string>("alphabet.json");
  const layer = bytes("output-layer.bin");
  return {
    page: json("page.json"),
    alphabet,
    network: await openNetwork(
      bytes("network.onnx"),
      new Float32Array(layer.buffer, layer.byteOffset, layer.length / 4),
      alphabet.length + 1,
    ),
    languages: manifest.languages.map((code) => ({
      code,
      ngram: new Ngram(bytes(`${code}.ngram`)),
      dictionary: new Dictionary(bytes(`${code}.words`)),
    })),
    calibration: json("calibration.json"),
  };
}
