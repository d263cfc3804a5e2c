/** The side of a tile of a scan, in pixels as sent. */
export const TILE = 1024;
