import { resolve, sep } from "node:path";
import { UsageError } from "../errors.ts";
import { STRAY_BYTE } from "./file-names.ts";

/** A location is `s3://bucket/key`, with the key as it is stored and not percent-encoded, or an absolute path. */
const S3 = "s3://";

export function isS3(location: string): boolean {
  return location.startsWith(S3);
}

/** Turns what a user typed into a location. */
export function parseLocation(typed: string): string {
  const [, scheme, rest] = /^([a-z][a-z0-9+.-]+):\/\/(.*)$/is.exec(typed) ?? [];
  if (!scheme) {
    if (!typed) throw new UsageError("a location is empty: give a path or s3://bucket/prefix");
    return resolve(typed);
  }
  if (scheme.toLowerCase() !== "s3" || !/^[^/]/.test(rest)) {
    throw new UsageError(`${typed}: give a path or s3://bucket/prefix`);
  }
  return S3 + rest;
}

export function splitS3(location: string): { bucket: string; key: string } {
  const slash = location.indexOf("/", S3.length);
  if (slash < 0) return { bucket: location.slice(S3.length), key: "" };
  return { bucket: location.slice(S3.length, slash), key: location.slice(slash + 1) };
}

/** The location with one closing separator, so that `scans` is not a prefix of `scans-2`. */
export function asFolder(location: string): string {
  const separator = isS3(location) ? "/" : sep;
  return location.endsWith(separator) ? location : location + separator;
}

export function inFolder(folder: string, name: string): string {
  return asFolder(folder) + (isS3(folder) ? name : name.replaceAll("/", sep));
}

/** The path of `location` below `folder`, with forward slashes, or undefined when it lies elsewhere. */
export function pathBelow(folder: string, location: string): string | undefined {
  const start = asFolder(folder);
  if (!location.startsWith(start)) return undefined;
  const path = location.slice(start.length);
  return isS3(folder) ? path : path.replaceAll(sep, "/");
}

export function lastSegment(location: string): string {
  return location.split(isS3(location) ? "/" : sep).findLast(Boolean) ?? "";
}

/**
 * A key may hold `..`, `.`, empty segments and backslashes, all of which a file system or a proxy would resolve.
 * Spelling them with percent signs keeps a result inside the output folder and apart from its neighbours.
 * The bytes of a name that is not UTF-8 are spelt so too, since a key or an XML file could not hold them.
 */
export function safeName(path: string): string {
  return path
    .replaceAll("\\", "%5C")
    .replaceAll("\0", "%00")
    .replace(STRAY_BYTE, (byte) => `%${(byte.charCodeAt(0) & 0xff).toString(16).toUpperCase()}`)
    .replace(/(?<=^|\/)\//g, "%2F")
    .replace(/(?<=^|\/)\.\.?(?=\/|$)/g, (dots) => "%2E".repeat(dots.length));
}
