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
    const enlarges = height < LINE_PIXELS.least && zoom > 1.2;
    const shift = (start: number, length: number, room: number): number =>
      !enlarges && start >= 0 && start + length <= room ? 0 : start - Math.max(0, (room - length) / 2);
    // The lines above and below belong in view too.
    const pageHeight = uprightBox(this.page, [0, 0, this.page.width, this.page.height])[3] * down;
    const around = Math.max(0, Math.min(2 * height, top, pageHeight - top - height, (size.y - height) / 2));
    const offset = [shift(x + left, width, size.x), shift(y + top - around, height + 2 * around, size.y)];
    viewport.panTo(viewport.pointFromPixel(new OpenSeadragon.Point(size.x / 2 + offset[0], size.y / 2 + offset[1])));
    if (enlarges) viewport.zoomBy(zoom);
  }
}
