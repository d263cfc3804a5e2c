import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** Format 2 lists its recognisers and its languages' scripts, each in a file. Format 1 has one recogniser, for Latin print. */
export const MODEL_VERSION = 2;
export const MANIFEST = "model.json";
/** A model reads handwriting if it has this part. */
export const BASELINE_MAP = "baselines.onnx";
/** The names that a model's files may have. */
const PART = /^[\w-]+\.(json|onnx|bin|ngram|words)$/;

/** A model folder that is missing, damaged or too new. */
export class ModelError extends Error {
  override readonly name = "ModelError";
}

export interface Manifest {
  version: number;
  languages: string[];
  /** The SHA-256 of each file. */
  files: Record<string, string>;
}

export interface ModelFiles {
  manifest: Manifest;
  files: Map<string, Buffer>;
}

/** Gives the bytes of a model's file by its name, or undefined when there is none. By default, from the disk. */
export type PartReader = (name: string) => Promise<Buffer | undefined>;

export function sha256(bytes: Uint8Array | string): string {
  return createHash("sha256").update(bytes).digest("hex");
}

function requiredFiles(languages: string[]): string[] {
  const shared = ["network.onnx", "output-layer.bin", "alphabet.json", "calibration.json", "page.json"];
  return [...shared, ...languages.flatMap((code) => [`${code}.ngram`, `${code}.words`])];
}

function unreadable(folder: string, name: string, cause?: string): never {
  throw new ModelError(`${folder} is not a whole model: ${name} cannot be read (${cause})`);
}

function readFromDisk(folder: string, name: string): Buffer {
  try {
    // Every engine starts here, and reading in the background takes more CPU time.
    return readFileSync(join(folder, name));
  } catch (error) {
    return unreadable(folder, name, (error as NodeJS.ErrnoException).code);
  }
}

async function readPart(folder: string, name: string, read?: PartReader): Promise<Buffer> {
  return read ? ((await read(name)) ?? unreadable(folder, name, "not found")) : readFromDisk(folder, name);
}

function checked(bytes: Buffer, folder: string, name: string, manifest: Manifest): Buffer {
  if (sha256(bytes) === manifest.files[name]) return bytes;
  throw new ModelError(`The model in ${folder} is damaged: ${name} does not match its checksum`);
}

/** @throws ModelError */
export function readCheckedPart(folder: string, name: string, manifest: Manifest): Buffer {
  return checked(readFromDisk(folder, name), folder, name, manifest);
}

export async function readManifest(folder: string, read?: PartReader): Promise<Manifest> {
  const damaged = new ModelError(`The model in ${folder} is damaged: ${MANIFEST} does not describe a model`);
  const text = (await readPart(folder, MANIFEST, read)).toString();
  let manifest: Manifest;
  try {
    manifest = { ...JSON.parse(text) };
  } catch {
    throw damaged;
  }
  const { version, languages, files } = manifest;
  if (version > MODEL_VERSION) {
    throw new ModelError(
      `The model in ${folder} has format ${version}, and this Galley reads up to ${MODEL_VERSION}. Upgrade Galley.`,
    );
  }
  if (!(version >= 1) || !Array.isArray(languages) || !languages.every((code) => /^[\w-]+$/.test(code))) throw damaged;
  if (!requiredFiles(languages).every((name) => typeof files?.[name] === "string")) throw damaged;
  if (!Object.keys(files).every((name) => PART.test(name))) throw damaged;
  return manifest;
}

/** Reads every file of a model, and checks it against the manifest. */
export async function readModelFiles(folder: string, read?: PartReader): Promise<ModelFiles> {
  const manifest = await readManifest(folder, read);
  const files = new Map<string, Buffer>();
  for (const name of Object.keys(manifest.files).sort())
    files.set(name, checked(await readPart(folder, name, read), folder, name, manifest));
  return { manifest, files };
}

/** Names a model by its content. */
export function digestOf({ files }: Manifest): string {
  return sha256(
    Object.keys(files)
      .sort()
      .map((name) => `${name} ${files[name]}`)
      .join("\n"),
  );
}

export async function modelLanguages(folder: string): Promise<string[]> {
  return (await readManifest(folder)).languages;
}

/** Gives parts the manifest that makes them a model. */
export function sealed(files: Map<string, Buffer>, languages: string[]): ModelFiles {
  const checksums = [...files].map(([name, bytes]) => [name, sha256(bytes)]).sort(([a], [b]) => (a < b ? -1 : 1));
  return { manifest: { version: MODEL_VERSION, languages, files: Object.fromEntries(checksums) }, files };
}

export function manifestText(manifest: Manifest): string {
  return `${JSON.stringify(manifest, null, 2)}\n`;
}

/** Writes the manifest of a folder of trained parts. */
export async function sealModel(folder: string, languages: string[]): Promise<void> {
  const present = (await readdir(folder)).filter((name) => PART.test(name) && name !== MANIFEST);
  const files = new Map<string, Buffer>();
  for (const name of new Set([...requiredFiles(languages), ...present])) files.set(name, await readPart(folder, name));
  await writeFile(join(folder, MANIFEST), manifestText(sealed(files, languages).manifest));
}
