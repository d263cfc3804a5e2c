/** METS 1.12: a volume's files with their checksums, and its pages in order, each tied to its image and its ALTO. */
import { type Element, element, elementOfEach, schemaAttributes, serialise, textElement } from "./xml.ts";

const MEDIA_TYPES: [RegExp, string][] = [
  [/\.(tiff?|btf|tf8)$/i, "image/tiff"],
  [/\.(jpe?g|jpe|jfif)$/i, "image/jpeg"],
  [/\.(jp2|j2k|j2c)$/i, "image/jp2"],
  [/\.(jpx|jpf)$/i, "image/jpx"],
  [/\.png$/i, "image/png"],
  [/\.webp$/i, "image/webp"],
  [/\.gif$/i, "image/gif"],
  [/\.(bmp|dib)$/i, "image/bmp"],
  [/\.p[bgpn]m$/i, "image/x-portable-anymap"],
  [/\.pdf$/i, "application/pdf"],
  [/\.xml$/i, "application/alto+xml"],
  [/\.txt$/i, "text/plain"],
  [/\.md$/i, "text/markdown"],
  [/\.hocr$/i, "application/xhtml+xml"],
];
/** The groups' names are those of the DFG Viewer and Kitodo. */
const USES = ["MASTER", "FULLTEXT", "DOWNLOAD"] as const;

export interface MetsFile {
  use: (typeof USES)[number];
  /** A URL, which may be relative to the METS file. */
  href: string;
  bytes: number;
  sha256: string;
}

export interface MetsPage {
  label?: string;
  /** `part` is the page's id in an ALTO file of several. */
  files: { file: MetsFile; part?: string }[];
  /** Why it has no text. */
  fault?: string;
}

export interface MetsVolume {
  title: string;
  /** Galley's version. */
  version: string;
  pages: MetsPage[];
  /** Those of the whole volume. */
  files: MetsFile[];
}

export function writeMets({ title, version, pages, files }: MetsVolume): Iterable<string> {
  const all = [...new Set([...pages.flatMap((page) => page.files.map(({ file }) => file)), ...files])];
  const ids = new Map<MetsFile, string>();
  const groups = USES.flatMap((USE) => {
    const members = all.filter(({ use }) => use === USE);
    for (const [i, file] of members.entries()) ids.set(file, `${USE}_${String(i + 1).padStart(4, "0")}`);
    const fileElement = (file: MetsFile): Element => {
      const MIMETYPE = MEDIA_TYPES.find(([pattern]) => pattern.test(file.href))?.[1];
      const checked = { SIZE: file.bytes, CHECKSUMTYPE: "SHA-256", CHECKSUM: file.sha256 };
      return element("file", { ID: ids.get(file), MIMETYPE, ...checked }, [
        element("FLocat", { LOCTYPE: "URL", "xlink:href": file.href }),
      ]);
    };
    return members.length > 0 ? [elementOfEach("fileGrp", { USE }, members, fileElement)] : [];
  });
  const pointer = ({ file, part }: MetsPage["files"][number]): Element =>
    part
      ? element("fptr", {}, [element("area", { FILEID: ids.get(file), BETYPE: "IDREF", BEGIN: part })])
      : element("fptr", { FILEID: ids.get(file) });
  function* children(): Iterable<Element> {
    for (const file of files) yield pointer({ file });
    for (const [i, page] of pages.entries()) {
      const place = {
        ID: `PHYS_${String(i + 1).padStart(4, "0")}`,
        TYPE: "page",
        ORDER: i + 1,
        ORDERLABEL: page.label,
      };
      yield element("div", { ...place, LABEL: page.fault && `Not read: ${page.fault}` }, page.files.map(pointer));
    }
  }
  const sequence = elementOfEach(
    "div",
    { ID: "PHYS_0000", TYPE: "physSequence", LABEL: title },
    children(),
    (child) => child,
  );
  const schema = schemaAttributes("http://www.loc.gov/METS/", "http://www.loc.gov/standards/mets/mets.xsd");
  const agent = element("agent", { ROLE: "CREATOR", TYPE: "OTHER", OTHERTYPE: "SOFTWARE" }, [
    textElement("name", `Galley ${version}`),
  ]);
  return serialise(
    element("mets", { ...schema, "xmlns:xlink": "http://www.w3.org/1999/xlink", LABEL: title }, [
      element("metsHdr", {}, [agent]),
      groups.length > 0 && element("fileSec", {}, groups),
      element("structMap", { TYPE: "PHYSICAL" }, [sequence]),
    ]),
  );
}
