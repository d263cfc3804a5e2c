import { type Element, element, serialise } from "./xml.ts";

const [WIDTH, HEIGHT] = [720, 400];
const PLOT = { left: 60, top: 50, right: 520, bottom: 340 };
/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7"];

/** Plots a table as SVG: the first column along the foot, evenly spaced, and each other as a line from 0 to 100. */
export function percentageChart(title: string, columns: string[], rows: (string | number)[][]): string {
  const x = (row: number): number => PLOT.left + ((PLOT.right - PLOT.left) * (row + 0.5)) / rows.length;
  const y = (value: number): number => PLOT.bottom - ((PLOT.bottom - PLOT.top) * value) / 100;
  const label = (text: string | number, left: number, top: number, anchor = "middle", fill = "#222"): Element =>
    element("text", { x: left, y: top, "text-anchor": anchor, fill }, [String(text)]);
  const grid = [0, 20, 40, 60, 80, 100].flatMap((value) => [
    element("line", { x1: PLOT.left, x2: PLOT.right, y1: y(value), y2: y(value), stroke: "#ddd" }),
    label(value, PLOT.left - 8, y(value) + 4, "end"),
  ]);
  const lines = columns.slice(1).flatMap((name, i) => {
    const colour = COLOURS[i % COLOURS.length];
    const points = rows.map((row, r) => `${x(r).toFixed(1)},${y(Number(row[i + 1])).toFixed(1)}`).join(" ");
    return [
      element("polyline", { points, fill: "none", stroke: colour, "stroke-width": 2 }),
      label(name, PLOT.right + 16, PLOT.top + 20 * i + 4, "start", colour),
    ];
  });
  const frame = {
    xmlns: "http://www.w3.org/2000/svg",
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    width: WIDTH,
    height: HEIGHT,
  };
  const svg = serialise(
    element("svg", { ...frame, "font-family": "sans-serif", "font-size": 14 }, [
      element("rect", { width: WIDTH, height: HEIGHT, fill: "#fff" }),
      label(title, PLOT.left, 26, "start"),
      ...grid,
      ...rows.map((row, r) => label(row[0], x(r), PLOT.bottom + 20)),
      label(columns[0], (PLOT.left + PLOT.right) / 2, PLOT.bottom + 44),
      ...lines,
    ]),
  );
  return [...svg].join("");
}
