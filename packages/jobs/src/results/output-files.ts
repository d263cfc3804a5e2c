/** Replaces and removes output files. It touches only what Galley wrote and nobody has changed, or else keeps a copy. */
import { inFolder, isSourceFault, SourceFailure, type Store } from "@galley/storage";
import pMap from "p-map";
import { type ExistingFile, inspect, isSigned, keepCopy } from "./existing-files.ts";
import {
  fileNameOf,
  folderOf,
  type OutputRecord,
  type Recipe,
  type RecordedFile,
  readRecord,
  recipeKey,
  writeRecord,
} from "./output-record.ts";
import { type StagedFile, storeStaged } from "./staging.ts";

const AT_ONCE = { concurrency: 8 };

export interface OutputContext {
  store: Store;
  /** Hears of a file that was left alone or copied aside. Nothing has failed. */
  onNotice?(message: string): void;
}

export type NewFile = StagedFile & Recipe;

export interface Update {
  /** What the outputs are now made from: see RecordedFile. */
  basis: string;
  scan: string;
  files: NewFile[];
  /** The source's own result. It is stored last, since its presence means that the source is done. */
  result?: NewFile;
  /** Recipes that could not be made again, whose outdated files are therefore worth a copy. */
  failed?: Recipe[];
  /** A format whose files a later update will renew. */
  spared?: Recipe["format"];
  /** Whether a file that names no maker may be an earlier Galley's, although no result lay beside it. */
  mayBeOurs?: boolean;
}

const unplaced = ({ format, options }: Recipe): string =>
  recipeKey({ format, options: { ...options, place: undefined } });

type Owner = "nobody" | "galley" | "unknown" | "editor" | "user";

/** The outputs of one source or volume in one folder. */
export class OutputFiles {
  private saved: string;

  private constructor(
    private readonly context: OutputContext,
    private readonly out: string,
    private readonly name: string,
    readonly record: OutputRecord,
  ) {
    this.saved = JSON.stringify([...record]);
  }

  static async open(context: OutputContext, out: string, name: string): Promise<OutputFiles> {
    return new OutputFiles(context, out, name, await readRecord(context.store, out, name));
  }

  locate(file: string): string {
    return inFolder(this.out, folderOf(this.name) + file);
  }

  filesOf(recipe: Recipe): [string, RecordedFile][] {
    const key = recipeKey(recipe);
    return [...this.record].filter(([, entry]) => entry.format === recipe.format && recipeKey(entry) === key);
  }

  /** Whether all of a recipe's files were made from this basis and are still there. Someone may have edited them. */
  async isCurrent(recipe: Recipe, basis: string): Promise<boolean> {
    const files = this.filesOf(recipe);
    const isSettled = (entry: RecordedFile): boolean => !!entry.sha256 && !entry.replaces && !entry.partial;
    if (files.length === 0 || !files.every(([, entry]) => entry.basis === basis && isSettled(entry))) return false;
    return (await pMap(files, ([file]) => this.context.store.stat(this.locate(file)), AT_ONCE)).every(Boolean);
  }

  /** The recipes of files that are still there and were made from something else. */
  async outdated(basis: string): Promise<Recipe[]> {
    const recipes = new Map<string, Recipe>();
    for (const [file, { format, options, ...entry }] of this.record) {
      const key = recipeKey({ format, options });
      if ((entry.basis === basis && !entry.replaces) || recipes.has(key)) continue;
      if (await this.context.store.stat(this.locate(file))) recipes.set(key, { format, options });
    }
    return [...recipes.values()];
  }

  /**
   * Stores the new files, and takes away those made from another basis that have no successor.
   * @returns The files that are now as Galley made them, and the faults that kept others from being so.
   */
  async update(update: Update): Promise<{ delivered: number; faults: Error[] }> {
    const { basis, files, result } = update;
    const faults: Error[] = [];
    const alone = async <T>(work: Promise<T>): Promise<T | undefined> =>
      work.catch((error) => {
        if (!isSourceFault(error)) throw error;
        faults.push(error);
        return undefined;
      });
    const all = result ? [...files, result] : files;
    const renewed = new Set(all.map(({ name }) => fileNameOf(name)));
    const steps = await pMap(all, (file) => alone(this.prepare(file, update)), AT_ONCE);
    const incomplete = new Set(all.filter((_, i) => !steps[i]).map(recipeKey));
    for (const [i, file] of all.entries()) {
      const entry = this.record.get(fileNameOf(file.name));
      if (entry && steps[i] && incomplete.has(recipeKey(file))) entry.partial = true;
    }
    // The record goes first, so that after a crash no file is taken for someone's edit.
    await this.save();
    let delivered = steps.filter((step) => step === "same").length;
    const put = async (file: NewFile): Promise<void> => {
      await storeStaged(this.context.store, inFolder(this.out, file.name), file);
      delete this.record.get(fileNameOf(file.name))?.replaces;
      delivered++;
    };
    await pMap(files, (file, i) => (steps[i] === "write" ? alone(put(file)) : undefined), AT_ONCE);
    const old = [...this.record].filter(
      ([file, entry]) => !renewed.has(file) && entry.basis !== basis && entry.format !== update.spared,
    );
    await pMap(old, ([file, entry]) => alone(this.retire(file, entry, update)), AT_ONCE);
    if (result && steps.at(-1) === "write") await alone(put(result));
    await this.save();
    return { delivered, faults };
  }

  /** Takes every file out of use, and keeps a copy. One that someone has edited stays, but a result never does. */
  async withdraw(): Promise<void> {
    for (const entry of this.record.values()) if (entry.format === "json") entry.sha256 = undefined;
    const failed = [...new Map([...this.record.values()].map((entry) => [recipeKey(entry), entry])).values()];
    const { faults } = await this.update({ basis: "", scan: "", files: [], failed });
    for (const { message } of faults) this.context.onNotice?.(message);
  }

  private async save(): Promise<void> {
    const now = JSON.stringify([...this.record]);
    if (now !== this.saved) await writeRecord(this.context.store, this.out, this.name, this.record);
    this.saved = now;
  }

  private ownerOf(file: string, { format }: Recipe, existing: ExistingFile | undefined, update: Update): Owner {
    if (!existing?.bytes) return "nobody";
    const entry = this.record.get(file);
    if (!entry) return (isSigned(format, existing) ?? update.mayBeOurs) ? "unknown" : "user";
    if (existing.sha256 === entry.sha256 || existing.sha256 === entry.replaces) return "galley";
    // A PDF without the mark is taken for a scan by the next listing.
    if (format === "pdf" && !isSigned(format, existing)) return "user";
    return entry.sha256 ? "editor" : "unknown";
  }

  /** Decides what becomes of one new file, and notes it in the record. */
  private async prepare(file: NewFile, update: Update): Promise<"write" | "same" | "left"> {
    const { format, options, sha256 } = file;
    const [name, uri] = [fileNameOf(file.name), inFolder(this.out, file.name)];
    const existing = await inspect(this.context.store, uri);
    const entry = { format, options, basis: update.basis, scan: update.scan, sha256 };
    const earlier = this.record.get(name);
    const owner = this.ownerOf(name, file, existing, update);
    const note = <T>(step: T, replaces?: string): T => {
      this.record.set(name, { ...entry, replaces });
      return step;
    };
    if (existing?.sha256 === sha256) return note("same");
    if (!existing || owner === "nobody" || owner === "galley") return note("write", existing?.sha256);
    if (owner === "unknown" || file === update.result) {
      await this.setAside(name, existing, "replaced");
      return note("write", existing.sha256);
    }
    if (!earlier || owner === "user")
      throw new SourceFailure("name-taken", `${uri} exists and Galley did not write it: choose another --out`);
    // The edits were made to this very text, so they still stand.
    if (earlier.sha256 === sha256) return note("left");
    this.leaveEdited(name, earlier.scan === update.scan && unplaced(earlier) === unplaced(file));
    return "left";
  }

  private async retire(name: string, entry: RecordedFile, update: Update): Promise<void> {
    const existing = await inspect(this.context.store, this.locate(name));
    const owner = this.ownerOf(name, entry, existing, update);
    if (owner === "editor") return this.leaveEdited(name, entry.scan === update.scan);
    if (owner === "user") return void this.record.delete(name);
    const isLost = update.failed?.some((recipe) => recipeKey(recipe) === recipeKey(entry));
    if (existing && (owner === "unknown" || isLost))
      await this.setAside(name, existing, "out of date, so it is removed");
    if (existing) await this.context.store.remove(this.locate(name));
    this.record.delete(name);
  }

  /** @param stillApt Whether it describes the same scan in the same way, and only lacks a newer reading. */
  private leaveEdited(name: string, stillApt: boolean): void {
    const message = `${this.locate(name)} has been edited, so it is left as it is, but it no longer matches its result`;
    if (!stillApt) throw new SourceFailure("edited", `${message}: move it away to have it written again`);
    this.context.onNotice?.(message);
  }

  private async setAside(name: string, { sha256 }: ExistingFile, fate: string): Promise<void> {
    const copy = await keepCopy(this.context.store, this.out, folderOf(this.name) + name, sha256);
    this.context.onNotice?.(`${this.locate(name)} is ${fate}, and a copy is kept as ${copy}`);
  }
}
