/** Names for what comes without a path of its own below an input. */
import { hash } from "node:crypto";
import { sep } from "node:path";
import { hasSourceExtension } from "@galley/formats";
import { isWeb, safeName, splitMember } from "../store/location.ts";

/** `{identifier}/{region}/{size}/{rotation}/{quality}.{format}`, of the IIIF Image API. */
const IMAGE_REQUEST =
  /\/(?:full|square|(?:pct:)?[\d.,]+)\/[^/]+\/!?[\d.]+\/(?:default|native|color|gr[ae]y|bitonal)(\.\w+)$/;
/** Parts of a document's address that say nothing about which one it is. */
const GENERIC = /^(manifest|collection|mets|index|info|iiif|presentation|data|top|)$/i;

export const mark = (text: string): string => hash("sha256", text).slice(0, 8);

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export const isUrl = (uri: string): boolean => isWeb(uri) && !splitMember(uri);

/** The host and path of an address, with what only its query says folded into the last part. */
export function webPath(uri: string): string[] {
  const { host, pathname, search } = new URL(uri);
  const format = IMAGE_REQUEST.exec(pathname)?.[1];
  const path = [host.replace(":", "_"), ...decoded(pathname.replace(IMAGE_REQUEST, "")).split("/").filter(Boolean)];
  let last = (path.pop() as string).slice(-150);
  if (format && !last.endsWith(format)) last += format;
  return [...path, search ? last.replace(/(\.\w{2,4})?$/, `-${mark(search)}$1`) : last];
}

function segmentsOf(uri: string): string[] {
  return isUrl(uri)
    ? webPath(uri)
    : uri
        .replaceAll(sep, "/")
        .replace(/\.(zip|tar|tar\.gz|tgz)[^/]*!\//gi, "/")
        .split("/");
}

/** Galley tells its results by the scan's extension in their names, so a name without one is given one. */
export function fileName(uri: string, contentType = ""): string {
  const name = safeName(segmentsOf(uri).at(-1) as string);
  const extension = `.${/^\w+\/(?:x-)?(\w+)/.exec(contentType)?.[1]}`;
  return hasSourceExtension(name) ? name : name + (hasSourceExtension(extension) ? extension : ".jpg");
}

/** The folder for a document's pages: `book` for `book/manifest.json`, `book/mets.xml` and `book.mets.xml`. */
export function volumeName(uri: string): string {
  const stems = segmentsOf(uri).map((part) => part.replace(/([._-](mets|manifest))?\.(xml|json|jsonld|mets)$/i, ""));
  return safeName(stems.findLast((stem) => !GENERIC.test(stem)) ?? "volume");
}
