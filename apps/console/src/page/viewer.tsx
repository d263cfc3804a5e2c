import type { Box } from "@galley/core/result";
import OpenSeadragon from "openseadragon";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ShownPage } from "../server/desk.ts";
import { TILE } from "../view/tiles.ts";
import { address, ask, type Parameters } from "./api.ts";
import { LAYERS, type Layers, Marks, uprightBox, uprighting } from "./marks.tsx";
import { Notice } from "./notice.tsx";

const ZOOM_STEP = 1.6;
let lastLayers: Layers = { lines: false, doubtful: true, uncovered: true, directions: false };

interface Props {
  page: ShownPage;
  /** Names the scan in a picture's address. */
  scan: Parameters;
  chosen?: number;
  choose(line: number): void;
}

function openViewer(
  element: HTMLElement,
  { width, height, rotation }: ShownPage,
  scan: Parameters,
): OpenSeadragon.Viewer {
  const maxLevel = Math.max(0, Math.ceil(Math.log2(Math.max(width, height) / TILE)));
  const getTileUrl = (level: number, x: number, y: number): string =>
    address("tile", { ...scan, shrink: 2 ** (maxLevel - level), x, y });
  const viewer = OpenSeadragon({
    element,
    degrees: rotation,
    drawer: "canvas",
    showNavigationControl: false,
    keyboardNavEnabled: false,
    gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: true },
    animationTime: 0.3,
    maxZoomPixelRatio: 6,
    zoomPerScroll: 1.3,
    visibilityRatio: 0.6,
    // A huge scan takes a while to decode.
    timeout: 300_000,
  });
  // With this width, the viewer's coordinates are the scan's pixels.
  return viewer.open({ tileSource: { width, height, tileSize: TILE, minLevel: 0, maxLevel, getTileUrl }, width });
}

/** Where the upright page lies in the viewer, as its corner and its scale. */
function placeOf(
  { viewport }: OpenSeadragon.Viewer,
  page: ShownPage,
  current: boolean,
): [x: number, y: number, scale: number] {
  const ends = [
    [0, 0],
    [page.width, page.height],
  ].map(([x, y]) => viewport.pixelFromPoint(new OpenSeadragon.Point(x, y), current));
  return [
    Math.min(ends[0].x, ends[1].x),
    Math.min(ends[0].y, ends[1].y),
    ends[0].distanceTo(ends[1]) / Math.hypot(page.width, page.height),
  ];
}

/** Moves the view only if the box is not already in it. */
function reveal(viewer: OpenSeadragon.Viewer, page: ShownPage, box: Box): void {
  const [x, y, scale] = placeOf(viewer, page, false);
  const [left, top, width, height] = uprightBox(page, box).map((length) => length * scale);
  const size = viewer.viewport.getContainerSize();
  const shift = (start: number, length: number, room: number): number =>
    start >= 0 && start + length <= room ? 0 : start - Math.max(0, (room - length) / 2);
  // The lines above and below belong in view too.
  const around = Math.min(2 * height, top, uprightBox(page, [0, 0, page.width, page.height])[3] * scale - top - height);
  const down = shift(y + top - around, height + 2 * around, size.y);
  const centre = new OpenSeadragon.Point(size.x / 2 + shift(x + left, width, size.x), size.y / 2 + down);
  viewer.viewport.panTo(viewer.viewport.pointFromPixel(centre));
}

export function Viewer({ page, scan, chosen, choose }: Props): VNode {
  const [holder, marks, viewer] = [
    useRef<HTMLDivElement>(null),
    useRef<SVGGElement>(null),
    useRef<OpenSeadragon.Viewer>(undefined),
  ];
  const [layers, setLayers] = useState(lastLayers);
  const [problem, setProblem] = useState<string>();
  const [isLoaded, setLoaded] = useState(false);
  const latest = useRef(choose);
  [latest.current, lastLayers] = [choose, layers];

  useEffect(() => {
    const opened = openViewer(holder.current as HTMLElement, page, scan);
    viewer.current = opened;
    const follow = (): void => {
      const [x, y, scale] = placeOf(opened, page, true);
      marks.current?.setAttribute("transform", `translate(${x},${y}) scale(${scale})`);
    };
    for (const event of ["open", "update-viewport"] as const) opened.addHandler(event, follow);
    opened.addOnceHandler("tile-loaded", () => setLoaded(true));
    opened.addOnceHandler(
      "tile-load-failed",
      ({ tile }) => void ask(tile.getUrl()).catch(({ message }) => setProblem(message)),
    );
    opened.addHandler("canvas-click", ({ quick, position }) => {
      const [x, y, scale] = placeOf(opened, page, true);
      const [u, v] = [(position.x - x) / scale, (position.y - y) / scale];
      const shapes = [...(marks.current?.querySelectorAll("polygon") ?? [])];
      const inScan = new DOMPoint(u, v).matrixTransform(new DOMMatrix(uprighting(page)).inverse());
      const line = shapes.findIndex((shape) => shape.isPointInFill(inScan));
      if (quick && line >= 0) latest.current(line);
    });
    return () => opened.destroy();
  }, []);

  useEffect(() => {
    const line = page.lines[chosen ?? -1];
    if (line && viewer.current?.isOpen()) reveal(viewer.current, page, line.box);
  }, [chosen]);

  const zoom = (factor: number): unknown => viewer.current?.viewport.zoomBy(factor).applyConstraints();
  return (
    <section class="scan">
      <div class="controls">
        {(Object.keys(LAYERS) as (keyof Layers)[]).map((layer) => (
          <label key={layer} class={`layer-${layer}`}>
            <input
              type="checkbox"
              checked={layers[layer]}
              onChange={() => setLayers({ ...layers, [layer]: !layers[layer] })}
            />
            {LAYERS[layer]}
          </label>
        ))}
        <div class="pager">
          <button type="button" aria-label="Zoom out" onClick={() => zoom(1 / ZOOM_STEP)}>
            −
          </button>
          <button type="button" aria-label="Zoom in" onClick={() => zoom(ZOOM_STEP)}>
            +
          </button>
          <button type="button" onClick={() => viewer.current?.viewport.goHome()}>
            Fit
          </button>
        </div>
      </div>
      <Notice text={problem} />
      <div class="stage" aria-busy={!isLoaded && !problem}>
        <div ref={holder} />
        <svg aria-hidden="true">
          <g ref={marks} transform="scale(0)">
            <Marks page={page} layers={layers} chosen={chosen} />
          </g>
        </svg>
      </div>
    </section>
  );
}
