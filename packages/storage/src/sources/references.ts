/** What a document may name, by where it came from. */
import { dirname, posix, resolve } from "node:path";
import { SourceFailure } from "../errors.ts";
import { isPublicOnly, isS3, isWeb, PUBLIC_ONLY, splitMember, splitS3, webLocation } from "../store/location.ts";

function forbidden(href: string, rule: string): SourceFailure {
  return new SourceFailure("forbidden", `it names ${href.replace(/\/\/[^/]*@/, "//").slice(0, 200)}, but ${rule}`);
}

/** A path beside `from`, or nothing if it leads above the top. */
function beside(from: string, path: string): string | undefined {
  const joined = posix.join(posix.dirname(from), path);
  return /^(\/|[a-z]:\/)/i.test(path) || /^\.\.(\/|$)/.test(joined) ? undefined : joined;
}

/**
 * The location of what a manifest or a redirect names. A document from the web may name only web addresses, and
 * one from a public server only public ones. One in a package or a bucket may name no file on this machine.
 * @param base Where the document came from, after any redirects.
 * @throws SourceFailure
 */
export function resolveReference(base: string, reference: string): string {
  const href = reference.trim();
  const member = splitMember(base);
  const hasScheme = /^[a-z][a-z0-9+.-]+:/i.test(href);
  if (isWeb(href) || (isWeb(base) && (hasScheme || !member))) {
    const from = isWeb(base) ? base : undefined;
    const url = URL.canParse(href, from) ? new URL(href, from) : undefined;
    if (!url || !isWeb(url.href)) throw forbidden(href, "a document from the web may name only web addresses");
    if (url.username || url.password) throw forbidden(href, "an address may not hold a password");
    // Where a package came from is not known here, so the stricter rule holds.
    return webLocation(url) + (isWeb(base) && (member || isPublicOnly(base)) ? PUBLIC_ONLY : "");
  }
  if (/^s3:\/\//i.test(href) && !member) return `s3://${href.slice(5)}`;
  if (hasScheme && !/^file:/i.test(href)) throw forbidden(href, "Galley cannot fetch that from here");
  // METS writers use file://./a.tif and file://images/a.tif for paths that are relative.
  const path = href.replace(/^file:(\/\/(localhost(?=\/))?)?/i, "").replaceAll("\\", "/");
  if (member) {
    const inside = beside(member.member, path);
    if (inside === undefined) throw forbidden(href, "a document in a package may name only files in that package");
    return `${member.archive}!/${inside}`;
  }
  if (!isS3(base)) return resolve(dirname(base), path);
  const { bucket, key } = splitS3(base);
  const inside = beside(key, path);
  if (inside === undefined) throw forbidden(href, "a document in a bucket may name no file outside one");
  return `s3://${bucket}/${inside}`;
}
