import type { Source } from "./entry.ts";

/** What a METS or IIIF document lists. References are as the document gives them. */
export interface Contents {
  title?: string;
  pages: ListedPage[];
  /** Further documents: the manifests of a collection, or the volumes of a work. */
  parts: { href: string; folder?: string }[];
}

export interface ListedPage {
  /** Its images, the best first. */
  images: string[];
  label?: string;
  canvas?: NonNullable<Source["origin"]>["canvas"];
}
