import type { EnergyModel } from "../lines/mixture.ts";
import { Dictionary } from "../recognise/language/dictionary.ts";
import type { Language } from "../recognise/language/language.ts";
import { Ngram } from "../recognise/language/ngram.ts";
import type { LineRecogniser, RecogniserEntry } from "../recognise/line-recogniser.ts";
import { openNetwork, openWhole } from "../recognise/network/network.ts";
import { withSkimmer } from "../recognise/network/skim.ts";
import { STRIP } from "../recognise/network/strip.ts";
import type { CharacterFilter } from "../regions/character-filter.ts";
import type { Writing } from "../settings.ts";
import { type Manifest, ModelError, type ModelFiles, readCheckedPart, readManifest } from "./folder.ts";

/** What finds lines on pages. */
export interface LineFinder extends EnergyModel {
  filter: CharacterFilter;
}

interface Skimmer {
  characters: string;
  /** The checksum of the output layer that taught it. It would overrule whatever a later one has learnt. */
  imitates: string;
}

/** An entry of `languages.json`. */
export type LanguageEntry = Pick<Language, "tag" | "script" | "nativeCost">;

export interface Models {
  page: LineFinder;
  print: LineRecogniser;
  /** Opens a recogniser on first use. Undefined when the model has none for that writing. @throws ModelError */
  recogniser: (writing: Writing) => Promise<LineRecogniser | undefined>;
  languages: Language[];
  has: (name: string) => boolean;
  /** The bytes of one of the model's files, for parts that only some pages or settings use. @throws ModelError */
  part: (name: string) => Buffer;
}

/** What a model of format 1 holds, which lists neither its recognisers nor its languages' scripts. */
const FORMAT_1_RECOGNISERS = { print: { prefix: "", strip: STRIP, ngramWeight: 0.5, sharesLookAlikes: false } };
const UNLISTED_LANGUAGE = { script: "Latn", nativeCost: 2.2 } as const;

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

function openLanguage(
  code: string,
  entry: LanguageEntry | undefined,
  { has, part }: Pick<Models, "has" | "part">,
): Language {
  const short = once(() => new Ngram(part(`${code}-short.ngram`)));
  const ngram = once(() => new Ngram(part(`${code}.ngram`)));
  const dictionary = once(() => new Dictionary(part(`${code}.words`)));
  return {
    code,
    ...(entry ?? { tag: code, ...UNLISTED_LANGUAGE }),
    get short() {
      return has(`${code}-short.ngram`) ? short() : undefined;
    },
    get ngram() {
      return ngram();
    },
    get dictionary() {
      return dictionary();
    },
  };
}

async function open(
  { files, languages: codes }: Manifest,
  folder: string,
  read: (name: string) => Buffer | undefined,
): Promise<Models> {
  const has = (name: string): boolean => name in files;
  const part = (name: string): Buffer => {
    const bytes = has(name) ? read(name) : undefined;
    if (!bytes) throw new ModelError(`The model in ${folder} has no ${name}, which these settings need`);
    return bytes;
  };
  const json = <T>(name: string): T => JSON.parse(part(name).toString());
  const listed = has("languages.json") ? json<Record<string, LanguageEntry>>("languages.json") : {};
  const languages = codes.map((code) => openLanguage(code, listed[code], { has, part }));
  const entries: { print: RecogniserEntry; hand?: RecogniserEntry } = has("recognisers.json")
    ? json("recognisers.json")
    : FORMAT_1_RECOGNISERS;

  const openRecogniser = async (writing: Writing, entry: RecogniserEntry): Promise<LineRecogniser> => {
    const { prefix } = entry;
    const alphabet = json<string>(`${prefix}alphabet.json`);
    const layer = new Float32Array(new Uint8Array(part(`${prefix}output-layer.bin`)).buffer);
    const network = await openNetwork(part(`${prefix}network.onnx`), layer, alphabet.length + 1);
    const skimmer = has(`${prefix}skimmer.json`) ? json<Skimmer>(`${prefix}skimmer.json`) : undefined;
    return {
      ...entry,
      writing,
      alphabet,
      network,
      skimming:
        skimmer?.imitates === files[`${prefix}output-layer.bin`]
          ? withSkimmer(network, alphabet, await openWhole(part(`${prefix}skimmer.onnx`)), skimmer.characters)
          : network,
      languages: languages.filter(({ code }) => entry.languages?.includes(code) ?? true),
      calibration: json(`${prefix}calibration.json`),
    };
  };
  const print = await openRecogniser("print", entries.print);
  const hand = once(async () => entries.hand && openRecogniser("hand", entries.hand));
  const recogniser: Models["recogniser"] = async (writing) => (writing === "print" ? print : hand());
  return { page: json("page.json"), print, recogniser, languages, has, part };
}

/** @throws ModelError if the model has none for that writing. */
export async function recogniserFor(models: Models, writing: Writing): Promise<LineRecogniser> {
  const recogniser = await models.recogniser(writing);
  if (!recogniser) throw new ModelError("The model has no recogniser for handwriting");
  return recogniser;
}

/** Opens a model's folder. Each part is read, and checked against the manifest, when it is first needed. @throws ModelError */
export async function loadModels(folder: string): Promise<Models> {
  const manifest = await readManifest(folder);
  return open(manifest, folder, (name) => readCheckedPart(folder, name, manifest));
}

/** Opens a model that is already in memory. `folder` names it in messages. */
export async function openModels({ manifest, files }: ModelFiles, folder: string): Promise<Models> {
  return open(manifest, folder, (name) => files.get(name));
}
