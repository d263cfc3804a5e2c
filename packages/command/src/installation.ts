import { fileURLToPath } from "node:url";

/** Set by scripts/build.ts. */
declare const GALLEY: { version: string; build: string };

export const { version, build } = GALLEY;
/** This file is bundled into the flat dist/ folder. */
export const ENGINE_ENTRY = fileURLToPath(new URL("./engine.cjs", import.meta.url));
export const SHIPPED_MODELS = fileURLToPath(new URL("../models", import.meta.url));
