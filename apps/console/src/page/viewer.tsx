import { boxAround } from "@galley/core/blocks";
import type { Box, Point } from "@galley/core/result";
import { isDoubtful } from "@galley/review/scale";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ShownPage } from "../server/sheet.ts";
import type { Parameters } from "./api.ts";
import { ActionButton } from "./dock.tsx";
import { LAYERS, type Layers, Marks } from "./marks.tsx";
import { Notice } from "./notice.tsx";
import { targetAt } from "./pointing.ts";
import { ScanView } from "./scan-view.ts";
import type { Session } from "./session.ts";

const ZOOM_STEP = 1.6;
/** In pixels of the scan. A smaller box is a slip of the hand. */
const LEAST_BOX = 4;
let lastLayers: Layers = { lines: false, blocks: false, doubtful: true, uncovered: true, directions: false };

interface Props {
  session: Session;
  page: ShownPage;
  /** Names the scan in a picture's address. */
  scan: Parameters;
  hits: Box[];
}

/** The part of the page between two points, in whole pixels. */
function boxBetween({ width, height }: ShownPage, ends: Point[]): Box {
  const within = (value: number, most: number): number => Math.round(Math.min(most, Math.max(0, value)));
  return boxAround(ends.map(([x, y]) => [within(x, width), within(y, height)]));
}

/** @returns The item that was chosen, if one was. */
function clickAt(session: Session, point: Point, selectsWord: boolean): string | undefined {
  const page = session.page as ShownPage;
  const patches = lastLayers.uncovered && !session.tool ? page.diagnostics.uncovered : [];
  const target = targetAt(page, [...session.items, ...session.unplaced()], patches, point);
  if (!target) return undefined;
  if ("patch" in target) {
    // A patch fits its ink tightly, and a line has some paper around it.
    const [x, y, width, height] = target.patch;
    const margin = Math.min(width, height) / 10;
    const box = boxBetween(page, [
      [x - margin, y - margin],
      [x + width + margin, y + height + margin],
    ]);
    session.act(() => session.drawn(box));
    return undefined;
  }
  const word = target.item.field?.words[target.word ?? -1];
  session.act(() =>
    session.choose(target.item.id, word && (selectsWord || isDoubtful(word)) ? target.word : undefined),
  );
  return target.item.id;
}

export function Viewer({ session, page, scan, hits }: Props): VNode {
  const [holder, marks] = [useRef<HTMLDivElement>(null), useRef<SVGGElement>(null)];
  const [view, setView] = useState<ScanView>();
  const [layers, setLayers] = useState(lastLayers);
  const [problem, setProblem] = useState<string>();
  const [isLoaded, setLoaded] = useState(false);
  const [drag, setDrag] = useState<[Point, Point]>();
  const clicked = useRef<string>(undefined);
  const { chosen, tool } = session;
  lastLayers = layers;

  useEffect(() => {
    const opened = new ScanView(holder.current as HTMLElement, page, scan);
    const { viewer } = opened;
    const follow = (): void => {
      const [x, y, across, down] = opened.place();
      marks.current?.setAttribute("transform", `translate(${x},${y}) scale(${across},${down})`);
    };
    for (const event of ["open", "update-viewport"] as const) viewer.addHandler(event, follow);
    viewer.addOnceHandler("open", () => setView(opened));
    viewer.addHandler("tile-loaded", () => {
      setLoaded(true);
      setProblem(undefined);
    });
    // An image does not say why it failed.
    viewer.addOnceHandler("tile-load-failed", async ({ tile }) => {
      const response = await fetch(tile.getUrl()).catch(() => undefined);
      if (response?.ok === false) setProblem(`The scan cannot be shown: ${await response.text()}.`);
    });
    viewer.addHandler("canvas-click", ({ quick, position: { x, y } }) => {
      if (quick) clicked.current = clickAt(session, opened.pointAt(x, y), false);
    });
    viewer.addHandler(
      "canvas-double-click",
      ({ position: { x, y } }) => void clickAt(session, opened.pointAt(x, y), true),
    );
    return () => viewer.destroy();
  }, []);

  useEffect(() => {
    // What was clicked on the scan is in view, and must not move from under the pointer.
    if (chosen?.block && chosen.id !== clicked.current) view?.reveal(chosen.box);
    clicked.current = undefined;
  }, [chosen?.id, view]);
  useEffect(() => {
    if (hits.length > 0 && !chosen) view?.reveal(hits[0]);
  }, [hits.length > 0, view]);

  const pointOf = ({ clientX, clientY }: PointerEvent): Point => {
    const { left, top } = (holder.current as HTMLElement).getBoundingClientRect();
    return (view as ScanView).pointAt(clientX - left, clientY - top);
  };
  const start = useRef<Point>(undefined);
  const drawing = {
    onPointerDown(event: PointerEvent): void {
      (event.target as Element).setPointerCapture(event.pointerId);
      start.current = pointOf(event);
    },
    onPointerMove: (event: PointerEvent): void => start.current && setDrag([start.current, pointOf(event)]),
    onPointerUp(event: PointerEvent): void {
      const box = start.current && boxBetween(page, [start.current, pointOf(event)]);
      start.current = undefined;
      setDrag(undefined);
      if (box && Math.min(box[2], box[3]) >= LEAST_BOX) session.act(() => session.drawn(box));
    },
  };
  const isDrawing = view && (tool === "draw" || tool === "redraw");
  const drawn = [...session.unplaced().map((item) => item.box), ...(isDrawing && drag ? [boxBetween(page, drag)] : [])];
  const zoom = (factor: number): unknown => view?.viewer.viewport.zoomBy(factor).applyConstraints();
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
          <ActionButton session={session} does="draw">
            Add line
          </ActionButton>
          <ActionButton session={session} label="Zoom out" does={() => zoom(1 / ZOOM_STEP)}>
            −
          </ActionButton>
          <ActionButton session={session} label="Zoom in" does={() => zoom(ZOOM_STEP)}>
            +
          </ActionButton>
          <ActionButton session={session} does={() => view?.viewer.viewport.goHome()}>
            Fit
          </ActionButton>
        </div>
      </div>
      <Notice text={problem} />
      <div class="stage" aria-busy={!isLoaded && !problem}>
        <div ref={holder} />
        <svg aria-hidden="true">
          <g ref={marks} transform="scale(0)">
            <Marks page={page} layers={layers} hits={hits} chosen={chosen} drawn={drawn} />
          </g>
        </svg>
        {isDrawing && <div class="drawing" {...drawing} />}
      </div>
    </section>
  );
}
