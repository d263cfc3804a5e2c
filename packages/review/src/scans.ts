import type { Result } from "@galley/formats/result";
import type { Engine, JobContext, LineOrder, SourceFile, TileOrder } from "@galley/jobs";
import { fileOf } from "@galley/jobs";
import { inFolder, SourceFailure } from "@galley/storage";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";

/** Pictures of the scans behind results. A file is shown only if it has the checksum that its result states. */
export class Scans {
  private readonly checksums = new LRUCache<string, string>({ max: 100 });
  /** A page's tiles are asked for all at once, and should share one download. */
  private readonly inTurn = pLimit(1);

  /** @param sources Where the scans are now, if they have moved. */
  constructor(
    private readonly context: JobContext,
    private readonly sources?: string,
  ) {}

  tile(name: string, source: Result["source"], order: Omit<TileOrder, "file">): Promise<Uint8Array> {
    return this.open(name, source, (engine, file) => engine.run("tile", { ...order, file }));
  }

  line(name: string, source: Result["source"], order: Omit<LineOrder, "file">): Promise<Uint8Array> {
    return this.open(name, source, (engine, file) => engine.run("line", { ...order, file }));
  }

  private open<T>(
    name: string,
    source: Result["source"],
    use: (engine: Engine, file: SourceFile) => Promise<T>,
  ): Promise<T> {
    const { store, downloads, pool } = this.context;
    const uri = this.sources ? inFolder(this.sources, name) : source.uri;
    return this.inTurn(async () => {
      const stamp = await store.stat(uri);
      if (!stamp) throw new SourceFailure("missing", `the scan ${uri} is not there: if it has moved, give --sources`);
      const copy = await downloads.fetch({ uri, name, revision: stamp.revision });
      downloads.keep(uri, copy);
      const file = fileOf(copy);
      const work = async (engine: Engine): Promise<T> => {
        const version = `${copy.revision} ${uri}`;
        const sha256 = this.checksums.get(version) ?? (await engine.run("open", file)).sha256;
        this.checksums.set(version, sha256);
        if (sha256 !== source.sha256) throw new SourceFailure("changed", `${uri} has changed since it was read`);
        return use(engine, file);
      };
      return pool.use(work).finally(() => downloads.release(copy));
    });
  }
}
