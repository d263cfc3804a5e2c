import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { PageComposer } from "#core/learn/render/page";
import { elementsOf } from "../formats/written.ts";
import { roman } from "../pages/type-case.ts";
import { folderWith } from "../support/fixtures.ts";
import { json, ocr, text } from "./run.ts";

const LEFT = ["The harbour board met on", "the first Monday of March", "to consider the north pier"];
const RIGHT = ["It was agreed that the work", "should begin as soon as the", "weather allowed it"];

function scan() {
  const page = new PageComposer(1000, 500);
  for (const [x, lines] of [
    [50, LEFT],
    [530, RIGHT],
  ])
    for (const [i, line] of lines.entries()) page.line(line, x, 100 + 40 * i, { face: roman, xHeight: 13 });
  page.line("Printed by John Reid", 50, 420, { face: roman, xHeight: 13 });
  const { data, width, height } = page.finish();
  return sharp(data, { raw: { width, height, channels: 1 } })
    .png()
    .toBuffer();
}

/** In 1200ths of an inch, four to a pixel. The right column comes first, and has its lines. */
const box = (x, y, width, height) => `HPOS="${4 * x}" VPOS="${4 * y}" WIDTH="${4 * width}" HEIGHT="${4 * height}"`;
const ALTO = `<alto xmlns="http://www.loc.gov/standards/alto/ns-v3#">
  <Description><MeasurementUnit>inch1200</MeasurementUnit></Description>
  <Tags><LayoutTag ID="T1" LABEL="MarginTextZone"/></Tags>
  <Layout><Page WIDTH="4000" HEIGHT="2000"><PrintSpace>
    <ComposedBlock ID="ART7" TYPE="article" ${box(40, 70, 900, 130)}>
      <TextBlock ID="TB2" ${box(520, 70, 420, 130)}>
        ${[0, 1, 2].map((i) => `<TextLine ID="TL${i}" ${box(525, 76 + 40 * i, 400, 34)}/>`).join("")}
      </TextBlock>
      <TextBlock ID="TB1" TAGREFS="T1" ${box(40, 70, 420, 130)}/>
    </ComposedBlock>
    <Illustration ID="IL1" ${box(600, 250, 200, 100)}/>
  </PrintSpace></Page></Layout></alto>`;

const pageXml = (width) => `<pc:PcGts xmlns:pc="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">
  <pc:Page imageWidth="${width}" imageHeight="250">
    <pc:ReadingOrder><pc:OrderedGroup>
      <pc:RegionRefIndexed index="1" regionRef="r1"/><pc:RegionRefIndexed index="0" regionRef="r2"/>
    </pc:OrderedGroup></pc:ReadingOrder>
    <pc:TextRegion id="r1" type="catch-word"><pc:Coords points="20,190 250,190 250,220 20,220"/></pc:TextRegion>
    <pc:TextRegion id="r2"><pc:Coords points="20,30 480,30 480,100 20,100"/>
      <pc:TextLine id="all"><pc:Coords points="20,30 480,30 480,100 20,100"/></pc:TextLine>
    </pc:TextRegion>
  </pc:Page></pc:PcGts>`;

test("--layout keeps a file's blocks, reports what lies outside them, and reads again when the file changes", async () => {
  const [scans, out] = [await folderWith({ "box/a.png": await scan() }), await folderWith()];
  const layouts = await folderWith({ "box/A.XML": ALTO });
  const run = () => ocr([scans, "--out", out, "--layout", layouts, "--format", "alto,page"]);
  expect(await run()).toMatchObject({ code: 0, done: 1 });
  const [page] = (await json(out, "box/a.png.json")).pages;
  expect(page.blocks).toMatchObject([
    { id: "TB2", type: "paragraph", box: [520, 70, 420, 130] },
    { id: "TB1", type: "marginalia" },
    { id: "IL1", type: "picture" },
  ]);
  expect(page.lines.map((line) => line.text)).toEqual([...RIGHT, ...LEFT]);
  expect(page.lines.slice(0, 3).map((line) => line.id)).toEqual(["TL0", "TL1", "TL2"]);
  expect(page.diagnostics.uncovered.some(([, y, , height]) => y < 415 && y + height > 415)).toBe(true);
  const alto = await text(out, "box/a.png.alto.xml");
  expect(elementsOf(alto, ["ComposedBlock", "TextBlock", "Illustration"]).map(({ ID }) => ID)).toEqual([
    "ART7",
    "TB2",
    "TB1",
    "IL1",
  ]);
  expect(alto).toContain('LABEL="MarginTextZone"');
  expect(await run()).toMatchObject({ reused: 1 });

  await writeFile(join(layouts, "box/A.XML"), pageXml(500));
  expect(await run()).toMatchObject({ done: 1, reused: 0 });
  const [again] = (await json(out, "box/a.png.json")).pages;
  expect(again.lines.map((line) => line.text)).toEqual([...LEFT, ...RIGHT, "Printed by John Reid"]);
  expect(elementsOf(await text(out, "box/a.png.page.xml"), ["TextRegion"])).toMatchObject([
    { id: "r2" },
    { id: "r1", type: "catch-word" },
  ]);
});

test("a layout that cannot be used fails its source by name, and a source without one is read all the same", async () => {
  const image = await scan();
  const scans = await folderWith({ "cut.png": image, "other.png": image, "none.png": image });
  const layouts = await folderWith({ "cut.xml": ALTO.slice(0, -40), "page/other.xml": pageXml(300) });
  const report = await ocr([scans, "--out", await folderWith(), "--layout", layouts]);
  expect(report).toMatchObject({ done: 1, failed: 2, notes: [expect.stringMatching(/none\.png has no ALTO or PAGE/)] });
  expect(report.failures.map(({ message }) => message).sort()).toEqual([
    expect.stringMatching(/cut\.xml cannot be used: the file is damaged/),
    expect.stringMatching(/other\.xml cannot be used: it describes a page of 300 x 250/),
  ]);
  const mistyped = await ocr([
    join(scans, "none.png"),
    "--out",
    await folderWith(),
    "--layout",
    join(layouts, "nowhere"),
  ]);
  expect(mistyped.failures).toMatchObject([{ message: expect.stringContaining("nowhere") }]);
});
