import Builder from "fast-xml-builder";
import { printable } from "./writer.ts";

type Attributes = Record<string, string | number | null | undefined>;
/** A node in the builder's ordered form. */
export type Element = Record<string, unknown>;
type Child = Element | string | false | undefined;

/** Attributes and children that are absent are left out. */
export function element(name: string, attributes: Attributes = {}, children: Child[] = []): Element {
  const present: Record<string, string> = {};
  for (const key in attributes) {
    const value = attributes[key];
    if (value != null) present[key] = typeof value === "string" ? printable(value) : String(value);
  }
  const nodes = children
    .filter(Boolean)
    .map((child) => (typeof child === "string" ? { "#text": printable(child) } : child));
  return { [name]: nodes, ":@": present };
}

export function textElement(name: string, text: string): Element {
  return element(name, {}, [text]);
}

export function schemaAttributes(namespace: string, schema: string): Attributes {
  return {
    xmlns: namespace,
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:schemaLocation": `${namespace} ${schema}`,
  };
}

/** @param html Writes XHTML that HTML parsers also read rightly: they take `<div/>` for an opening tag. */
export function serialise(root: Element, html = false): string {
  const builder = new Builder({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: "",
    format: true,
    indentBy: " ",
    suppressEmptyNode: !html,
    suppressUnpairedNode: false,
    unpairedTags: html ? ["meta"] : [],
  });
  return `<?xml version="1.0" encoding="UTF-8"?>${html ? "\n<!DOCTYPE html>" : ""}${builder.build([root])}\n`;
}
