import { checkBytes } from "@galley/formats";
import type { LocalCopy, Source, Store } from "@galley/storage";
import { isS3, SourceFailure } from "@galley/storage";

const KEEP_MS = 30_000;
const MOST_KEPT = 4;

/** Fetches sources, and keeps a few long documents for a while, since each comes back as several jobs. */
export class Downloads {
  private readonly users = new Map<LocalCopy, number>();
  private readonly kept = new Map<string, { copy: LocalCopy; expiry: NodeJS.Timeout }>();

  constructor(private readonly store: Store) {}

  /** The caller must `release` the copy. */
  async fetch({ uri, revision }: Source): Promise<LocalCopy> {
    const kept = this.kept.get(uri);
    const copy = kept && kept.copy.revision === revision ? kept.copy : await this.store.localCopy(uri);
    if (!copy) throw new SourceFailure("missing", isS3(uri) ? "no such object" : "no such file");
    checkBytes(copy.bytes);
    this.hold(copy);
    return copy;
  }

  async release(copy: LocalCopy): Promise<void> {
    if (this.hold(copy, -1) > 0) return;
    this.users.delete(copy);
    await copy.release();
  }

  keep(uri: string, copy: LocalCopy): void {
    this.hold(copy);
    this.forget(uri);
    this.kept.set(uri, { copy, expiry: setTimeout(() => this.forget(uri), KEEP_MS).unref() });
    if (this.kept.size > MOST_KEPT) this.forget([...this.kept.keys()][0]);
  }

  private hold(copy: LocalCopy, change = 1): number {
    const users = (this.users.get(copy) ?? 0) + change;
    this.users.set(copy, users);
    return users;
  }

  private forget(uri: string): void {
    const kept = this.kept.get(uri);
    if (!kept) return;
    this.kept.delete(uri);
    clearTimeout(kept.expiry);
    this.release(kept.copy).catch(() => {});
  }
}
