/** Members of packages as sources: `book.zip!/0001.tif`, wherever the package lies. */
import { readFile } from "node:fs/promises";
import { checkBytes } from "@galley/formats";
import { isSourceFault, messageOf, ServiceError, SourceFailure } from "../errors.ts";
import { archiveKind, isS3, isWeb, splitMember } from "../store/location.ts";
import { spoolCopy } from "../store/spool.ts";
import type { Sources, Stamp, Store } from "../store/store.ts";
import type { Archive, Ranges } from "./archive.ts";
import { cutShort, fileRanges } from "./ranges.ts";

/** A package stays open for a while, since its members are asked for one after another. */
const KEEP_MS = 60_000;
const MOST_KEPT = 4;

interface Kept {
  revision: string;
  archive: Promise<Archive>;
  users: number;
  expiry?: NodeJS.Timeout;
}

/** Whatever an unpacker throws is the package's fault. */
function blamed(error: unknown): Error {
  if (isSourceFault(error) || error instanceof ServiceError) return error;
  if (/^E(ACCES|PERM)$/.test((error as NodeJS.ErrnoException).code ?? ""))
    return new SourceFailure("denied", "cannot read the package: permission denied");
  return new SourceFailure("damaged", `the package is damaged: ${messageOf(error)}`);
}

async function openArchive(store: Store, uri: string, stamp: Stamp): Promise<Archive> {
  const open = archiveKind(uri) === "zip" ? (await import("./zip.ts")).openZip : (await import("./tar.ts")).openTar;
  // A tar is read twice, which a web server should be spared.
  const inParts = !splitMember(uri) && (isS3(uri) || (stamp.hasRanges && stamp.bytes && archiveKind(uri) === "zip"));
  if (inParts) {
    const read: Ranges["read"] = async (start, length) => {
      const piece = await store.range?.(uri, start, length);
      if (piece?.length !== length) throw cutShort();
      return piece;
    };
    return open({ ...stamp, read });
  }
  const copy = await store.localCopy(uri);
  if (!copy) throw cutShort();
  try {
    const archive = await open(fileRanges(copy));
    return { ...archive, release: async () => void (await Promise.all([archive.release?.(), copy.release()])) };
  } catch (error) {
    await copy.release();
    throw error;
  }
}

class OpenArchives {
  private readonly kept = new Map<string, Kept>();

  constructor(private readonly store: Store) {}

  /** Gives nothing if the package is missing. */
  async use<T>(uri: string, work: (archive: Archive) => Promise<T>): Promise<T | undefined> {
    let entry = this.kept.get(uri);
    // A web server is not asked again for each member.
    if (!entry || !isWeb(uri)) {
      const stamp = await this.store.stat(uri);
      if (!stamp) return undefined;
      entry = this.kept.get(uri);
      if (!entry || (entry.revision !== stamp.revision && !isWeb(uri))) {
        this.forget(uri);
        entry = { revision: stamp.revision, archive: openArchive(this.store, uri, stamp), users: 0 };
        this.kept.set(uri, entry);
        entry.archive.catch(() => this.forget(uri));
      }
    }
    clearTimeout(entry.expiry);
    entry.users++;
    try {
      return await work(await entry.archive);
    } catch (error) {
      throw blamed(error);
    } finally {
      if (--entry.users === 0) this.idle(uri, entry);
    }
  }

  private idle(uri: string, entry: Kept): void {
    if (this.kept.get(uri) === entry) entry.expiry = setTimeout(() => this.forget(uri), KEEP_MS).unref();
    else release(entry);
    for (const [other, { users }] of this.kept) if (this.kept.size > MOST_KEPT && !users) this.forget(other);
  }

  private forget(uri: string): void {
    const entry = this.kept.get(uri);
    this.kept.delete(uri);
    clearTimeout(entry?.expiry);
    if (entry?.users === 0) release(entry);
  }
}

function release({ archive }: Kept): void {
  archive.then((open) => open.release?.()).catch(() => {});
}

/** @param store Gives the packages themselves. */
export function archiveSources(store: Store): Sources & Pick<Store, "list"> {
  const archives = new OpenArchives(store);
  const parts = (uri: string): { archive: string; member: string } =>
    splitMember(uri) as { archive: string; member: string };
  const localCopy: Sources["localCopy"] = (uri) =>
    archives.use(parts(uri).archive, async ({ members }) => {
      const member = members.get(parts(uri).member);
      if (!member) return undefined;
      if (member.unreadable) throw new SourceFailure("unsupported", member.unreadable);
      checkBytes(member.bytes);
      const copy = await spoolCopy(member.content(), (bytes) => {
        if (bytes > member.bytes) throw new Error("a file in it is larger than its directory says");
      });
      return { ...copy, revision: member.revision };
    });
  return {
    stat: (uri) =>
      archives.use(parts(uri).archive, async ({ members }) => {
        const member = members.get(parts(uri).member);
        return member && { bytes: member.bytes, revision: member.revision };
      }),

    async read(uri, lastBytes) {
      const copy = await localCopy(uri);
      const body = copy && (await readFile(copy.path).finally(copy.release));
      return lastBytes ? body?.subarray(-lastBytes) : body;
    },

    localCopy,

    async *list(folder) {
      const { archive, member: prefix } = parts(folder);
      const open = await archives.use(archive, async (open) => open);
      if (!open) throw new SourceFailure("missing", "no such file");
      for (const [name, { bytes, revision }] of open.members)
        if (name.startsWith(prefix)) yield { uri: `${archive}!/${name}`, bytes, revision };
      if (open.fault) throw blamed(open.fault);
    },
  };
}
