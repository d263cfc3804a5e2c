/** The deep-zoom viewer, in terms of the supplied image's pixels. */
import type { Box, Point } from "@galley/core/result";
import { type Frame, suppliedPoint, uprightBox } from "@galley/review/shapes";
import OpenSeadragon from "openseadragon";
import { shownSize, TILE } from "../view/tiles.ts";
import { address, type Parameters } from "./api.ts";

/** The height in screen pixels below which a line cannot be read, and the one that it is then enlarged to. */
const LINE_PIXELS = { least: 11, wanted: 22 };

export class ScanView {
  readonly viewer: OpenSeadragon.Viewer;

  /** @param scan Names the scan in a picture's address. */
  constructor(
    element: HTMLElement,
    private readonly page: Frame & globalThis.Parameters<typeof shownSize>[0],
    scan: Parameters,
  ) {
    const [width, height] = shownSize(page);
    const maxLevel = Math.max(0, Math.ceil(Math.log2(Math.max(width, height) / TILE)));
    const getTileUrl = (level: number, x: number, y: number): string =>
      address("tile", { ...scan, shrink: 2 ** (maxLevel - level), x, y });
    this.viewer = OpenSeadragon({
      element,
      degrees: page.rotation,
      drawer: "canvas",
      showNavigationControl: false,
      keyboardNavEnabled: false,
      tabIndex: -1,
      gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: false },
      animationTime: 0.3,
      maxZoomPixelRatio: 6,
      zoomPerScroll: 1.3,
      visibilityRatio: 0.6,
      // A tablet's keyboard makes the viewer smaller, and the print should stay as large as it was.
      preserveImageSizeOnResize: true,
      // A huge scan takes a while to decode.
      timeout: 300_000,
      tileRetryMax: 30,
    });
    this.viewer.open({ tileSource: { width, height, tileSize: TILE, minLevel: 0, maxLevel, getTileUrl }, width });
  }

  /** Where the upright page lies in the viewer: its corner, and its scale across and down. */
  place(current = true): Box {
    const [a, b] = [[0, 0], shownSize(this.page)].map(([x, y]) =>
      this.viewer.viewport.pixelFromPoint(new OpenSeadragon.Point(x, y), current),
    );
    const [, , width, height] = uprightBox(this.page, [0, 0, this.page.width, this.page.height]);
    return [Math.min(a.x, b.x), Math.min(a.y, b.y), Math.abs(a.x - b.x) / width, Math.abs(a.y - b.y) / height];
  }

  /** The point of the scan that lies at this place in the viewer. */
  pointAt(x: number, y: number): Point {
    const [left, top, across, down] = this.place();
    return suppliedPoint([(x - left) / across, (y - top) / down], this.page);
  }

  /** Moves the view only if the box is not already in it, and enlarges it only if the box is too small to read. */
  reveal(box: Box): void {
    const { viewport } = this.viewer;
    const [x, y, across, down] = this.place(false);
    const [left, top, width, height] = uprightBox(this.page, box).map((length, i) => length * (i % 2 ? down : across));
    const size = viewport.getContainerSize();
    const zoom = Math.min(LINE_PIXELS.wanted / height, (0.9 * size.x) / width);
    const factor = height < LINE_PIXELS.least && zoom > 1.2 ? zoom : 1;
    const [, , pageWidth, pageHeight] = uprightBox(this.page, [0, 0, this.page.width, this.page.height]);
    /** The middle of the new view along one axis, in pixels of the present one. It keeps to the page where it can. */
    const middle = (corner: number, start: number, length: number, extent: number, room: number): number => {
      const [from, to] = [corner + Math.max(0, start), corner + Math.min(extent, start + length)];
      if (factor === 1 && from >= 0 && to <= room) return room / 2;
      const half = room / factor / 2;
      const wanted = Math.min((from + to) / 2, from + half);
      return extent < 2 * half
        ? corner + extent / 2
        : Math.min(corner + extent - half, Math.max(corner + half, wanted));
    };
    // The lines above and below belong in view too.
    const around = Math.max(0, Math.min(2 * height, (size.y / factor - height) / 2));
    const centre = new OpenSeadragon.Point(
      middle(x, left, width, pageWidth * across, size.x),
      middle(y, top - around, height + 2 * around, pageHeight * down, size.y),
    );
    viewport.panTo(viewport.pointFromPixel(centre)).zoomBy(factor);
  }
}
