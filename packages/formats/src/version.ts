/** The version of the stored JSON. It stands apart from the definition so that writing a result does not load zod. */
export const RESULT_VERSION = 1;
