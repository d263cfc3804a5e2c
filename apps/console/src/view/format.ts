import { BANDS } from "@galley/review/scale";

const WHOLE = new Intl.NumberFormat("en");
const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });

export const whole = (count: number): string => WHOLE.format(count);
export const percent = (share: number | null): string => (share === null ? "–" : PERCENT.format(share));
export const counted = (count: number, noun: string): string => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export function bandName(band: number): string {
  const [from, to] = [BANDS[band], BANDS[band + 1]];
  if (band === 0) return `< ${percent(to)}`;
  return to === undefined ? `≥ ${percent(from)}` : `${percent(from).slice(0, -1)}–${percent(to)}`;
}
