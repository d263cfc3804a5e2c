/** METS 1 and 2, and the batch file that lists the issues of a US newspaper programme (NDNP) delivery. */
import { posix } from "node:path";
import { hasSourceExtension } from "@galley/formats";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import type { Contents, ListedPage } from "./contents.ts";

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

function children(parent: XmlElement | undefined, name?: string): XmlElement[] {
  const elements = parent?.children.filter((child) => child instanceof XmlElement) ?? [];
  return name ? elements.filter((child) => localName(child.name) === name) : elements;
}

function descendants(parent: XmlElement | undefined, name?: string): XmlElement[] {
  return children(parent).flatMap((child) => [
    ...(!name || localName(child.name) === name ? [child] : []),
    ...descendants(child, name),
  ]);
}

function hrefOf({ attributes }: XmlElement): string | undefined {
  return attributes.LOCREF ?? Object.entries(attributes).find(([name]) => localName(name) === "href")?.[1];
}

/** Libraries write a dash for a page without a number. */
const meaningful = (text?: string): string | undefined => (/[\p{L}\p{N}]/u.test(text ?? "") ? text?.trim() : undefined);

interface Image {
  hrefs: string[];
  /** Lower is nearer to the scanner. */
  rank: number;
}

function rankOf(use: string, isPdf: boolean): number {
  if (/thumb|preview|teaser|\bmin\b/i.test(use)) return 4;
  if (isPdf) return 3;
  if (/master|original|archiv|preserv|\bmax\b|OCR-D-IMG$/i.test(use)) return 0;
  return /service|default|presentation/i.test(use) ? 1 : 2;
}

function imagesOf(group: XmlElement, uses = "", found = new Map<string, Image>()): Map<string, Image> {
  for (const child of children(group)) {
    const use = `${uses} ${child.attributes.USE ?? ""}`.trim();
    if (localName(child.name) === "fileGrp") imagesOf(child, use, found);
    const hrefs = children(child, "FLocat").flatMap((place) => hrefOf(place) || []);
    const { ID, MIMETYPE = "" } = child.attributes;
    const isPdf = /pdf$/i.test(MIMETYPE) || /\.pdf$/i.test(hrefs[0] ?? "");
    if (hrefs.length && (isPdf || /^image\//i.test(MIMETYPE) || hrefs.some(hasSourceExtension)))
      found.set(ID, { hrefs, rank: rankOf(use, isPdf) });
  }
  return found;
}

const isPage = (div: XmlElement): boolean => /(^|[^a-z])page$/i.test(div.attributes.TYPE ?? "");

/** The divisions that stand for pages, in order. A file of the whole book hangs on a division above them. */
function leavesOf(parent: XmlElement): XmlElement[] {
  const divs = children(parent, "div");
  if (divs.every(({ attributes }) => attributes.ORDER))
    divs.sort((a, b) => Number(a.attributes.ORDER) - Number(b.attributes.ORDER));
  return divs.flatMap((div) => {
    const isLeaf = !children(div, "div").length || (isPage(div) && children(div, "fptr").length > 0);
    return isLeaf ? div : leavesOf(div);
  });
}

function readMetsRoot(root: XmlElement): Contents {
  const images = new Map(children(root, "fileSec").flatMap((section) => [...imagesOf(section)]));
  const descriptions = new Map(
    [...children(root, "dmdSec"), ...children(root, "mdSec").flatMap((section) => descendants(section, "md"))].map(
      (section) => [section.attributes.ID, section],
    ),
  );
  const maps = [...children(root, "structMap"), ...children(children(root, "structSec")[0], "structMap")];
  const pagesOf = (map: XmlElement): ListedPage[] =>
    leavesOf(map).flatMap((div) => {
      const files = descendants(div).flatMap(({ attributes }) => images.get(attributes.FILEID) ?? []);
      if (!files.length && !isPage(div)) return [];
      const { ORDERLABEL, LABEL, DMDID = "" } = div.attributes;
      const description = descriptions.get(DMDID.split(" ")[0]);
      const printed = [...descendants(description, "number"), ...descendants(description, "start")][0]?.text;
      const hrefs = files.sort((a, b) => a.rank - b.rank).flatMap((file) => file.hrefs);
      return { images: hrefs, label: meaningful(ORDERLABEL ?? LABEL ?? printed) };
    });
  const isPhysical = (map: XmlElement): number => Number(/physical/i.test(map.attributes.TYPE ?? ""));
  const best = Math.min(...new Set([...images.values()].map(({ rank }) => rank)));
  const pages =
    maps
      .toSorted((a, b) => isPhysical(b) - isPhysical(a))
      .map(pagesOf)
      .find((listed) => listed.some((page) => page.images.length)) ??
    [...images.values()].filter(({ rank }) => rank === best).map(({ hrefs }) => ({ images: hrefs }));

  const titles = [
    root.attributes.LABEL,
    ...maps.filter((map) => !isPhysical(map)).map((map) => children(map, "div")[0]?.attributes.LABEL),
    descendants([...descriptions.values()][0], "title")[0]?.text,
  ];
  // A volume points up at its work, so pointers are followed only from a file without pages.
  const pointers = pages.length ? [] : maps.flatMap((map) => descendants(map, "mptr"));
  const parts = pointers.flatMap((pointer) => hrefOf(pointer) ?? []).map((href) => ({ href }));
  return { title: titles.find(meaningful)?.trim(), pages, parts };
}

/** Gives nothing for XML of another kind. */
export function readMets(xml: string): Contents | undefined {
  const root = parseXml(xml, { ignoreUndefinedEntities: true }).root as XmlElement;
  if (localName(root.name) === "batch" && children(root, "issue").length) {
    const hrefs = children(root, "issue").map(({ text }) => text.trim());
    return { pages: [], parts: hrefs.map((href) => ({ href, folder: posix.dirname(posix.normalize(href)) })) };
  }
  // OAI-PMH wraps it in a response.
  const mets = localName(root.name) === "mets" ? root : descendants(root, "mets")[0];
  return mets && readMetsRoot(mets);
}
