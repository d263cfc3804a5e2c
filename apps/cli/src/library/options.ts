/** A program's options come with no parser before them, and a misspelt one must not pass for a default. */
import { ALTO_VERSIONS, PROFILES, UNITS } from "@galley/formats";
import { UsageError } from "@galley/storage";

/** What a value must be, or the values that it may have. */
export type Rule = "text" | "true or false" | "a number above 0" | "anything" | readonly string[];

export const OUTPUT_RULES = {
  profile: PROFILES,
  altoVersion: ALTO_VERSIONS,
  units: UNITS,
  dpi: "a number above 0",
  pdfDpi: "a number above 0",
  iiifBase: "text",
  iiifCanvas: "text",
} as const;

function fits(value: unknown, rule: Rule): boolean {
  if (value === undefined || rule === "anything") return true;
  if (rule === "true or false") return typeof value === "boolean";
  if (rule === "text") return typeof value === "string";
  return rule === "a number above 0" ? typeof value === "number" && value > 0 : rule.includes(value as string);
}

/** The type makes a new option without a rule a compile error. */
export function checkOptions<T extends object>(call: string, given: T, rules: Record<keyof T, Rule>): void {
  for (const [name, value] of Object.entries(given)) {
    const rule = Object.hasOwn(rules, name) ? rules[name as keyof T] : undefined;
    if (!rule) throw new UsageError(`${call} has no option "${name}": choose from ${Object.keys(rules).join(", ")}`);
    if (fits(value, rule)) continue;
    const wanted = typeof rule === "string" ? rule : `one of ${rule.join(", ")}`;
    throw new UsageError(`${call}: ${name} must be ${wanted}, and is ${JSON.stringify(value)}`);
  }
}
