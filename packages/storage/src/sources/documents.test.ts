import { expect, test } from "vitest";
import { readIiif } from "./iiif.ts";
import { readMets } from "./mets.ts";
import { fileName, volumeName } from "./names.ts";

const S = "https://example.org/iiif/p1";
const v2 = (resource: object, on = "c") =>
  readIiif({
    "@type": "sc:Manifest",
    label: [{ "@value": "Book" }],
    sequences: [{ canvases: [{ "@id": "c", label: "i", width: 2000, height: 3000, images: [{ resource, on }] }] }],
  });
const v3 = (body: object) =>
  readIiif({ type: "Manifest", items: [{ id: "c", width: 2000, height: 3000, items: [{ items: [{ body }] }] }] });
const level = (n: number) => ({ "@id": S, profile: `http://iiif.io/api/image/2/level${n}.json` });

test.each([
  [v2({ "@id": `${S}/full/200,/0/default.jpg`, width: 2000, service: level(2) }), `${S}/full/full/0/default.jpg`],
  [v2({ "@id": `${S}/full/200,/0/default.jpg`, service: level(0) }), `${S}/full/200,/0/default.jpg`],
  [v2({ "@type": "oa:Choice", default: { "@id": "light.jpg" }, item: [{ "@id": "x-ray.jpg" }] }), "light.jpg"],
  [v3({ id: "small.jpg", width: 500, service: [{ id: S, type: "ImageService3" }] }), `${S}/full/max/0/default.jpg`],
  [v3({ id: "whole.png", width: 2000, service: [{ id: S, type: "ImageService3" }] }), "whole.png"],
  [
    v3({ type: "SpecificResource", source: { id: "a.jpg", service: [level(1)] }, selector: { region: "0,0,9,9" } }),
    `${S}/0,0,9,9/full/0/default.jpg`,
  ],
])("a canvas gives its image at full size (%#)", (contents, image) => {
  expect(contents.pages).toMatchObject([{ images: [image], canvas: { id: "c", width: 2000, height: 3000 } }]);
});

test("IIIF gives titles, labels, regions and the parts of collections", () => {
  expect(v2({ "@id": "a.jpg" }, "c#xywh=1,2,3,4")).toMatchObject({
    title: "Book",
    pages: [{ label: "i", canvas: { region: [1, 2, 3, 4] } }],
  });
  expect(v3({ type: "Sound", id: "a.mp3" }).pages).toMatchObject([{ images: [] }]);
  const inner = { "@id": "inner", "@type": "sc:Collection", manifests: [{ "@id": "b" }] };
  expect(readIiif({ "@type": "sc:Collection", collections: [inner], manifests: ["c"], next: "d" }).parts).toEqual(
    ["b", "c", "d"].map((href) => ({ href })),
  );
  expect(readIiif({ type: "Other" })).toBeUndefined();
});

test("METS gives each page's images with the best first, and a page without one is not dropped", () => {
  const group = (use: string, href: string) =>
    `<fileGrp USE="${use}"><file ID="${use}"><FLocat xlink:href="${href}"/></file></fileGrp>`;
  const uses = { THUMBS: "t.jpg", ALTO: "a.xml", PDF: "p.pdf", DEFAULT: "d.jpg", MAX: "m.tif", BOOK: "book.pdf" };
  const areas = Object.keys(uses)
    .slice(0, -1)
    .map((id) => `<area FILEID="${id}"/>`);
  const contents = readMets(`<mets><fileSec>${Object.entries(uses)
    .map(([use, href]) => group(use, href))
    .join("")}</fileSec>
    <structMap TYPE="LOGICAL"><div LABEL="Book"><mptr xlink:href="work.xml"/><fptr FILEID="BOOK"/></div></structMap>
    <structMap TYPE="PHYSICAL"><div><fptr FILEID="BOOK"/><div TYPE="page" ORDER="10" ORDERLABEL=" - "/>
    <div TYPE="page" ORDER="9" ORDERLABEL="ix"><fptr><par>${areas.join("")}</par></fptr></div></div></structMap></mets>`);
  expect(contents).toEqual({
    title: "Book",
    pages: [{ images: ["m.tif", "d.jpg", "p.pdf", "t.jpg"], label: "ix" }, { images: [] }],
    parts: [],
  });
  expect(readMets("<batch><issue>./a/b/1.xml</issue></batch>").parts).toEqual([{ href: "./a/b/1.xml", folder: "a/b" }]);
});

test("names come from the part of an address that tells one thing from another", () => {
  expect(fileName("https://example.org/iiif/box%2Fp1.jp2/full/max/0/default.jpg#public")).toBe("p1.jp2.jpg");
  expect(fileName("https://example.org/get?id=1", "image/png")).toMatch(/^get-\w{8}\.png$/);
  const documents = [
    "https://example.org/book/manifest.json",
    "/x/book/data/mets.xml",
    "/x/book.mets.xml",
    "/x/book.zip!/mets.xml",
  ];
  expect(new Set(documents.map(volumeName))).toEqual(new Set(["book"]));
});
