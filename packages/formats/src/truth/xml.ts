/** What the readers of ALTO and PAGE share. */
import type { Point } from "@galley/core/result";
import { parseXml, XmlElement, XmlText } from "@rgrove/parse-xml";
import { damaged, SourceError } from "../errors.ts";

export interface Node {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Node[];
  text: string;
}

function toNode({ name, attributes, children }: XmlElement): Node {
  const elements = children.filter((child) => child instanceof XmlElement);
  const text = children.map((child) => (child instanceof XmlText ? child.text : "")).join("");
  return { name: name.replace(/^.*:/, ""), attributes, children: elements.map(toNode), text };
}

function parse(xml: string): Node {
  try {
    return toNode(parseXml(xml).root as XmlElement);
  } catch (error) {
    throw damaged((error as Error).message.split("\n")[0]);
  }
}

export const childrenOf = (node: Node, name: string): Node[] => node.children.filter((child) => child.name === name);

export function within(node: Node, name: string): Node[] {
  return node.children.flatMap((child) => [...(child.name === name ? [child] : []), ...within(child, name)]);
}

export function pointsOf(text = ""): Point[] {
  const numbers = (text.match(/-?[\d.]+/g) ?? []).map(Number);
  return Array.from({ length: numbers.length >> 1 }, (_, i) => [numbers[2 * i], numbers[2 * i + 1]]);
}

export const byIndex = (a: Node, b: Node): number => Number(a.attributes.index ?? 0) - Number(b.attributes.index ?? 0);

/** Before 2013, PAGE gave each point an element. */
export function pagePoints(node: Node, name: string): Point[] {
  return childrenOf(node, name).flatMap((shape) => [
    ...pointsOf(shape.attributes.points),
    ...childrenOf(shape, "Point").flatMap(({ attributes: { x, y } }) => pointsOf(`${x} ${y}`)),
  ]);
}

export function references(group: Node): string[] {
  return group.children.toSorted(byIndex).flatMap((item) => [item.attributes.regionRef ?? "", ...references(item)]);
}

/** @throws SourceError */
export function parseRoot(xml: string): Node {
  const root = parse(xml.trim());
  if (!["alto", "PcGts"].includes(root.name)) throw new SourceError("unsupported", "it is neither ALTO nor PAGE");
  return root;
}
