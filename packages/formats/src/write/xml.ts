/** Builds XML a piece at a time, so that a long document is never one string. */
import { printable } from "./writer.ts";

type Attributes = Record<string, string | number | null | undefined>;

export interface Element {
  name: string;
  attributes: Attributes;
  /** Escaped. An element holds text or other elements, never both. */
  text: string;
  children: Iterable<Element>;
}

type Child = Element | string | false | undefined;

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };
const PLAIN = /^[\w .,;:/#=-]*$/;

function escaped(text: string): string {
  return PLAIN.test(text) ? text : printable(text).replace(/[&<>"']/g, (sign) => ENTITIES[sign]);
}

/** Attributes and children that are absent are left out. Several texts are set on lines of their own. */
export function element(name: string, attributes: Attributes = {}, children: Child[] = []): Element {
  const texts: string[] = [];
  const elements: Element[] = [];
  for (const child of children) {
    if (typeof child === "string") texts.push(escaped(child));
    else if (child) elements.push(child);
  }
  return { name, attributes, text: texts.join("\n"), children: elements };
}

/** An element with a child for each item, such as a page. Each is made only when it is written. */
export function elementOfEach<T>(
  name: string,
  attributes: Attributes,
  items: Iterable<T>,
  make: (item: T) => Element,
): Element {
  function* children(): Iterable<Element> {
    for (const item of items) yield make(item);
  }
  return { ...element(name, attributes), children: children() };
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

function opening({ name, attributes }: Element): string {
  let tag = `<${name}`;
  for (const key in attributes) {
    const value = attributes[key];
    if (value != null) tag += ` ${key}="${typeof value === "string" ? escaped(value) : value}"`;
  }
  return tag;
}

function isWhole({ children }: Element): boolean {
  return Array.isArray(children) && children.every(isWhole);
}

function whole(node: Element, indent: string, html: boolean): string {
  const { name, text, children } = node;
  let inner = "";
  for (const child of children) inner += whole(child, `${indent} `, html);
  const start = indent + opening(node);
  if (inner) return `${start}>${inner}${indent}</${name}>`;
  return text || (html && name !== "meta") ? `${start}>${text}</${name}>` : `${start}/>`;
}

function* pieces(node: Element, indent: string, html: boolean): Iterable<string> {
  if (isWhole(node)) return yield whole(node, indent, html);
  yield `${indent}${opening(node)}>`;
  for (const child of node.children) yield* pieces(child, `${indent} `, html);
  yield `${indent}</${node.name}>`;
}

/** @param html Writes XHTML that HTML parsers also read rightly: they take `<div/>` for an opening tag. */
export function* serialise(root: Element, html = false): Iterable<string> {
  yield `<?xml version="1.0" encoding="UTF-8"?>${html ? "\n<!DOCTYPE html>" : ""}`;
  yield* pieces(root, "\n", html);
  yield "\n";
}
