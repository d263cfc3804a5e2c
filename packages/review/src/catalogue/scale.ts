/** How quality is graded. The console's page shares this file, so it imports nothing. */

/** The lower edge of each band of estimated character error rate. */
export const BANDS = [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2];
/** From this estimated error rate on, a page counts as poor. */
export const POOR = 0.02;

export function bandOf(cer: number): number {
  return BANDS.findLastIndex((edge) => cer >= edge);
}

export function isDoubtful({ confidence }: { confidence: number }): boolean {
  return confidence < 0.8;
}
