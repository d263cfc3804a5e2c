/** What to do with text that a PDF page already has. The first is the default. */
export const EXISTING_TEXT_CHOICES = ["best", "keep", "replace"] as const;
export type ExistingTextChoice = (typeof EXISTING_TEXT_CHOICES)[number];
