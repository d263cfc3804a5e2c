import { configure, Reader, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { type Archive, checkLimits, type Member, memberKey, PIECE_BYTES, type Ranges } from "./archive.ts";

configure({ useWebWorkers: false, chunkSize: PIECE_BYTES });

class RangeReader extends Reader<Ranges> {
  constructor(private readonly ranges: Ranges) {
    super(ranges);
    this.size = ranges.bytes;
  }

  override async readUint8Array(start: number, length: number): Promise<Uint8Array> {
    const wanted = Math.min(length, this.size - start);
    // The library makes views of the whole underlying buffer, which a pooled Buffer shares with others.
    return wanted > 0 ? new Uint8Array(await this.ranges.read(start, wanted)) : new Uint8Array();
  }
}

/** Only the directory is read here, so a worker fetches no more of a package than its own members. */
export async function openZip(ranges: Ranges): Promise<Archive> {
  const members = new Map<string, Member>();
  let expanded = 0;
  for await (const entry of new ZipReader(new RangeReader(ranges)).getEntriesGenerator()) {
    if (entry.directory) continue;
    expanded += entry.uncompressedSize;
    checkLimits(members.size + 1, expanded, ranges.bytes);
    const isLink = ((entry.externalFileAttributes >>> 16) & 0o170000) === 0o120000;
    members.set(memberKey(entry.filename), {
      bytes: entry.uncompressedSize,
      revision: `${entry.uncompressedSize}:crc-${entry.signature?.toString(16)}`,
      unreadable: entry.encrypted ? "it is encrypted" : isLink ? "it is a link" : undefined,
      async *content() {
        const { readable, writable } = new TransformStream<Uint8Array>();
        const stop = new AbortController();
        const unpacked = entry.getData(writable, { checkSignature: true, signal: stop.signal });
        const failed = new Promise<never>((_, reject) => unpacked.catch(reject));
        const reader = readable.getReader();
        try {
          for (;;) {
            const { done, value } = await Promise.race([failed, reader.read()]);
            if (done) break;
            yield value;
          }
          await unpacked;
        } finally {
          stop.abort();
          await reader.cancel().catch(() => {});
        }
      },
    });
  }
  return { members };
}
