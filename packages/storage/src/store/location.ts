import { resolve, sep } from "node:path";
import { UsageError } from "../errors.ts";
import { STRAY_BYTE } from "./file-names.ts";

/**
 * A location is `s3://bucket/key`, with the key as it is stored and not percent-encoded, or an absolute path.
 * A source may also be a URL, or `package.zip!/member` after any of these.
 */
const S3 = "s3://";

export function isS3(location: string): boolean {
  return location.startsWith(S3);
}

export function isWeb(location: string): boolean {
  return /^https?:\/\//i.test(location);
}

/**
 * Ends a URL that a public server named. It travels with the URL into jobs and results, so that whoever fetches it,
 * however much later, connects only to a public address.
 */
export const PUBLIC_ONLY = "#public";

export function isPublicOnly(location: string): boolean {
  return location.endsWith(PUBLIC_ONLY);
}

export function webLocation(url: URL): string {
  return url.href.replace(/#.*/, "");
}

const ARCHIVE = /\.(zip|tar|tar\.gz|tgz)(\?[^/]*)?$/i;

export function archiveKind(location: string): "zip" | "tar" | undefined {
  const ending = ARCHIVE.exec(location)?.[1].toLowerCase();
  return ending ? (ending === "zip" ? "zip" : "tar") : undefined;
}

export function withoutArchiveEnding(name: string): string {
  return name.replace(ARCHIVE, "");
}

/** The innermost package and the path inside it, if the location is a member of one. */
export function splitMember(location: string): { archive: string; member: string } | undefined {
  for (let at = location.lastIndexOf("!/"); at > 0; at = location.lastIndexOf("!/", at - 1)) {
    const archive = location.slice(0, at);
    if (archiveKind(archive) && !isPublicOnly(location)) return { archive, member: location.slice(at + 2) };
  }
  return undefined;
}

/** The parameters by which S3, Google Cloud, Azure and OAuth carry a credential in a URL. */
const SECRET_PARAMETER = /^(x-amz-signature|x-goog-signature|signature|sig|access_token)$/i;

/** Like `parseLocation`, for something that is only read. */
export function parseSource(typed: string): string {
  if (!isWeb(typed)) return parseLocation(typed);
  if (!URL.canParse(typed)) throw new UsageError(`${typed.replace(/\/\/.*@/, "//")} is not a URL`);
  const url = new URL(typed);
  if (url.username || url.password || [...url.searchParams.keys()].some((name) => SECRET_PARAMETER.test(name))) {
    const cause = "holds a credential, which would be stored in its result";
    throw new UsageError(`the URL of ${url.host}${url.pathname} ${cause}: download it first, or give its s3:// key`);
  }
  return webLocation(url) + (isPublicOnly(typed) ? PUBLIC_ONLY : "");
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
  const separator = isS3(location) || location.endsWith("!/") ? "/" : sep;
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
  return location.split(isS3(location) || isWeb(location) ? "/" : sep).findLast(Boolean) ?? "";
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
