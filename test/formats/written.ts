/** Writes made-up results, and reads the XML back. */

import type { OutputOptions, StoredFormat } from "@galley/formats";
import type { Result } from "@galley/formats/result";
import { writeOutputs } from "@galley/formats/write";
import { XMLParser } from "fast-xml-parser";
import { AWKWARD_NAME, awkwardResult } from "./results.ts";

export async function write(
  format: StoredFormat,
  result: Result = awkwardResult(),
  options: OutputOptions = {},
  name = AWKWARD_NAME,
): Promise<string[]> {
  const bodies: string[] = [];
  for await (const { body } of writeOutputs(name, format, result, options)) bodies.push(body as string);
  return bodies;
}

type XmlNode = Record<string, XmlNode[]>;
type Found = Record<string, unknown>;

/** Every element in document order, as its tag, attributes and text. */
export function elementsOf(xml: string, wanted?: unknown[]): Found[] {
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: "",
    parseTagValue: false,
  });
  const walk = (nodes: XmlNode[]): Found[] =>
    nodes.flatMap(({ ":@": attributes, ...node }) => {
      const [[tag, children]] = Object.entries(node);
      return tag === "#text" ? [] : [{ tag, text: children[0]?.["#text"], ...attributes }, ...walk(children)];
    });
  return walk(parser.parse(xml)).filter((element) => !wanted || wanted.includes(element.class ?? element.tag));
}
