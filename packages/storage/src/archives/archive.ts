/** What ZIP and tar packages have in common. A member's name is only ever a key: it never becomes a path on disk. */
import { SourceFailure } from "../errors.ts";

export const MOST_MEMBERS = 200_000;
/** A package may expand to this many times its size, or to `bytes` if that is more. Bare TIFFs reach about 50. */
const EXPANSION = { times: 200, bytes: 2 ** 30 };
/** Each piece is a request when the package lies on a server. */
export const PIECE_BYTES = 8 * 2 ** 20;

/** A package's bytes, wherever they lie. */
export interface Ranges {
  bytes: number;
  revision: string;
  read(start: number, length: number): Promise<Buffer>;
}

export interface Member {
  bytes: number;
  revision: string;
  /** Why its content cannot be had. */
  unreadable?: string;
  content(): AsyncIterable<Uint8Array>;
}

export interface Archive {
  members: Map<string, Member>;
  /** Set when the package breaks off after these members. */
  fault?: string;
  release?(): Promise<void>;
}

export function memberKey(name: string): string {
  return name.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
}

export function checkLimits(members: number, expanded: number, packed: number): void {
  if (members > MOST_MEMBERS)
    throw new SourceFailure("too-large", `the package is over the limit of ${MOST_MEMBERS.toLocaleString("en")} files`);
  if (expanded > Math.max(EXPANSION.bytes, EXPANSION.times * packed))
    throw new SourceFailure("too-large", `the package expands to over the limit of ${EXPANSION.times} times its size`);
}

export async function* piecesOf(ranges: Ranges, start = 0, length = ranges.bytes): AsyncIterable<Buffer> {
  for (let at = 0; at < length; at += PIECE_BYTES)
    yield await ranges.read(start + at, Math.min(PIECE_BYTES, length - at));
}
