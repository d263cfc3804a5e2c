import { writeFileSync } from "node:fs";
import { jsonSchema } from "./src/result.ts";

writeFileSync(new URL("../../docs/result.schema.json", import.meta.url), JSON.stringify(jsonSchema(), null, 2));
