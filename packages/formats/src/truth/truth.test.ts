import { expect, test } from "vitest";
import { fitToImage, parseLayout } from "./layout.ts";
import { pairTranscriptions } from "./pairs.ts";
import { decodeText } from "./text.ts";
import { parseWordBoxes } from "./words.ts";

const ALTO = `<a:alto xmlns:a="http://www.loc.gov/standards/alto/ns-v3#">
<a:Description><a:MeasurementUnit>inch1200</a:MeasurementUnit></a:Description>
<a:Layout><a:Page WIDTH="4000" HEIGHT="2000"><a:TextLine ID="l1" HPOS="400" VPOS="200" WIDTH="2000" HEIGHT="120" BASELINE="300">
<a:String CONTENT="R&amp;D" HPOS="400" VPOS="200" WIDTH="400" HEIGHT="120"/><a:SP/><a:String CONTENT="e&#383;ti"/><a:HYP CONTENT="¬"/>
</a:TextLine><a:TextLine/></a:Page></a:Layout></a:alto>`;

const equiv = (text: string, index = 0) => `<TextEquiv index="${index}"><Unicode>${text}</Unicode></TextEquiv>`;
const PAGE = `<PcGts><Page imageWidth="100" imageHeight="50">
<ReadingOrder><OrderedGroup><RegionRefIndexed index="1" regionRef="a"/><RegionRefIndexed index="0" regionRef="b"/></OrderedGroup></ReadingOrder>
<TextRegion id="a"><TextLine><Coords><Point x="1" y="2"/><Point x="9" y="8"/></Coords>${equiv("guess", 2)}${equiv("007", 1)}</TextLine></TextRegion>
<TextRegion id="b"><TextLine><Coords points="0,0 50,0 50,10"/><Baseline points="0,8 50,9"/><Word>${equiv("one")}</Word><Word>${equiv("<![CDATA[<two>]]>")}</Word></TextLine></TextRegion>
<TextRegion id="c">${equiv("no lines")}</TextRegion></Page></PcGts>`;

test("ALTO in any unit and with any prefix is carried into the image's pixels", () => {
  expect(fitToImage(parseLayout(ALTO)[0], { width: 1000, height: 500 })).toEqual([
    {
      id: "l1",
      text: "R&D eſti-",
      box: { left: 100, top: 50, right: 600, bottom: 80 },
      baseline: [],
      words: [{ left: 100, top: 50, right: 200, bottom: 80 }],
    },
  ]);
});

test("PAGE follows its reading order, and takes the main reading, the words or the region's text", () => {
  expect(parseLayout(PAGE)[0].lines).toMatchObject([
    {
      text: "one <two>",
      baseline: [
        [0, 8],
        [50, 9],
      ],
    },
    { text: "007", box: { left: 1, top: 2, right: 9, bottom: 8 } },
    { text: "no lines" },
  ]);
});

test("a table's lines are read row by row, where the reading order puts the table", () => {
  const line = (text: string) => `<TextLine><Coords points="0,0 9,9"/>${equiv(text)}</TextLine>`;
  const transkribus = (row: number, col: number) =>
    `<TableCell row="${row}" col="${col}">${line(`${row}${col}`)}</TableCell>`;
  const standard = (row: number, col: number) =>
    `<TextRegion id="c${row}${col}"><Roles><TableCellRole rowIndex="${row}" columnIndex="${col}"/></Roles>${line(`${row}${col}`)}</TextRegion>`;
  const order = ["a", "t", "b"].map((id, i) => `<RegionRefIndexed index="${i}" regionRef="${id}"/>`).join("");
  for (const cell of [transkribus, standard]) {
    const xml = `<PcGts><Page><ReadingOrder><OrderedGroup>${order}</OrderedGroup></ReadingOrder>
<TableRegion id="t">${cell(0, 0)}${cell(1, 0)}${cell(0, 1)}${cell(1, 1)}</TableRegion>
<TextRegion id="b">${line("after")}</TextRegion><TextRegion id="a">${line("before")}</TextRegion></Page></PcGts>`;
    expect(parseLayout(xml)[0].lines.map(({ text }) => text)).toEqual(["before", "00", "01", "10", "11", "after"]);
  }
});

test("a String that holds a whole line is no word, even on a line of one word", () => {
  const line = (text: string) =>
    `<TextLine><String CONTENT="${text}" HPOS="0" VPOS="0" WIDTH="9" HEIGHT="9"/></TextLine>`;
  const [page] = parseLayout(`<alto><Page>${line("Dear Sir,")}${line("Yours")}</Page></alto>`);
  expect(page.lines.map(({ words }) => words)).toEqual([[], []]);
});

test("a bad transcription is refused with its cause", () => {
  expect(() => parseLayout(ALTO.slice(0, -30))).toThrow(/damaged.*line 5/);
  expect(() => parseLayout("<mets/>")).toThrow("neither ALTO nor PAGE");
  expect(() => fitToImage(parseLayout(PAGE)[0], { width: 50, height: 100 })).toThrow(
    "100 x 50, and the image is 50 x 100",
  );
  expect(() => parseWordBoxes('{"words": [{"box": [1, 2]}]}')).toThrow("words[0].box");
  for (const encoding of ["latin1", "utf16le"] as const)
    expect(() => decodeText(Buffer.from("été", encoding))).toThrow("UTF-8");
  expect(decodeText(Buffer.from("\ufeffété"))).toBe("été");
});

test("images find their transcriptions by name, in any case", () => {
  const paths =
    "a.PNG A.GT.TXT b.bin.png b.gt.txt x/c.tif x/page/c.xml d.jpg d.jpg.alto.xml e.png e.png.txt ._a.png".split(" ");
  expect(pairTranscriptions(paths)).toEqual({
    pairs: [
      { image: "a.PNG", text: "A.GT.TXT" },
      { image: "b.bin.png", text: "b.gt.txt" },
      { image: "d.jpg", layout: "d.jpg.alto.xml" },
      { image: "x/c.tif", layout: "x/page/c.xml" },
    ],
    untranscribed: ["e.png"],
  });
});
