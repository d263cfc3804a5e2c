import type { PathCommand } from "fontkit";

type Point = [number, number];

/** Ink coverage from 0 to 1, placed relative to the pen on the baseline; y grows downward. */
export interface Bitmap {
  left: number;
  top: number;
  width: number;
  height: number;
  ink: Float32Array;
}

const CURVE_STEPS = 6;
const SCANS_PER_PIXEL = 4;

function bezier(controls: Point[], t: number): Point {
  if (controls.length === 1) return controls[0];
  const between = controls
    .slice(1)
    .map(([x, y], i): Point => [controls[i][0] * (1 - t) + x * t, controls[i][1] * (1 - t) + y * t]);
  return bezier(between, t);
}

/** Turns an outline into closed polygons, with each point passed through `place`. */
export function flatten(commands: PathCommand[], place: (x: number, y: number) => Point): Point[][] {
  const polygons: Point[][] = [];
  for (const { command, args } of commands) {
    const points = Array.from({ length: args.length / 2 }, (_, i) => place(args[2 * i], args[2 * i + 1]));
    if (command === "moveTo") polygons.push([]);
    const polygon = polygons[polygons.length - 1];
    if (points.length <= 1) {
      polygon?.push(...points);
      continue;
    }
    const controls = [polygon[polygon.length - 1], ...points];
    for (let step = 1; step <= CURVE_STEPS; step++) polygon.push(bezier(controls, step / CURVE_STEPS));
  }
  return polygons;
}

/** Fills polygons by the non-zero winding rule. */
export function fill(polygons: Point[][]): Bitmap {
  const points = polygons.flat();
  if (points.length === 0) return { left: 0, top: 0, width: 0, height: 0, ink: new Float32Array(0) };
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const left = Math.floor(Math.min(...xs));
  const top = Math.floor(Math.min(...ys));
  const width = Math.ceil(Math.max(...xs)) - left;
  const height = Math.ceil(Math.max(...ys)) - top;

  const scans: { x: number; turn: number }[][] = Array.from({ length: height * SCANS_PER_PIXEL }, () => []);
  for (const polygon of polygons) {
    polygon.forEach(([x0, y0], i) => {
      const [x1, y1] = polygon[(i + 1) % polygon.length];
      const [a, b] = [y0, y1].map((y) => (y - top) * SCANS_PER_PIXEL - 0.5);
      for (let scan = Math.ceil(Math.min(a, b)); scan < Math.max(a, b); scan++) {
        scans[scan].push({ x: x0 - left + ((scan - a) / (b - a)) * (x1 - x0), turn: Math.sign(b - a) });
      }
    });
  }

  const ink = new Float32Array(width * height);
  scans.forEach((crossings, scan) => {
    const row = Math.floor(scan / SCANS_PER_PIXEL) * width;
    crossings.sort((a, b) => a.x - b.x);
    for (let i = 0, winding = 0; i + 1 < crossings.length; i++) {
      winding += crossings[i].turn;
      const [from, to] = [crossings[i].x, crossings[i + 1].x];
      for (let x = Math.floor(from); winding !== 0 && x < to; x++) {
        ink[row + x] += (Math.min(x + 1, to) - Math.max(x, from)) / SCANS_PER_PIXEL;
      }
    }
  });
  return { left, top, width, height, ink };
}
