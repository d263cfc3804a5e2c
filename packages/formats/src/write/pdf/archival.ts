/** What makes a new file PDF/A-2b (ISO 19005-2): its output intent and its XMP metadata. */
import { fromPixels, sharp } from "../../decode/vips.ts";
import { element, serialise, textElement } from "../xml.ts";
import { type PdfWriter, ref, textString } from "./file.ts";

const profiles: Record<string, Promise<Buffer>> = {};

/** One of the ICC profiles that libvips carries. */
export function standardProfile(name: "srgb" | "cmyk"): Promise<Buffer> {
  const extract = async (): Promise<Buffer> => {
    const dot = await fromPixels(new Uint8Array(3), 1, 1, 3).withIccProfile(name).jpeg().toBuffer();
    return (await sharp(dot).metadata()).icc as Buffer;
  };
  profiles[name] ??= extract();
  return profiles[name];
}

export interface About {
  title: string;
  /** Galley's version. */
  version: string;
  languages: string[];
  /** False for a file that holds pages of other people's PDFs, which need not conform. */
  isArchival: boolean;
}

function xmp({ title, version, languages, isArchival }: About): Buffer {
  const list = (name: string, kind: string, items: string[], attributes = {}): ReturnType<typeof element> =>
    element(name, {}, [
      element(
        `rdf:${kind}`,
        {},
        items.map((item) => element("rdf:li", attributes, [item])),
      ),
    ]);
  const namespaces = {
    "xmlns:dc": "http://purl.org/dc/elements/1.1/",
    "xmlns:pdf": "http://ns.adobe.com/pdf/1.3/",
    "xmlns:pdfaid": isArchival ? "http://www.aiim.org/pdfa/ns/id/" : undefined,
  };
  // No date is given: the clock's would make every second run rewrite every file.
  const description = element("rdf:Description", { "rdf:about": "", ...namespaces }, [
    textElement("dc:format", "application/pdf"),
    list("dc:title", "Alt", [title], { "xml:lang": "x-default" }),
    languages.length > 0 && list("dc:language", "Bag", languages),
    textElement("pdf:Producer", `Galley ${version}`),
    isArchival && textElement("pdfaid:part", "2"),
    isArchival && textElement("pdfaid:conformance", "B"),
  ]);
  const rdf = element("rdf:RDF", { "xmlns:rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#" }, [description]);
  const [, ...body] = serialise(element("x:xmpmeta", { "xmlns:x": "adobe:ns:meta/" }, [rdf]));
  return Buffer.from(`<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>${body.join("")}<?xpacket end="w"?>`);
}

/**
 * Ends a new document.
 * @param tree The number that its pages name as their parent.
 * @param entries More for its catalogue.
 */
export async function finishDocument(
  pdf: PdfWriter,
  tree: number,
  pages: number[],
  about: About,
  entries = "",
): Promise<Uint8Array[]> {
  pdf.object(`<</Type/Pages/Count ${pages.length}/Kids[${pages.map(ref).join(" ")}]>>`, tree);
  const metadata = pdf.stream("/Type/Metadata/Subtype/XML", xmp(about));
  const profile = pdf.compressed("/N 3", await standardProfile("srgb"));
  const intent = `<</Type/OutputIntent/S/GTS_PDFA1/OutputConditionIdentifier(sRGB)/DestOutputProfile ${ref(profile)}>>`;
  const language = about.languages.length > 0 ? `/Lang(${about.languages[0]})` : "";
  const root = pdf.object(
    `<</Type/Catalog/Pages ${ref(tree)}/Metadata ${ref(metadata)}/OutputIntents[${intent}]${language}${entries}>>`,
  );
  const info = pdf.object(`<</Title${textString(about.title)}/Producer${textString(`Galley ${about.version}`)}>>`);
  return pdf.finish(`/Root ${ref(root)}/Info ${ref(info)}`);
}
