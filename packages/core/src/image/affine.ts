import type { Point } from "../result.ts";

export type Mapping = (x: number, y: number) => Point;

/** The inverse of a mapping that only scales, turns and shifts, as a view's does. */
export function inverseOf(mapping: Mapping): Mapping {
  const [origin, across, down] = [mapping(0, 0), mapping(1, 0), mapping(0, 1)];
  const [a, b, c, d] = [across[0] - origin[0], down[0] - origin[0], across[1] - origin[1], down[1] - origin[1]];
  const determinant = a * d - b * c;
  return (x, y) => [
    (d * (x - origin[0]) - b * (y - origin[1])) / determinant,
    (a * (y - origin[1]) - c * (x - origin[0])) / determinant,
  ];
}
