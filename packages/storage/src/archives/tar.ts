import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { extract } from "tar-stream";
import { isSourceFault, messageOf, ServiceError } from "../errors.ts";
import { spoolCopy } from "../store/spool.ts";
import { type Archive, checkLimits, type Member, memberKey, piecesOf, type Ranges } from "./archive.ts";
import { fileRanges } from "./ranges.ts";

/** A tar has no directory, so it is read through once to learn where each member lies. */
async function indexOf(ranges: Ranges, revision: string): Promise<Archive> {
  const members = new Map<string, Member>();
  const entries = extract();
  pipeline(
    Readable.from(piecesOf(ranges), { highWaterMark: 1 }),
    entries as unknown as NodeJS.WritableStream,
    () => {},
  );
  try {
    for await (const entry of entries) {
      const { name, type, size, linkname } = entry.header;
      const { byteOffset } = entry.header as unknown as { byteOffset: number };
      entry.on("error", () => {}).resume();
      if (type === "directory") continue;
      checkLimits(members.size + 1, 0, 0);
      const member = {
        bytes: size,
        revision: `${size}:${revision}`,
        unreadable: type === "file" || type === "contiguous-file" ? undefined : "it is a link, or not a plain file",
        content: () => piecesOf(ranges, byteOffset, size),
      };
      members.set(memberKey(name), (type === "link" && members.get(memberKey(linkname))) || member);
    }
  } catch (error) {
    if (!members.size || isSourceFault(error) || error instanceof ServiceError) throw error;
    return { members, fault: messageOf(error) };
  }
  return { members };
}

/** A compressed tar cannot be read from the middle, so it is expanded into one temporary file. */
export async function openTar(ranges: Ranges): Promise<Archive> {
  const isPacked = ranges.bytes > 2 && (await ranges.read(0, 2)).readUInt16BE() === 0x1f8b;
  if (!isPacked) return indexOf(ranges, ranges.revision);
  const packed = Readable.from(piecesOf(ranges), { highWaterMark: 1 });
  const plain = pipeline(packed, createGunzip({ chunkSize: 2 ** 20 }), () => {});
  const copy = await spoolCopy(plain, (bytes) => checkLimits(0, bytes, ranges.bytes));
  try {
    return { ...(await indexOf(fileRanges({ ...copy, revision: "" }), ranges.revision)), release: copy.release };
  } catch (error) {
    await copy.release();
    throw error;
  }
}
