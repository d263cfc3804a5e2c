/** IIIF Presentation 2 and 3. The two differ mostly in their names for things, so both are read at once. */
import type { Contents, ListedPage } from "./contents.ts";

type Node = Record<string, unknown>;

/** Many properties may be one value or a list, and a resource may be given by its id alone. */
function nodes(value: unknown): Node[] {
  if (Array.isArray(value)) return value.flatMap(nodes);
  if (typeof value === "string") return [{ id: value }];
  return value && typeof value === "object" ? [value as Node] : [];
}

function idOf(node: Node | undefined): string | undefined {
  const id = node?.id ?? node?.["@id"];
  return typeof id === "string" ? id : undefined;
}

const typeOf = (node: Node): string => String(node.type ?? node["@type"] ?? "").replace(/^\w+:/, "");

/** The first value of a string, a list, a 2.x `@value` or a 3.0 language map. */
function textOf(label: unknown): string | undefined {
  if (typeof label === "string" || typeof label === "number") return String(label).trim() || undefined;
  if (!label || typeof label !== "object") return undefined;
  return textOf((label as Node)["@value"] ?? Object.values(label)[0]);
}

/** Follows a choice to its default, and a part of an image to the image. */
function imageOf(body: Node | undefined): { image?: Node; selector?: Node } {
  if (!body) return {};
  if (typeOf(body) === "Choice") return imageOf(nodes(body.default ?? body.items ?? body.item)[0]);
  if (typeOf(body) === "SpecificResource")
    return { image: nodes(body.source ?? body.full)[0], selector: nodes(body.selector)[0] };
  return /^(Sound|Video|Text|TextualBody)$/.test(typeOf(body)) ? {} : { image: body };
}

/** The address of the image at its full size. Its own id is often that of a small copy. */
function addressOf(image: Node, selector: Node | undefined, canvas: Node): string | undefined {
  const id = idOf(image);
  const about = (service: Node): string => JSON.stringify([service["@context"], service.profile, typeOf(service)]);
  const service = nodes(image.service).find((each) => idOf(each) && /image|level\d/i.test(about(each)));
  const base = idOf(service)?.replace(/(\/info\.json)?\/*$/, "");
  if (!service || !base) return id;
  const { region = "full", rotation = 0 } = selector ?? {};
  const isWhole = region === "full" && !Number(rotation);
  const isFullSize = id?.startsWith(`${base}/full/`)
    ? /\/full\/(full|max)\/0\//.test(id)
    : Number(image.width) >= Number(canvas.width);
  if (id && (/level0/.test(about(service)) || (isWhole && isFullSize))) return id;
  const size = /ImageService3|image\/3/.test(about(service)) ? "max" : "full";
  const quality = /ImageService1|image\/1|image-api/.test(about(service)) ? "native" : "default";
  return `${base}/${region}/${size}/${rotation}/${quality}.jpg`;
}

/** The part of the canvas that an image is painted on, unless it is the whole. */
function regionOf(annotation: Node): [number, number, number, number] | undefined {
  const found = /xywh=(?:pixel:)?(\d+),(\d+),(\d+),(\d+)/.exec(
    JSON.stringify(annotation.target ?? annotation.on ?? ""),
  );
  return found?.slice(1).map(Number) as [number, number, number, number] | undefined;
}

/** A canvas that is made of several images gives a page for each. */
function pagesOf(canvas: Node): ListedPage[] {
  const [id, width, height] = [idOf(canvas), Number(canvas.width), Number(canvas.height)];
  const label = textOf(canvas.label);
  const annotations = [...nodes(canvas.images), ...nodes(canvas.items).flatMap((page) => nodes(page.items))];
  const pages = annotations.flatMap((annotation): ListedPage[] => {
    const { image, selector } = imageOf(nodes(annotation.body ?? annotation.resource)[0]);
    const address = image && addressOf(image, selector, canvas);
    const place = id ? { id, width: width || 0, height: height || 0, region: regionOf(annotation) } : undefined;
    return address ? [{ images: [address], label, canvas: place }] : [];
  });
  return pages.length ? pages : [{ images: [], label }];
}

/** Gives nothing for JSON of another kind. */
export function readIiif(json: unknown): Contents | undefined {
  const [root] = nodes(json);
  if (!root) return undefined;
  const title = textOf(root.label);
  if (typeOf(root) === "Manifest") {
    const canvases = nodes(root.items ?? nodes(root.sequences)[0]?.canvases);
    return { title, pages: canvases.flatMap(pagesOf), parts: [] };
  }
  if (typeOf(root) !== "Collection") return undefined;
  // `first` and `next` page through a long 2.1 collection.
  const lists = [root.items, root.members, root.collections, root.manifests, root.first, root.next];
  const partsOf = (part: Node): Contents["parts"] => {
    const [embedded, href] = [typeOf(part) === "Collection" ? readIiif(part)?.parts : undefined, idOf(part)];
    return embedded?.length ? embedded : href ? [{ href }] : [];
  };
  return { title, pages: [], parts: lists.flatMap(nodes).flatMap(partsOf) };
}
