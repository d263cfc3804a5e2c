/** A line that was read. */
export interface Placed {
  left: number;
  right: number;
  /** The middle of its small letters, at the middle of the line. */
  y: number;
  /** The same with the page's skew taken out, for comparing lines across the page. */
  level: number;
  xHeight: number;
  text: string;
  /** How many of its characters are letters or spaces. */
  letters: number;
}
