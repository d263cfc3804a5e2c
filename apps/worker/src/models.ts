import { rm } from "node:fs/promises";
import { fetchModel } from "@galley/command";
import type { JobContext, ListedSubmission, ModelFolder } from "@galley/jobs";
import { isPassing, messageOf, ServiceError } from "@galley/storage";

/** Besides the worker's own. */
const MOST_KEPT = 4;
/** A model that could not be had is not looked for again at once, since each of its batch's jobs asks for it. */
const MISS_MS = 10_000;

interface Kept {
  folder: Promise<ModelFolder>;
  users: number;
}

/** The models that batches name. Each is fetched from its batch's output on first use, and checked by its digest. */
export class ModelCache {
  /** In order of last use. */
  private readonly kept = new Map<string, Kept>();

  constructor(private readonly context: JobContext) {}

  /** Runs `work` in a context that reads with the submission's model. */
  async use<T>({ models: digest, plan }: ListedSubmission, work: (context: JobContext) => Promise<T>): Promise<T> {
    const { context } = this;
    if (digest === context.identity.models) return work(context);
    const entry = this.kept.get(digest) ?? { folder: this.fetch(plan.out, digest), users: 0 };
    this.kept.delete(digest);
    this.kept.set(digest, entry);
    entry.users++;
    try {
      return await work({ ...context, model: await entry.folder, identity: { ...context.identity, models: digest } });
    } finally {
      entry.users--;
      this.trim();
    }
  }

  private async fetch(out: string, digest: string): Promise<ModelFolder> {
    try {
      return await fetchModel(this.context.store, out, digest);
    } catch (error) {
      setTimeout(() => this.kept.delete(digest), isPassing(error) ? 0 : MISS_MS).unref();
      if (isPassing(error)) throw error;
      const cure = "submit it again, or start workers with the --model that it was submitted with";
      throw new ServiceError(`it needs the models ${digest.slice(0, 16)} (${messageOf(error)}): ${cure}`, false);
    }
  }

  private trim(): void {
    for (const [digest, { folder, users }] of this.kept) {
      if (this.kept.size <= MOST_KEPT) return;
      if (users) continue;
      this.kept.delete(digest);
      folder.then(({ path }) => rm(path, { recursive: true, force: true })).catch(() => {});
    }
  }
}
